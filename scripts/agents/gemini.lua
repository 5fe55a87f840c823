-- Gemini CLI. It parks the cursor below its frame while the pane has no focus.
local screens = require("lib.screens")
local starts, has, find = screens.starts, screens.has, screens.find

local PLACEHOLDER = "Type your message or @path/to/file"

---The text after the last prompt sign, and the sign's row.
---@param screen bridge.Screen
---@return string?, integer
local function composer(screen)
  local lines, at = screen.lines, screen.cursor_y + 1
  local top = #lines
  while top > 0 and not (lines[top] .. " "):find("^ [>*!] ") do
    top = top - 1
  end
  if top == 0 or screen.cursor_visible then return nil, 0 end
  local last = (find(lines, "^ ?%S", top + 1, #lines, 1) or #lines + 1) - 1
  local focused = at >= top and at <= last and screen.cursor_x >= 3
  -- The transcript has the same sign, but neither the cursor nor the rule above it.
  if not focused and not find(lines, "^───", top - 1, top - 5, -1) then return nil, 0 end
  if find(lines, "^ ?╭", top, #lines, 1) or find(lines, "^✦", top, #lines, 1) then
    return nil, 0
  end
  local rows = {}
  for row = top, math.max(screens.last(lines, last), focused and at or 0) do
    rows[#rows + 1] = lines[row]:sub(4)
  end
  -- Shell mode is as much in the way as a draft.
  if starts(lines[top], " !") then return "!" .. table.concat(rows, "\n"), top end
  if table.concat(rows, " "):gsub("%s", "") == PLACEHOLDER:gsub("%s", "") then
    for _, span in ipairs(screen:spans(top)) do -- a draft would have its @path highlighted
      if has(span.text, rows[1]:sub(3)) and starts(rows[1], "  ") then return "", top end
    end
  end
  local text = screens.draft(rows, focused and screen.cursor_x - 3 or 0)
  return text ~= "" and text or " ", top -- an empty composer always has its placeholder
end

---Fills in what a permission dialog asks for. Gemini drops escape sequences and control characters
---from what it shows and shortens paths, so the screen never proves either whole.
---@param prompt bridge.Prompt
---@param lines string[]
local function read_request(prompt, lines)
  local tool, about = lines[prompt.first_row + 1]:match("^│ %? (%a+) +(.-) *│$")
  if tool == "Shell" then
    local rows = {}
    for row = prompt.first_row, prompt.last_row do
      rows[#rows + 1] = lines[row]:match("^│ │ (.-) *│ │$")
    end
    prompt.kind, prompt.command = "command", rows[1] and table.concat(rows, "\n")
  elseif tool == "WriteFile" or tool == "Edit" then
    prompt.kind, prompt.path = "edit", about:match("^Writing to (.*)") or about:match("^(.-): ")
  end
end

---A box with a chosen option that ends the screen.
---@param lines string[]
---@return bridge.Classified?
local function dialog(lines)
  local last = screens.last(lines)
  if not find(lines, "^ ?╰", last, last, 1) then return end
  local top = find(lines, "^ ?╭", last, 1, -1)
  if not find(lines, "^ ?│ ● ", last, top or 1, -1) then return end
  local prompt = screens.prompt(lines, top or 1, last)
  if not find(lines, "^│ +%S* *%d%. No, suggest changes", last, top or 1, -1) then
    if has(prompt.text, "1. Trust folder") then
      prompt.kind = "trust"
      return { state = "starting", rule = "trust dialog", prompt = prompt }
    end
    return { state = "asking", rule = "menu or question", prompt = prompt }
  end
  if top then read_request(prompt, lines) end
  local options = find(lines, "^│ ╰", last, top or 1, -1) or top or 1
  local once = find(lines, "^│ ● 1%. Allow once +│$", last, options, -1)
    or find(lines, "^│   1%. Allow once +│$", last, options, -1)
  prompt.yes, prompt.no = once and { "1" }, { "Escape" }
  return { state = "asking", rule = "permission dialog", prompt = prompt }
end

---@param screen bridge.Screen
---@return bridge.Classified
local function classify(screen)
  local lines, title = screen.lines, screen.title
  local asking = dialog(lines)
  if asking then return asking end
  local text, top = composer(screen)
  if not text then return screens.unrecognised(screen) end
  if starts(title, "✋") then
    return { state = "unknown", rule = "the title asks for action", composer = text }
  end
  local spinner = find(lines, "^ \226[\160-\163]. ", top - 1, top - 7, -1)
  local busy = spinner and "spinner line"
    or (starts(title, "✦") or starts(title, "⏲")) and "title"
  return screens.composing(text, busy)
end

---@type bridge.Profile
return {
  matches = function(process)
    local name, path = screens.program(process)
    return name == "gemini" or has(path, "/gemini-cli/dist/index.js")
  end,
  classify = classify,
  submit = {
    key = "Enter",
    queue_key = "Enter",
    placeholder = "%[Pasted Text: %d+ %a+[^%]]*%]",
    -- It takes an Enter within 40 ms of handling a paste for a part of that paste.
    settle = function(bytes) return math.min(0.05 + bytes / 60000, 0.25) end,
  },
}
