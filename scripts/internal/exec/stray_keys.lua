-- Retypes keys from another program that arrived just before exec's line.
-- Such keys cannot be seen until the shell echoes them. They make the line a syntax error, so
-- nothing runs, but they would be lost.
local line = require("internal.exec.cursor_line")

---The text from the nearest prompt up to the end of `head`, across wrapped rows.
---@param screen bridge.Screen
---@param row integer
---@param head string the start of that row
---@param prompt string
---@return string?
local function since_prompt(screen, row, head, prompt)
  for above = row - 1, 0, -1 do
    local typed = line.after(head, prompt)
    local text, blanks = line.padded(screen, above)
    if typed or blanks > 1 then return typed end
    head = text .. head
  end
end

---@param screen bridge.Screen
---@param at bridge.ShellPrompt
---@param ours string
---@return string? theirs the text between the prompt and our line
---@return integer? row the last row of our line
local function text_before(screen, at, ours)
  for row = 1, screen.cursor_y + 1 do
    local text = line.padded(screen, row)
    local joined, rows = text, 0
    while #joined < #text + #ours do
      rows = rows + 1
      joined = joined .. line.padded(screen, row + rows)
    end
    local start = joined:find(ours, 1, true)
    if start and start <= #text then
      local prompt = at.mode == "lines" and "" or at.text
      local last = row + math.floor((start + #ours - 2) / #text)
      local theirs = since_prompt(screen, row, text:sub(1, start - 1), prompt)
      if theirs then return theirs, last end
    end
  end
end

---Looks once for text that was entered before our line, and retypes it at the new prompt.
---@param pane bridge.Pane
---@param tap bridge.Tap
---@param at bridge.ShellPrompt
---@param ours string
---@return string? theirs
---@return boolean? restored
return function(pane, tap, at, ours)
  local screen = pane:screen()
  local theirs, row = text_before(screen, at, ours)
  if not (theirs and theirs:find("%S")) then return nil end
  local typed = since_prompt(screen, screen.cursor_y + 1, line.split(screen), at.text)
  -- fish keeps a line that it cannot parse. The others show a new prompt.
  local rest = typed and line.after(typed, theirs .. ours)
  local ready = at.shell == "fish" and rest
    or at.shell ~= "fish" and typed and screen.cursor_y >= row
  if not (typed and ready) or pane:input_mode() ~= at.mode then return theirs end

  local keys = {}
  for _ in typed:gmatch(line.CHARACTER) do
    keys[#keys + 1] = "BSpace"
  end
  for character in (theirs .. (rest or typed)):gmatch(line.CHARACTER) do
    keys[#keys + 1] = character
  end
  return theirs, tap:press(screen, keys)
end
