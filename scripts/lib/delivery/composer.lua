-- Tells whether a composer holds one message and nothing else. Agents wrap, indent, scroll and
-- collapse a paste, so this compares its ink: the printable ASCII, without spaces.
local composer = {}

local ENDS = 400

---@param text string
---@return string
local function ink(text) return (text:gsub("[^!-~]+", "")) end

---@param text string
---@return integer
local function count_wide(text) return #text:gsub("[^\192-\255]+", "") end

---Enough of a text to know it again in a composer.
---@class bridge.Trace
---@field first string
---@field last string
---@field size integer
---@field wide integer How many of its characters are not ASCII.

---@param text string
---@return bridge.Trace
function composer.trace(text)
  local all = ink(text)
  return { first = all:sub(1, ENDS), last = all:sub(-ENDS), size = #all, wide = count_wide(text) }
end

---@param part string
---@param trace bridge.Trace
---@return boolean
local function starts(part, trace)
  return #part <= trace.size and part:sub(1, ENDS) == trace.first:sub(1, #part)
end

---@param part string
---@param trace bridge.Trace
---@return boolean
local function ends(part, trace)
  return #part <= trace.size and (part == "" or part:sub(-ENDS) == trace.last:sub(-#part))
end

---@param shown string?
---@param trace bridge.Trace
---@param placeholder string? the pattern of a collapsed paste
---@param head string what was pasted apart from the rest, and so is not collapsed
---@return boolean
function composer.holds(shown, trace, placeholder, head)
  if not shown or not shown:find("%S") then return false end
  local marked, collapsed = shown:gsub("%s+", ""), 0
  if placeholder then
    marked, collapsed = marked:gsub(placeholder:gsub(" ", ""), "\1") -- A wrap may fall anywhere in it.
  end
  local seen, scrolled = ink(shown), shown:find("\n", 1, true) ~= nil
  if count_wide(marked) > trace.wide then return false end
  if ends(seen, trace) and (scrolled or #seen == trace.size) then return true end
  -- The text is one paste, so a second collapsed one is someone else's.
  if collapsed ~= 1 then return false end
  local before, after = marked:match("^(.*)\1(.*)$")
  before, after = ink(before), ink(after)
  return ends(after, trace) and starts(before, trace) and #before >= #ink(head)
end

---Whether any of the message is there, perhaps with other text.
---@param shown string
---@param trace bridge.Trace
---@return boolean
function composer.mixes(shown, trace)
  local seen = ink(shown)
  local first, last = trace.first:sub(1, 24), trace.last:sub(-40)
  return trace.size > 0 and (seen:find(first, 1, true) or seen:find(last, 1, true)) ~= nil
end

return composer
