-- Separates each row of a screen into its frame and its words. Rows count from 1, columns from 0.
local rows = {}

---@class bridge.Row
---@field words bridge.ScreenWord[] Without borders, scrollbar, side panel or a blank caret.
---@field left number The first column that is drawn, frame included. Infinite for a blank row.
---@field bar? bridge.ScreenWord A vertical line at its left.
---@field bordered? boolean It has a vertical line at its right.
---@field rule? boolean It is a horizontal line, perhaps with a label in it.
---@field caret? bridge.ScreenWord One character in reverse video, in the cursor's column.
---@field bg? string The background of its first word.

local CHARACTER = "[^\128-\191][\128-\191]*"
local HORIZONTAL = "─━═╌╍┄┅┈┉▀▄▔▁"
local CARET_SLACK = 8 -- columns, since programs disagree on how wide some characters are
local SIDE_PANEL_START, SIDE_PANEL_GAP = 0.6, 4 -- a fraction of the width, and columns

---@param word bridge.ScreenWord
---@return boolean
local function is_line_drawing(word)
  return (word.text:find("^\226[\148\149]") or word.text:find("^\226\150[\128-\159]")) ~= nil
end

---@param word bridge.ScreenWord?
---@return boolean
local function is_vertical(word)
  if not word or word.stop - word.x > 2 or not is_line_drawing(word) then return false end
  return not HORIZONTAL:find(word.text:sub(1, 3), 1, true)
end

---Whether a word repeats one symbol, whichever that is.
---@param word bridge.ScreenWord?
---@return boolean
local function is_horizontal(word)
  if not word then return false end
  if word.stop - word.x < 8 then return is_line_drawing(word) and not is_vertical(word) end
  local symbol = word.text:match("^" .. CHARACTER .. "([^%w\128-\191][\128-\191]*)")
  return symbol ~= nil and word.text:find(symbol:rep(6), 1, true) ~= nil
end

---@param a bridge.ScreenWord
---@param b bridge.ScreenWord
---@return boolean
function rows.same_style(a, b) return a.fg == b.fg and a.bg == b.bg and a.dim == b.dim end

---Drops what stands to the right of the row's own text.
---@param row bridge.Row
---@param width integer
local function trim_right(row, width)
  local words, cut = row.words, false
  for i = 1, #words do
    local word, before = words[i], words[i - 1] or row.bar
    if not cut and before and word.x > width * SIDE_PANEL_START then
      cut = word.x - before.stop >= SIDE_PANEL_GAP and not rows.same_style(word, before)
    end
    if is_vertical(word) and word.x > width / 2 then row.bordered = true end
    if cut then words[i] = nil end
  end
  while words[1] do
    local last = words[#words]
    local scroll_arrow = last.x >= width - 2 and last.text:find("^\226[\134\150][\128-\191]$")
    if not (scroll_arrow or is_vertical(last) and last.x > width / 2) then break end
    words[#words] = nil
  end
end

---@param screen bridge.Screen
---@param number integer
---@return bridge.Row
local function read(screen, number)
  local row, width = { words = {} }, screen.width
  local words = row.words
  for _, word in ipairs(screen:words(number)) do
    local at_cursor = word.inverse and math.abs(word.x - screen.cursor_x) <= CARET_SLACK
    if at_cursor and word.text:find("^" .. CHARACTER .. "$") then row.caret = word end
    if not words[1] and word.x <= width / 2 and is_vertical(word) then
      row.bar = row.bar or word
    elseif word.text ~= " " and not word.text:find("^\226[\160-\163]") then -- Braille is animation
      words[#words + 1] = word
    end
  end
  row.rule = is_horizontal(words[1])
  trim_right(row, width)
  row.rule = words[1] and (row.rule or is_horizontal(words[#words]))
  local first = row.bar or words[1]
  row.left, row.bg = first and first.x or math.huge, words[1] and words[1].bg
  return row
end

---The rows of a screen, each read when it is first used. Those off the screen are blank.
---@param screen bridge.Screen
---@return table<integer, bridge.Row>
function rows.of(screen)
  return setmetatable({}, {
    __index = function(known, number)
      known[number] = read(screen, number)
      return known[number]
    end,
  })
end

---The text of some words, spaced as on screen, and indented from the column `margin`.
---@param words bridge.ScreenWord[]
---@param margin? number
---@return string
function rows.text(words, margin)
  local parts, x = {}, margin or math.huge
  for i, word in ipairs(words) do
    parts[i], x = (" "):rep(math.max(word.x - x, 0)) .. word.text, word.stop
  end
  return table.concat(parts)
end

---The symbol that begins a row and stands alone, as a prompt sign or a list's marker does.
---@param row bridge.Row
---@return bridge.ScreenWord?
function rows.sign(row)
  local word, after = row.words[1], row.words[2]
  if not word or row.rule or after and after.x == word.stop then return nil end
  local symbol = word.text:find("^[>*!$#%%]>?>?$")
    or word.text:find("^[\194-\226\240][\128-\191]+$")
  return symbol and word or nil
end

return rows
