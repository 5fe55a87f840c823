-- Tells whether an input box holds our messages and nothing else. Agents wrap, indent, scroll,
-- normalise and collapse a paste, so this compares its ASCII characters and counts the others.
local ascii_of = require("internal.ascii") --[[@as fun(text: string): string, integer]]

local input_box = {}

local SHORT_TAIL, LONG_TAIL = 16, 64 -- characters; fewer than the short tail could agree by chance
local COLLAPSED = "\1"

---Enough to know a text again in an input box. It goes into a pane option, so it holds no text.
---@class bridge.TextFingerprint
---@field size integer How many ASCII characters it has.
---@field others integer
---@field lines integer
---@field hashes string[] Of the short tail, the long tail and the whole.

---What is known of a pasted message. Any sender has the first two.
---@class bridge.Pasted
---@field head string
---@field fingerprint bridge.TextFingerprint
---@field text? string
---@field ascii? string
---@field fresh? boolean The box has been watched since it was empty.

---@param text string
---@return string
local function hash(text) return bridge.text.hash(text):sub(-12) end

---@param head string what is pasted apart from the rest, and so is never collapsed
---@param body string
---@return bridge.Pasted
function input_box.describe(head, body)
  local text = head .. body
  local ascii, others = ascii_of(text)
  local fingerprint = {
    size = #ascii,
    others = others,
    lines = select(2, text:gsub("\n", "")) + 1,
    hashes = { hash(ascii:sub(-SHORT_TAIL)), hash(ascii:sub(-LONG_TAIL)), hash(ascii) },
  }
  return { head = head, fingerprint = fingerprint, text = text, ascii = ascii }
end

---@param text string
---@param length integer
---@return string
local function tail(text, length) return text:sub(#text - math.min(length, #text) + 1) end

---Whether the message ends with these ASCII characters.
---@param pasted bridge.Pasted
---@param part string
---@return boolean
local function ends_with(pasted, part)
  if pasted.ascii then return tail(pasted.ascii, #part) == part end
  local short, long, whole = unpack(pasted.fingerprint.hashes or {})
  if #part >= pasted.fingerprint.size then return hash(part) == whole end
  if #part >= LONG_TAIL then return hash(tail(part, LONG_TAIL)) == long end
  return hash(tail(part, SHORT_TAIL)) == short
end

---Whether a box ends with the message's exact bytes. This decides when it shows too little ASCII.
---@param pasted bridge.Pasted
---@param shown string without spaces
---@return boolean
local function ends_exactly(pasted, shown)
  local own = tail(pasted.text or "", 100 * LONG_TAIL):gsub("%s+", "")
  return tail(own, LONG_TAIL) == tail(shown, LONG_TAIL)
end

---What is left of a box's ASCII once the message is taken off its end. Nil if it is not there.
---@param rest string
---@param pasted bridge.Pasted
---@param shown string the box's text without spaces
---@param scrolled boolean
---@return string?
local function without(rest, pasted, shown, scrolled)
  local part, head = tail(rest, pasted.fingerprint.size), ascii_of(pasted.head)
  if (scrolled or #part == pasted.fingerprint.size) and ends_with(pasted, part) then
    local enough = #part >= SHORT_TAIL or pasted.fresh or ends_exactly(pasted, shown)
    return enough and rest:sub(1, #rest - #part) or nil
  end
  local before, after = rest:match("^(.*)" .. COLLAPSED .. "(.*)$")
  local at = before and before:find(head, 1, true)
  if not at or head == "" and not pasted.fresh then return nil end
  local start = before:sub(at)
  local starts = start == head or pasted.ascii and pasted.ascii:sub(1, #start) == start
  return starts and (after == "" or ends_with(pasted, after)) and before:sub(1, at - 1) or nil
end

---Which of the messages the box holds, in order. The list is empty if it also holds other text.
---@param text string? the box's
---@param messages bridge.Pasted[]
---@param placeholder string the pattern of a collapsed paste
---@return bridge.Pasted[]
function input_box.held_in(text, messages, placeholder)
  if not text or not text:find("%S") then return {} end
  local shown, scrolled = text:gsub("%s+", ""), text:find("\n", 1, true) ~= nil
  -- A wrap may fall anywhere in a placeholder, and a message may quote one.
  for _, reading in ipairs({ shown, (shown:gsub(placeholder:gsub(" ", ""), COLLAPSED)) }) do
    local found, rest, others = {}, ascii_of(reading)
    for i = #messages, 1, -1 do
      local left = (rest ~= "" or not found[1]) and without(rest, messages[i], shown, scrolled)
      if left then
        rest, others = left, others - (messages[i].fingerprint.others or 0)
        table.insert(found, 1, messages[i])
      end
    end
    if found[1] and rest == "" and others <= 0 then return found end
  end
  return {}
end

---Whether a box shows the message from its start with characters missing, and none added.
---@param text string
---@param pasted bridge.Pasted
---@return boolean
local function is_part(text, pasted)
  local shown, others = ascii_of(text)
  local start, at = (pasted.ascii or ""):sub(1, math.max(#ascii_of(pasted.head), SHORT_TAIL)), 0
  if start == "" or shown:sub(1, #start) ~= start or others > pasted.fingerprint.others then
    return false
  end
  for character in shown:gmatch(".") do
    at = pasted.ascii:find(character, at + 1, true) or -1
    if at < 0 then return false end
  end
  return true
end

---What a box holds of one message. "mixed" is the message along with other text.
---@param text string?
---@param pasted bridge.Pasted
---@param placeholder string
---@return "empty"|"ours"|"part"|"mixed"|"other"|nil
function input_box.content(text, pasted, placeholder)
  if not text or text == "" then return text and "empty" end
  if input_box.held_in(text, { pasted }, placeholder)[1] then return "ours" end
  if is_part(text, pasted) then return "part" end
  local shown = ascii_of(text)
  for _, piece in ipairs({ (ascii_of(pasted.head)), tail(pasted.ascii or "", 40) }) do
    if piece ~= "" and shown:find(piece, 1, true) then return "mixed" end
  end
  return "other"
end

return input_box
