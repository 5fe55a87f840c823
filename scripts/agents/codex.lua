-- Codex CLI.
local screens = require("lib.screens")
local starts, has = screens.starts, screens.has

---@param screen bridge.Screen
---@param box bridge.Box?
---@return bridge.State?, string?
local function clue(screen, box)
  if not box then return end
  local footer = screens.join(screen.lines, box.last + 1, screen.height)
  if has(footer, "to queue") then return "working", "hint in the footer" end
  -- The status line comes with the session, and the trust dialog may still follow.
  if box.text == "" and (footer:match("%w[%w ]*%w") or "for shortcuts") == "for shortcuts" then
    return "starting", "input box without a session"
  end
end

---@param agent bridge.RecordsAgent
---@return string
local function home(agent) return require("lib.stored").folder(agent, "CODEX_HOME", "/.codex") end

---@param agent bridge.RecordsAgent
---@param path string
---@return bridge.Source?
local function describe(agent, path)
  local stored = require("lib.stored")
  local meta, get = stored.first_record(agent, path).payload, stored.get
  local id, root = get("string", meta, "id"), get("string", meta, "session_id")
  local parent = get("string", meta, "source", "subagent", "thread_spawn", "parent_thread_id")
    or root ~= id and root
    or nil
  return id and { id = id, path = path, cwd = get("string", meta, "cwd"), parent = parent }
end

---@param agent bridge.RecordsAgent
---@return table<string, string[]>
local function rebound(agent)
  local settings, bindings = agent.pane:read_file(home(agent) .. "/config.toml", 0, 1048576), {}
  local section = (settings .. "\n["):match("%[tui%.keymap%.composer%](.-)\n%s*%[") or ""
  for action, key in pairs({ submit = "Enter", queue = "Tab" }) do
    local value = bridge.re.match(section, [[^\s*]] .. action .. [=[\s*=\s*(\[[^\]]*\]|\S+)]=])
    bindings[key] = value and {}
    for binding in (value or ""):gmatch("[%w-]+") do
      table.insert(bindings[key], binding)
    end
  end
  return bindings
end

---The files of the conversations that some processes have loaded, and the ids of those that they
---have locked. A conversation is locked from its start, but has no file until its first message.
---@param agent bridge.RecordsAgent
---@param processes bridge.Process[]
---@return string[] paths
---@return string[] ids
local function open_in(agent, processes)
  local paths, ids = {}, {}
  for _, process in ipairs(processes) do
    for _, path in ipairs(process.pid > 0 and agent.pane:open_files(process.pid) or {}) do
      paths[#paths + 1] = has(path, "/rollout-") and path:sub(-6) == ".jsonl" and path or nil
      ids[#ids + 1] = has(path, "/thread-writer-locks/") and path:match("/([%x-]+)%.lock$") or nil
    end
  end
  return paths, ids
end

---Codex keeps a conversation loaded after /new, so only a single one is proof.
---@param agent bridge.RecordsAgent
---@return bridge.Source?
local function current(agent)
  local paths, ids = open_in(agent, agent.pane:processes())
  if #ids ~= 1 or paths[2] or paths[1] and not has(paths[1], ids[1]) then return end
  return { id = ids[1], path = paths[1] }
end

---What the pane's own processes have loaded, or else the daemon that panes share.
---@param agent bridge.RecordsAgent
---@return bridge.Source[]
local function loaded(agent)
  local stored, pane, sources, launch = require("lib.stored"), agent.pane, {}, nil
  local paths, ids = open_in(agent, pane:processes())
  if not (paths[1] or ids[1]) then
    local note =
      stored.decode(pane:read_file(home(agent) .. "/app-server-daemon/daemon.pid", 0, 4096))
    launch = (stored.get("number", note, "pid") or 0) >= 1 and pane:launch(note.pid)
    paths = launch and open_in(agent, { note }) or {}
  end
  for _, path in ipairs(paths) do
    local source = stored.list(agent, path, 0, describe)[1]
    if source then source.started = launch and launch.time or nil end
    sources[#sources + 1] = source
  end
  return sources
end

---@param emit bridge.Emit
---@return fun(record: table)
local function reader(emit)
  local stored = require("lib.stored")
  local get, sum, calls, cells, cwd, model = stored.get, stored.sum, {}, {}, nil, nil

  -- A script that yields keeps running as a cell, and can ask for permission in a later turn.
  local function read_output(id, text)
    local call, cell = calls[id] or {}, text:match("^Script running with cell ID (%S+)")
    calls[id] = nil
    if call.tool == "exec" and cell then
      cells[cell] = id
      local running = { id = id, tool = "exec", arguments = call.arguments, cwd = call.cwd }
      running.detached = true
      return emit("call", running)
    end
    emit("result", { id = id, text = text })
    local script = call.tool == "wait" and cells[tostring(call.arguments.cell_id)]
    if script and not cell and starts(text, "Script ") then
      emit("result", { id = script, text = text })
    end
  end

  local function read_item(item, id)
    local name, namespace = get("string", item, "name"), get("string", item, "namespace")
    if item.output ~= nil then -- with a name, it is only a script's notify()
      return name ~= "exec" and read_output(id, stored.text(item.output))
    end
    if starts(namespace, "mcp__") then name = namespace:gsub("_*$", "") .. "__" .. (name or "") end
    local arguments = item.input and { input = item.input } or stored.decode(item.arguments)
    calls[id] = { id = id, tool = name or tostring(item.type), arguments = arguments, cwd = cwd }
    emit("call", calls[id])
  end

  local function read_ending(event)
    local answer, failure =
      get("string", event, "last_agent_message"), get("string", event, "error", "message")
    local limited = get("string", event, "error", "codex_error_info") == "usage_limit_exceeded"
    if not (failure or answer or event.time_to_first_token_ms) then -- older releases store no error
      failure = "the model did not answer"
    end
    local status = limited and "limited" or failure and "error" or "done"
    emit("turn_end", { status = status, text = failure or answer or "" })
  end

  return function(r)
    local item = get("table", r, "payload") or {}
    local event = r.type == "event_msg" and (get("string", item, "item", "type") or item.type)
    if r.type == "turn_context" then
      cwd, model = get("string", item, "cwd"), get("string", item, "model")
    elseif r.type == "response_item" and get("string", item, "call_id") then
      read_item(item, item.call_id)
    elseif r.type == "response_item" and item.role == "assistant" then
      emit("text", { text = stored.text(item.content) })
    elseif event == "UserMessage" or event == "user_message" then
      emit("message", { text = stored.text(item.message or get("table", item, "item", "content")) })
    elseif event == "token_count" and get("table", item, "info") then
      local last, total = item.info.last_token_usage, item.info.total_token_usage
      local usage = {
        input = sum(last, "input_tokens"),
        output = sum(last, "output_tokens"),
        cached = sum(last, "cached_input_tokens"),
        context = sum(last, "total_tokens"),
      }
      local response = tostring(sum(total, "total_tokens"))
      emit("usage", { usage = usage, response = response, model = model })
    elseif event == "turn_aborted" or event == "task_started" then
      emit("turn_end", { status = "interrupted" })
    elseif event == "task_complete" then
      read_ending(item)
    end
  end
end

---@param call bridge.Call
---@return bridge.Tool
local function read_command(call)
  local stored, arguments = require("lib.stored"), call.arguments
  local key = call.tool == "exec_command" and "cmd" or "command"
  local command, workdir =
    stored.get("string", arguments, key) or "", stored.get("string", arguments, "workdir")
  local shell = stored.get("string", arguments, "shell") or "sh"
  if not bridge.re.match(shell, [[\A(/bin/|/usr/bin/)?(ba|z|da)?sh\z]]) then
    return { doubt = "the command is for an unusual shell, " .. shell }
  end
  local patch = command:match("^apply_patch <<'EOF'(\n.*\n)EOF%s*$")
  if patch and not has(patch, "\nEOF\n") then
    local edit = stored.patch(workdir and stored.absolute(workdir, call.cwd) or call.cwd, patch)
    return { paths = edit.paths, cwd = "workdir" }
  elseif command:find("apply_?patch%s*<<") then
    return { doubt = "a patch has other shell code around it" }
  end
  return { command = key, cwd = "workdir" }
end

---On its own models, Codex calls tools from JavaScript.
---@param call bridge.Call
---@return bridge.Tool
local function read_script(call)
  local found, doubt = require("lib.javascript").calls(tostring(call.arguments.input), "tools")
  local calls = {}
  for i, inner in ipairs(found or {}) do
    local first = inner.arguments[1]
    calls[i] =
      { tool = inner.name, arguments = type(first) == "table" and first or { input = first } }
  end
  return { calls = found and calls, doubt = doubt }
end

---@type bridge.Records
local records = {
  current = current,
  loaded = loaded,
  list = function(agent, since)
    return require("lib.stored").list(agent, home(agent) .. "/sessions", since, describe)
  end,
  reader = reader,
  banner = "^%W*>_ OpenAI Codex",
  stores_every_ending = true,
  tools = {
    exec = read_script,
    exec_command = read_command,
    shell_command = read_command,
    shell = {},
    local_shell_call = {},
    apply_patch = { patch = "input" },
    write_stdin = function(call)
      if (call.arguments.chars or "") == "" then return { kind = "tool" } end
      return { doubt = "it types into a running program" }
    end,
    request_user_input = "question",
    wait = "waits",
    wait_agent = "waits",
  },
}

-- The calling session, with a row for each other session that could look the same on screen.
local SESSION = [[select t.name, t.title, t.cwd, o.id other from threads t
  left join threads o on o.id != t.id and o.cwd = t.cwd
    and (o.name = t.name or substr(o.title, 1, 40) = substr(t.title, 1, 40))
  where t.id = ?1]]

---A command knows its session but not its pane. A pane's title names its session.
---@param panes bridge.Pane[]
---@return bridge.Pane?
local function caller(panes)
  local id, home = os.getenv("CODEX_THREAD_ID"), os.getenv("CODEX_HOME")
  if not id then return end
  home = home or os.getenv("HOME") .. "/.codex"
  local rows, busy = panes[1]:query(home .. "/state_5.sqlite", SESSION, id), {}
  local turns = "select thread_id from thread_turns where status = 'inProgress'"
  for _, row in ipairs(panes[1]:query(home .. "/thread_history_1.sqlite", turns)) do
    busy[row.thread_id] = true
  end
  for _, row in ipairs(rows) do
    if row.other and (busy[row.other] or not busy[id]) then return end
  end
  local session, found = rows[1], {}
  for _, pane in ipairs(session and panes or {}) do
    local screen = pane:screen()
    local state = pane:state(screen)
    local shown = screen.title:gsub("^\226.. ", ""):gsub("^%[ . %] Action Required | ", "")
    shown = shown:match("^(.-)%.?%.?%.? | [^|]*$") or ""
    local named = shown ~= "" and (starts(session.name, shown) or starts(session.title, shown))
    local resting = state == "idle" or state == "draft"
    if named and pane.cwd == session.cwd and not (busy[id] and resting) then
      found[#found + 1] = pane
    end
  end
  return #found == 1 and found[1] or nil
end

---@type bridge.Profile
return {
  program = "codex",
  titles = { asking = { "^%[ . %] Action Required" } },
  clue = clue,
  signature = [[\A.*\n[›»](?s:.*)^  .*( · |% context left)]],
  -- Enter abandons a request in flight. Tab queues, and submits at once when Codex is idle.
  submit = {
    queue_key = "Tab",
    always_queue = true,
    rebound = rebound,
    mentions = "none",
    blocked = [[^\S Blocked by hook\n +└ (.*(?:\n    .*)*)]],
  },
  daemon = function(process)
    return screens.program(process) == "codex" and process.argv[2] == "app-server"
  end,
  caller = caller,
  mcp_session_key = "threadId",
  tool_call = "^%s*%S+ Calling [%w_-]+%.([%w_-]+)",
  -- The daemon that panes share would run commands with another pane's $TMUX_PANE.
  flags = { "--no-daemon" },
  records = records,
  setup = {
    skills = "${CODEX_HOME:-~/.codex}/skills",
    config = { "${CODEX_HOME:-~/.codex}/config.toml" },
    servers = "mcp_servers",
    add = { "codex", "mcp", "add", "tmux-bridge", "--" },
    remove = { "codex", "mcp", "remove", "tmux-bridge" },
  },
}
