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

---@param agent bridge.RecordsAgent
---@param path string
---@return bridge.Source?
local function describe(agent, path)
  local stored, project = require("lib.stored"), path:match("^(.*)/chats/")
  local id = project and stored.get("string", stored.first_record(agent, path), "sessionId")
  if not id then return end
  local cwd = agent.pane:read_file(project .. "/.project_root", 0, 4096)
  local parent = path:sub(#project + 1):match("^/chats/([^/]+)/")
  return { id = id, path = path, cwd = cwd ~= "" and cwd or nil, parent = parent }
end

---@param agent bridge.RecordsAgent
---@param since number
---@return bridge.Source[]
local function list(agent, since)
  local stored = require("lib.stored")
  local home = stored.folder(agent, "GEMINI_CLI_HOME", "")
  local sources = stored.list(agent, home .. "/.gemini/tmp", since, describe)
  -- Under macOS's sandbox, which the launcher's environment does not show.
  for _, source in ipairs(stored.list(agent, home .. "/.cache/.gemini/tmp", since, describe)) do
    sources[#sources + 1] = source
  end
  return sources
end

---Texts that Gemini stores as the user's, though it wrote them itself.
local OWN = [[\A(<session_context>|<state_snapshot>|I ran the following shell|System: )]]
local FINISHED = { success = true, error = true, cancelled = true }

---Nothing marks the end of a turn, and a response is stored again whenever its calls change.
---@param emit bridge.Emit
---@return fun(record: table)
local function reader(emit)
  local stored = require("lib.stored")
  local get, sum, began, seen, open = stored.get, stored.sum, "", {}, {}

  local function read_call(call, is_old)
    local id, tool = get("string", call, "id"), get("string", call, "name")
    if not (id and tool) or is_old and not open[id] then return end
    local finished = FINISHED[call.status or ""]
    if not finished or open[id] == nil then
      emit("call", { id = id, tool = tool, arguments = get("table", call, "args") })
    end
    if finished and open[id] ~= false then
      emit(
        "result",
        {
          id = id,
          text = get("string", call, "result", 1, "functionResponse", "response", "output"),
        }
      )
    end
    open[id] = not finished
  end

  local function read_response(r, text)
    local tokens, id = get("table", r, "tokens"), tostring(r.id)
    if seen[id] ~= text then emit("text", { text = text }) end
    seen[id] = text
    if not tokens then return end
    local usage = {
      input = sum(tokens, "input"),
      output = sum(tokens, "output", "thoughts"),
      cached = sum(tokens, "cached"),
      context = sum(tokens, "total"),
    }
    emit("usage", { usage = usage, response = id, model = get("string", r, "model") })
  end

  return function(r)
    local text, calls = stored.text(r.content), get("table", r, "toolCalls") or {}
    local is_old = tostring(r.timestamp) < began
    if r.type == "gemini" and not is_old then read_response(r, text) end
    for _, call in ipairs(calls) do
      read_call(call, is_old)
    end
    if is_old then return end
    if r.type == "user" and text ~= "" and not seen[r.id or ""] then
      if bridge.re.match(text:sub(1, 40), OWN) then return end
      began, seen = get("string", r, "timestamp") or began, { [r.id or text] = true }
      emit("message", { text = text })
    elseif r.type == "gemini" and not calls[1] then
      emit("turn_end", { status = "done", text = text, after_rest = 0 })
    elseif r.type == "error" then
      local limited = bridge.re.match(text, [[\b429\b|RESOURCE_EXHAUSTED|(?i)quota|usage limit]])
      emit("turn_end", { status = limited and "limited" or "error", text = text, after_rest = 0 })
    elseif r.type == "info" and text == "Request cancelled." then
      emit("turn_end", { status = "interrupted" })
    end
  end
end

---Gemini drops a leading @, and searches the workspace for a file to change that is not there.
---@param call bridge.Call
---@param agent bridge.RecordsAgent
---@return bridge.Tool
local function read_edit(call, agent)
  local path = tostring(call.arguments.file_path)
  local searches = call.tool == "replace"
    and call.arguments.old_string ~= ""
    and not starts(path, "/")
  local file = call.cwd .. "/" .. path
  if starts(path, "@") or searches and (agent.pane:files(file, 0)[1] or {}).path ~= file then
    return { doubt = "Gemini may take " .. path .. " for another file" }
  end
  return { path = "file_path" }
end

---@type bridge.Records
local records = {
  list = list,
  reader = reader,
  tools = {
    run_shell_command = { command = "command", cwd = "dir_path" },
    write_file = read_edit,
    replace = read_edit,
    ask_user = "question",
    exit_plan_mode = "question",
    invoke_agent = "waits",
  },
}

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
  records = records,
  setup = {
    skills = "${GEMINI_CLI_HOME:-~}/.gemini/skills",
    config = { "${GEMINI_CLI_HOME:-~}/.gemini/settings.json" },
    servers = "mcpServers",
    add = { "gemini", "mcp", "add", "--scope", "user", "tmux-bridge" },
    remove = { "gemini", "mcp", "remove", "--scope", "user", "tmux-bridge" },
  },
}
