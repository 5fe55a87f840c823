-- Gemini CLI.
local screens = require("lib.screens")
local starts, has = screens.starts, screens.has

---For a screen reader, the word "responding" stands in for the spinner.
---@param screen bridge.Screen
---@param box bridge.Box?
---@return bridge.State?, string?
local function clue(screen, box)
  local first = box and not box.enclosed and box.first
  if first and screens.find(screen.lines, "^responding ", first - 1, first - 5, -1) then
    return "working", "status line"
  end
end

---@param agent bridge.RecordsAgent
---@return table<string, string[]>
local function rebound(agent)
  local stored, submit, enter = require("lib.stored"), {}, true
  local file = stored.folder(agent, "GEMINI_CLI_HOME", "") .. "/.gemini/keybindings.json"
  for _, entry in ipairs(stored.settings(agent, file)) do
    for _, key in ipairs(entry.keys or { entry.key }) do
      submit[#submit + 1] = entry.command == "input.submit" and key or nil
      local takes_enter = entry.command == "-input.submit" or entry.command == "input.newline"
      enter = enter and not (takes_enter and key:lower() == "enter")
    end
  end
  return { Enter = not enter and submit or nil }
end

---@param agent bridge.RecordsAgent
---@param path string
---@return bridge.Source?
local function describe(agent, path)
  local stored, project = require("lib.stored"), path:match("^(.*)/chats/")
  if not project then return end
  -- A second Gemini in the folder deletes a file with no messages yet, and so its first record.
  local first = stored.first_record(agent, path)
  local id = stored.get("string", first, "sessionId")
    or next(first) and path:match("([^/]*)%.jsonl$")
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
    local finished = FINISHED[get("string", call, "status") or ""]
    if not (id and tool) or is_old and finished and not open[id] then return end
    if not finished or open[id] == nil then
      emit("call", { id = id, tool = tool, arguments = get("table", call, "args") })
    end
    if finished and open[id] ~= false then
      emit("result", {
        id = id,
        text = get("string", call, "result", 1, "functionResponse", "response", "output"),
      })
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
  program = "gemini",
  matches = function(process)
    return has(select(2, screens.program(process)), "/gemini-cli/dist/index.js")
  end,
  placeholders = { "^Type your message or", "^Press '%a+' for %u+ mode" },
  clue = clue,
  signature = [[\A.*\n [>*]\s(?s:.*)^(▀{20}|▄{20}| workspace )]],
  titles = { asking = { "^✋" }, working = { "^✦", "^⏲" } },
  -- It has no key to queue with: a dialog would take Enter, and Tab drops a collapsed paste.
  submit = {
    rebound = rebound,
    mentions = "anywhere",
    takes_back = true,
    blocked = [[^\S+ +Agent execution (?:blocked|stopped): (.*(?:\n   \S.*)*)]],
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
