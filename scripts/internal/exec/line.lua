-- Reads the text around the cursor, with blanks as the screen shows them.
local line = {}

line.CHARACTER = "[^\128-\191][\128-\191]*"

---@param text string
---@return string
function line.without_blanks(text) return (text:gsub(" ", "")) end

---@param text string
---@param start string
---@return string? rest nil if the text does not begin with `start`
function line.after(text, start) return text:sub(1, #start) == start and text:sub(#start + 1) or nil end

---@param text string
---@param ending string
---@return boolean
function line.ends_with(text, ending) return ending == "" or text:sub(-#ending) == ending end

---A row with the blanks at its end, and how many those are.
---@param screen bridge.Screen
---@param row integer
---@return string
---@return integer
function line.padded(screen, row)
  local text = screen.lines[row] or ""
  local columns = #text
  if text:find("[\128-\255]") then
    local words = screen:words(row)
    columns = words[1] and words[#words].stop or 0
  end
  local blanks = math.max(screen.width - columns, 0)
  return text .. (" "):rep(blanks), blanks
end

---The cursor's row, split at the cursor. Counting from the right keeps the split exact after
---wide characters.
---@param screen bridge.Screen
---@return string before
---@return string after
function line.split(screen)
  local text = line.padded(screen, screen.cursor_y + 1)
  local cut = #text
  for _ = 1, screen.width - screen.cursor_x do
    local byte
    repeat
      byte, cut = text:byte(cut) or 0, math.max(cut - 1, 0)
    until byte < 128 or byte > 191
  end
  return text:sub(1, cut), text:sub(cut + 1)
end

---The text before and after the cursor, with the rows that may wrap into its own and the next row.
---@param screen bridge.Screen
---@return string before
---@return string after
function line.around(screen)
  local before, after = line.split(screen)
  for row = screen.cursor_y, 1, -1 do
    local text, blanks = line.padded(screen, row)
    if blanks > 1 then break end
    before = text .. before
  end
  return before, after .. (screen.lines[screen.cursor_y + 2] or "")
end

return line
