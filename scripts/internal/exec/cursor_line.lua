-- Reads the text around the cursor, with the blanks that the screen shows.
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

---A row padded with blanks to the screen's width, and the number of blanks.
---@param screen bridge.Screen
---@param row integer
---@return string
---@return integer
function line.padded(screen, row)
  local text = screen.lines[row] or ""
  local columns = #text
  if text:find("[\128-\255]") then
    local words = screen:words(row)
    text = text:gsub("\194\160", " "):gsub(" +$", "") -- Prompts use no-break spaces.
    columns = words[1] and words[#words].stop or 0
  end
  local blanks = math.max(screen.width - columns, 0)
  return text .. (" "):rep(blanks), blanks
end

---The cursor's row, split at the cursor.
---@param screen bridge.Screen
---@return string before
---@return string after
function line.split(screen)
  local row, x = screen.cursor_y + 1, screen.cursor_x
  local text = line.padded(screen, row)
  -- Go by the words' columns: with wide characters, counting characters would be wrong.
  local cut, column = 0, 0
  for _, word in ipairs(screen:words(row)) do
    if word.x >= x then break end
    cut, column = select(2, text:find(word.text, cut + 1, true)) or cut, word.stop
  end
  for _ = x + 1, column do
    cut = (text:sub(1, cut):find(line.CHARACTER .. "$") or 1) - 1
  end
  cut = cut + math.max(x - column, 0)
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
