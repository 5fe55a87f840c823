-- Finds the input box around the cursor.
local layout, read_text =
  require("internal.agent.screen.rows"), require("internal.agent.screen.box_text")

local boxes = {}

---How far below an input box its footer is taken to reach, in rows.
local FOOTER_ROWS = 12

---@alias bridge.Rows table<integer, bridge.Row>

---@class bridge.Box
---@field margin number The last column at which the caret stands in an empty box that has no sign.
---@field closed? boolean There is a rule below it.
---@field enclosed? boolean Its frame or background sets it off from the rows above.

---Goes down from the cursor's row to the box's last row.
---@param rows bridge.Rows
---@param at integer
---@param x number the leftmost column of the cursor's row
---@param height integer
---@return integer last
---@return bridge.Row? closing the rule below the box
local function bottom(rows, at, x, height)
  local own, last = rows[at], at
  local least = layout.sign(own) and not own.bar and x + 1 or x
  for number = at + 1, height do
    local row = rows[number]
    if row.rule and row.left <= x then return number - 1, row end
    if row.left < least or row.words[1] and row.bg ~= own.bg then break end
    -- Without a background, nothing but a blank row separates a box from its footer.
    if row.words[1] and (own.bg or last == number - 1) then last = number end
  end
  return last
end

---Goes up from the cursor's row to the prompt sign that its text hangs under.
---@param rows bridge.Rows
---@param at integer
---@param x number
---@param edge? number rules that start at or left of this column end the box
---@return integer? signed the row of the sign
---@return integer? opening the row of the rule that ended the search
local function top(rows, at, x, edge)
  local signed
  for number = at, 1, -1 do
    local row = rows[number]
    if number < at and row.rule and row.left <= (edge or signed and x or x - 1) then
      return signed, number
    end
    if row.left < x or number == at then
      local sign = not row.bar and layout.sign(row)
      if sign and (number == at or sign.stop < x) then
        signed = number
      elseif number < at and not edge and row.left <= 1 then -- Typed text may be indented.
        break
      end
      x = math.min(x, row.left)
    end
    -- A long label can hide the rule above the sign, but typed text there would have no style.
    local above = signed == number and x <= 1 and (rows[number - 1].words[1] or {})
    if above and not rows[number - 1].rule and (not edge or above.fg or above.dim or above.bg) then
      break
    end
  end
  return signed
end

---The rows behind the same vertical line as the cursor's.
---@param rows bridge.Rows
---@param at integer
---@return bridge.Box
local function behind_bar(rows, at)
  local bar = assert(rows[at].bar)
  ---@param row bridge.Row
  local function continues(row)
    return row.bar and row.bar.x == bar.x and row.bar.fg == bar.fg and not row.rule
  end
  local first, last = at, at
  while continues(rows[first - 1]) do
    first = first - 1
  end
  while continues(rows[last + 1]) do
    last = last + 1
  end
  if first < at and not rows[first].words[1] then first = first + 1 end -- padding
  local sign = rows[first - 1].rule and rows[first].bordered and layout.sign(rows[first]) or nil
  return { first = first, last = last, sign = sign, margin = bar.stop + 2, enclosed = true }
end

---Where the box around a position is. A box has a prompt sign, a line at its left, or rules above
---and below; any characters will do for those.
---@param rows bridge.Rows
---@param at integer
---@param cursor_x number
---@param height integer
---@return bridge.Box?
local function outline(rows, at, cursor_x, height)
  local own = rows[at]
  local x = math.min(own.left, cursor_x)
  local last, closing = bottom(rows, at, x, height)
  local signed, opening = top(rows, at, x, closing and closing.left)
  if own.bar and not signed and not (closing and closing.left < own.bar.x) then
    return behind_bar(rows, at)
  end
  if closing and (not signed or opening and opening + 1 < signed) then
    return { first = (opening or 0) + 1, last = last, margin = closing.left + 1, closed = true }
  end
  if not signed then return nil end
  local above, bg = signed - 1, rows[signed].bg
  while bg and above > 0 and not rows[above].words[1] do
    above = above - 1
  end
  return {
    first = signed,
    last = last,
    sign = layout.sign(rows[signed]),
    margin = 0,
    closed = closing ~= nil,
    enclosed = closing and rows[signed - 1].rule or bg and rows[above].bg ~= bg,
  }
end

---The box of a program that moves the cursor below its last row while the pane has no focus.
---@param screen bridge.Screen
---@param rows bridge.Rows
---@param placeholders string[]
---@return bridge.Box?
local function without_cursor(screen, rows, placeholders)
  local last = require("lib.screens").last(screen.lines)
  if screen.cursor_visible or screen.cursor_y < last then return nil end
  for number = last, math.max(last - 2 * FOOTER_ROWS, 1), -1 do
    local sign = layout.sign(rows[number])
    if rows[number].bar and rows[number].left <= 1 then return nil end
    local box = sign and outline(rows, number, sign.stop + 1, screen.height)
    if box and box.sign and box.sign.x <= 2 and box.enclosed and box.last + FOOTER_ROWS >= last then
      -- A placeholder leaves the caret's column free, so what starts there is typed.
      read_text(box, rows, box.first, box.sign.stop + 2, placeholders)
      box.enclosed = false -- the chosen row of a list can look the same
      return (box.hint or box.text:find("%S")) and box or nil
    end
  end
end

---The last character in reverse video in some rows, and its row.
---@param screen bridge.Screen
---@param first integer
---@param last integer
---@return integer? row
---@return number? x
local function drawn_caret(screen, first, last)
  for number = last, first, -1 do
    for _, word in ipairs(screen:words(number)) do
      if word.inverse and word.stop - word.x <= 2 then return number, word.x end
    end
  end
end

---The box of a mode for screen readers, which is a prompt as a shell draws one: it ends the text on
---screen, and further lines do not hang under the sign.
---@param screen bridge.Screen
---@param rows bridge.Rows
---@param placeholders string[]
---@return bridge.Box?
local function as_last_rows(screen, rows, placeholders)
  local last, first, sign = screen.cursor_y + 1, nil, nil
  if screen.alternate or require("lib.screens").last(screen.lines) ~= last then return nil end
  for number = last, 1, -1 do
    if rows[number].rule or rows[number].bar then return nil end
    local word = rows[number].left == 0 and layout.sign(rows[number])
    if word and not word.fg and (word.text == "$" or word.text == ">") then
      first, sign = number, word
      break
    end
  end
  first = first or last == screen.height and 1 -- The sign has scrolled off.
  if not first then return nil end
  local at, x = last, screen.cursor_x ---@type integer?, number?
  if not screen.cursor_visible then
    at, x = drawn_caret(screen, first, last)
  end
  if not (at and x) or sign and at == first and x < sign.stop then return nil end
  local box = { first = first, last = last, sign = sign, margin = 0 }
  read_text(box, rows, at, x, placeholders)
  return box
end

---A box with neither a sign nor a frame: the cursor's row, and the rows in plain text above it.
---@param screen bridge.Screen
---@param rows bridge.Rows
---@param footers string[] patterns for the footer that proves such a box
---@return bridge.Box?
local function without_frame(screen, rows, footers)
  local at, screens = screen.cursor_y + 1, require("lib.screens")
  local footer
  for _, pattern in ipairs(screen.cursor_visible and not rows[at].bar and footers or {}) do
    footer = footer or screens.find(screen.lines, pattern, screen.height, at + 1, -1)
  end
  if not footer then return nil end
  local first = at
  for number = at - 1, 1, -1 do
    local word = rows[number].words[1]
    if word and (word.fg or word.bg or word.dim) then break end
    first = word and number or first
  end
  return { first = first, last = footer - 1, margin = 0, enclosed = true }
end

---@param screen bridge.Screen
---@param rows bridge.Rows
---@param profile bridge.Profile
---@return bridge.Box?
function boxes.find(screen, rows, profile)
  local at, placeholders = screen.cursor_y + 1, profile.placeholders or {}
  local drawn = not screen.cursor_visible and rows[at].caret
  local x = drawn and drawn.x or screen.cursor_x
  local box = profile.frameless and without_frame(screen, rows, profile.frameless)
    or outline(rows, at, x, screen.height)
  -- Out of focus, a program may draw no caret and still keep the cursor in its box.
  local has_caret = screen.cursor_visible or drawn or box and box.sign and box.closed
  local frame = box and (box.first == at and box.sign or rows[at].bar)
  -- Only a prompt that is drawn alone may leave out the blank after its sign.
  local alone = screen.cursor_visible and not (box and box.enclosed)
  local least = frame and frame.stop + (alone and 0 or 1) or 0
  if not (box and has_caret) or x < least or x >= screen.width then
    return without_cursor(screen, rows, placeholders) or as_last_rows(screen, rows, placeholders)
  end
  read_text(box, rows, at, x, placeholders)
  return box
end

return boxes
