-- A key that another program sent is invisible until the shell echoes it, so it can land just
-- before exec's line. That line is then a syntax error and nothing runs. This puts the key back.
local line = require("internal.exec.line")

local collision = {}

---The text that follows the last prompt which starts a row, up to the end of `head`.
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
---@return integer? row the last that our line can reach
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

---Looks once for text that was entered together with our line, and types it again at the new prompt.
---@param pane bridge.Pane
---@param tap bridge.Tap
---@param at bridge.ShellPrompt
---@param ours string
---@return string? theirs
---@return boolean? restored
function collision.repair(pane, tap, at, ours)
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

return collision
