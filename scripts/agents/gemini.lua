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
  if screen.cursor_visible then return nil, 0 end
  local last = (find(lines, "^ ?%S", top + 1, #lines, 1) or #lines + 1) - 1
  if top == 0 then -- a draft that is taller than the pane leaves only the footer below it
    local text = screens.join(lines, 1, screens.last(lines, last))
    local tall = find(lines, "^ workspace", last + 1, last + 2, 1) and starts(text, "   ")
    return tall and text:sub(4):gsub("\n   ", "\n") or nil, 0
  end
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

---@param process bridge.Process
---@return boolean
local function matches(process)
  local name, path = screens.program(process)
  return name == "gemini" or has(path, "/gemini-cli/dist/index.js")
end

---Texts that Gemini stores as the user's, though it wrote them itself.
local OWN = { "<session_context>", "<state_snapshot>", "I ran the following shell", "System: " }

---Nothing marks the end of a turn, and an answer gains its tool calls after it is first stored.
---So the turn is over only once the next begins or the screen shows no work.
---@param pane bridge.Pane
---@param id string
---@param since number
---@return fun(): bridge.Turn?
local function turn(pane, id, since)
  local stored = require("lib.stored")
  local launch, start, outcome = stored.agent(pane, matches), nil, nil
  local function said(r)
    local text = r.type == "user" and stored.text(r.content) or ""
    for _, prefix in ipairs(OWN) do
      if starts(text, prefix) then return end
    end
    return text ~= "" and text or nil
  end
  return stored.follow(pane, id, since, launch and {
    folder = stored.folder(launch, "GEMINI_CLI_HOME", "") .. "/.gemini/tmp",
    files = "/chats/[^/]*%.jsonl$",
    said = said,
    step = function(r)
      start = start or r
      if r.id == start.id or tostring(r.timestamp) < tostring(start.timestamp) then return end
      local text = stored.text(r.content)
      if r.type == "info" and text == "Request cancelled." then
        return { status = "interrupted" }
      end
      if said(r) then return outcome end -- with no outcome yet, it steers this turn
      if r.type == "error" then outcome = { status = "error", text = text } end
      if r.type == "gemini" then
        outcome = not stored.get("table", r, "toolCalls", 1) and { status = "done", text = text }
          or nil
      end
    end,
    resting = function(seconds)
      return outcome or seconds >= 2 and { status = "interrupted" } or nil
    end,
  })
end

---Gemini drops a leading @, and searches the workspace for a file to change that is not there.
---@param pane bridge.Pane
---@param call table
---@param path string
---@return bridge.Call
local function read_edit(pane, call, path)
  local stored = require("lib.stored")
  local searches = call.name == "replace" and call.args.old_string ~= "" and not starts(path, "/")
  local found = not searches
    or select(2, pcall(pane.read_file, pane, pane.cwd .. "/" .. path, 0, 1)) ~= ""
  return found and not starts(path, "@") and stored.edit(pane.cwd, { path }) or { kind = "other" }
end

---@param pane bridge.Pane
---@return bridge.Call[]
local function pending(pane)
  local stored = require("lib.stored")
  local launch, get = stored.agent(pane, matches), stored.get
  if not launch then return {} end
  local function visit(r, open)
    for _, call in ipairs(get("table", r, "toolCalls") or {}) do
      local name, id = get("string", call, "name"), get("string", call, "id") or ""
      local command = name == "run_shell_command" and get("string", call, "args", "command")
      local edits = name == "write_file" or name == "replace"
      local path, folder =
        get("string", call, "args", "file_path"), get("string", call, "args", "dir_path")
      local cwd = folder and stored.absolute(folder, pane.cwd) or pane.cwd
      open[id] = command and { kind = "command", command = command, cwd = cwd }
        or edits and path and read_edit(pane, call, path)
        or nil
      local status = get("string", call, "status")
      if status == "success" or status == "error" or status == "cancelled" then open[id] = nil end
    end
  end
  local folder = stored.folder(launch, "GEMINI_CLI_HOME", "") .. "/.gemini/tmp"
  return stored.pending(pane, launch, folder, { '"toolCalls"' }, function(path)
    local project = path:match("^(.*)/chats/")
    if project and pane:read_file(project .. "/.project_root", 0, 4096) == pane.cwd then
      return visit
    end
  end)
end

---@type bridge.Profile
return {
  matches = matches,
  classify = classify,
  submit = {
    key = "Enter",
    queue_key = "Enter", -- Tab queues too, but drops a collapsed paste and can queue twice.
    drops = true,
    placeholder = "%[Pasted Text: %d+ %a+[^%]]*%]",
    -- It takes an Enter within 40 ms of handling a paste for a part of that paste.
    settle = function(bytes) return math.min(0.05 + bytes / 60000, 0.25) end,
  },
  turn = turn,
  pending = pending,
  setup = {
    skills = "${GEMINI_CLI_HOME:-~}/.gemini/skills",
    config = { "${GEMINI_CLI_HOME:-~}/.gemini/settings.json" },
    servers = "mcpServers",
    add = { "gemini", "mcp", "add", "--scope", "user", "tmux-bridge" },
    remove = { "gemini", "mcp", "remove", "--scope", "user", "tmux-bridge" },
  },
}
