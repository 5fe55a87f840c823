-- Claude Code.
local screens = require("lib.screens")
local starts, has = screens.starts, screens.has

---@param screen bridge.Screen
---@param box bridge.Box?
---@return bridge.State?, string?
local function clue(screen, box)
  if not box then return end
  if
    starts(box.hint, "describe a task for")
    or screen.title:find("claude agents$")
    or starts(box.hint, "Message @")
  then
    return "unknown", "the input box is not that of the main conversation"
  elseif has(screens.join(screen.lines, box.first - 5, box.first - 1), "  Send or clear your") then
    return "asking", "the note below a dialog"
  elseif box.sign and box.sign.text == "$" and not box.enclosed then -- For a screen reader, the footer is above the box.
    local footer = screens.join(screen.lines, box.first - 3, box.first - 1)
    return has(footer, "·  esc to interrupt") and "working" or nil, "hint in the footer"
  elseif box.sign and box.is_faint(box.sign) then -- With a draft there may be no other sign.
    return "working", "faint prompt sign"
  end
  local status = screen.lines[screens.find(screen.lines, "^%S", box.first - 2, 1, -1) or 0] or ""
  if bridge.re.match(status, [[\A[·✢✳✶✻✽*] .*…]]) and not status:find(" for %d") then
    return "working", "spinner line"
  end
end

---@param agent bridge.RecordsAgent
---@return table<string, string[]>
local function rebound(agent)
  local stored = require("lib.stored")
  local file = stored.folder(agent, "CLAUDE_CONFIG_DIR", "/.claude") .. "/keybindings.json"
  local submit, enter = {}, true
  for _, block in ipairs(stored.settings(agent, file).bindings or {}) do
    for key, action in pairs(block.context == "Chat" and block.bindings or {}) do
      submit[#submit + 1] = action == "chat:submit" and key or nil
      enter = enter and (key:lower() ~= "enter" or action == "chat:submit")
    end
  end
  table.sort(submit)
  return { Enter = not enter and submit or nil }
end

---A paste of four lines or 801 characters reaches the model as quoted material, not as a request.
---One that holds an image's name is handled late and lands out of order, so it is cut at the dot.
---@param header string
---@param text string
---@return string[]
local function pieces(header, text)
  local list, at = {}, 1
  text = header .. text
  while at <= #text do
    local piece = text:sub(at, at + 799)
    if at + 800 <= #text then piece = piece:match("^(.+)[^\128-\191]") or piece end
    piece = piece:match("^[^\n]*\n[^\n]*\n") or piece
    for _, image in ipairs({ ".png", ".jpg", ".jpeg", ".gif", ".webp" }) do
      piece = piece:sub(1, (piece:lower():find(image, 1, true)) or -1)
    end
    list[#list + 1], at = piece, at + #piece
  end
  return list
end

---@param process bridge.Process
---@return boolean
local function matches(process)
  local _, path = screens.program(process)
  return has(path, "/claude/versions/") or has(path, "/claude-code/cli.js")
end

-- The state for each status in its note. With "shell", only a background command runs.
local ACTIVITY = { idle = "idle", shell = "idle", busy = "working", waiting = "asking" }

---@param agent bridge.RecordsAgent
---@return string
local function home(agent)
  return require("lib.stored").folder(agent, "CLAUDE_CONFIG_DIR", "/.claude")
end

---The note, a file that Claude keeps about a running process, and the conversation that it names.
---@param agent bridge.RecordsAgent
---@param pid integer
---@param started number when the process started; an older note is another process's
---@return table, bridge.Source?
local function read_note(agent, pid, started)
  local stored, file = require("lib.stored"), ("%s/sessions/%d.json"):format(home(agent), pid)
  local note, get = stored.decode(agent.pane:read_file(file, 0, 65536)), stored.get
  local id, status = get("string", note, "sessionId"), get("string", note, "status") or "unknown"
  if not id or (get("number", note, "startedAt") or math.huge) / 1000 < started - 60 then
    return {}
  end
  local project = (get("string", note, "cwd") or ""):gsub("%W", "-")
  return note,
    {
      id = id,
      path = ("%s/projects/%s/%s.jsonl"):format(home(agent), project, id),
      started = started,
      note = {
        activity = ACTIVITY[status],
        reason = "its session note says " .. (get("string", note, "waitingFor") or status),
        time = (get("number", note, "statusUpdatedAt") or 0) / 1000,
      },
    }
end

---The background sessions that are running.
---@param agent bridge.RecordsAgent
---@return { note: table, source: bridge.Source }[]
local function jobs(agent)
  local found = {}
  for _, file in ipairs(agent.pane:files(home(agent) .. "/sessions", 0)) do
    local pid = tonumber(file.path:match("/([1-9]%d*)%.json$") or "")
    local launch = pid and read_note(agent, pid, 0).kind == "bg" and agent.pane:launch(pid)
    if pid and launch then
      local note, source = read_note(agent, pid, launch.time)
      found[#found + 1] = source and { note = note, source = source }
    end
  end
  return found
end

---After Left, or with `claude attach`, the pane only displays a background session. That may be
---any of them, and the pane's title has its name.
---@param agent bridge.RecordsAgent
---@return bridge.Source?
local function current(agent)
  local note, own = read_note(agent, agent.process.pid, agent.started)
  for _, process in ipairs(own and {} or agent.pane:processes()) do -- below a launcher
    if not own and process.pid > 0 then
      note, own = read_note(agent, process.pid, agent.started)
    end
  end
  local release = tonumber(tostring(note.version):match("^2%.1%.(%d+)") or "") or math.huge
  if own and not note.parkedJobId and release >= 290 then return own end
  local running, named = jobs(agent), {}
  -- An older release does not note that it has moved its session to the background.
  if not running[1] then return not note.parkedJobId and own or nil end
  local title = agent.pane:screen().title
  for _, job in ipairs(running) do
    local is_named = job.note.name == title or job.note.name == title:match("^[^%w ]+ (.*)")
    named[#named + 1] = job.note.name and is_named and not job.note.unwatched and job.source or nil
  end
  return not named[2] and named[1] or nil
end

---@param _ bridge.RecordsAgent
---@param path string
---@return bridge.Source
local function describe(_, path)
  return {
    id = path:match("([^/]*)%.jsonl$"),
    path = path,
    parent = path:match("([^/]*)/subagents/"),
  }
end

---Texts that Claude stores as the user's, though they ask the model nothing.
local OWN = [[\A<(command-name|bash-input|task-notification|[a-z-]+-std[a-z]+)>]]

---@param emit bridge.Emit
---@param source bridge.Source
---@return fun(record: table)
local function reader(emit, source)
  local stored = require("lib.stored")
  local get, sum, chain, replied = stored.get, stored.sum, nil, false

  local function read_user(r, queued)
    local origin = get("string", queued or r, "origin", "kind") or "human"
    local text = stored.text(queued and queued.prompt or (get("table", r, "message") or {}).content)
    if r.isMeta or r.isCompactSummary or origin ~= "human" or text == "" then return end
    if starts(text, "[Request interrupted") then
      return emit("turn_end", { status = "interrupted" })
    end
    if bridge.re.match(text:sub(1, 40), OWN) then return end
    if not queued then
      -- Esc before the first token takes a message back, and the next one has another parent.
      if chain and not replied and not chain[r.parentUuid or ""] then
        emit("turn_end", { status = "interrupted" })
      end
      chain, replied = {}, false
    end
    emit("message", { text = text })
  end

  local function read_response(r, message)
    local text, id, usage =
      stored.text(message.content), get("string", message, "id"), message.usage
    replied = true
    if r.isApiErrorMessage then
      local status = r.error == "rate_limit" and "limited" or "error"
      return emit("turn_end", { status = status, text = text })
    end
    emit("text", { text = text, response = id }) -- each block has a record of its own
    local input =
      sum(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    local output, cached = sum(usage, "output_tokens"), sum(usage, "cache_read_input_tokens")
    if input and output then
      usage = { input = input, output = output, cached = cached, context = input + output }
      emit("usage", { usage = usage, response = id, model = get("string", message, "model") })
    end
    if message.stop_reason == "end_turn" then
      emit("turn_end", { status = "done", after_rest = 2 })
    end
  end

  local function read(r)
    local message = get("table", r, "message")
    if r.type == "assistant" and message then
      read_response(r, message)
    elseif r.type == "user" then
      read_user(r)
    elseif get("string", r, "attachment", "type") == "queued_command" then
      read_user(r, r.attachment)
    elseif starts(get("string", r, "content"), "UserPromptSubmit operation blocked") then
      local reason, prompt = r.content:match("\n(.-)%s*\nOriginal prompt: (.*)")
      emit("message", { text = prompt or "" })
      emit("turn_end", { status = "error", text = reason, blocked = true })
    elseif r.subtype == "turn_duration" and (replied or not chain) then
      local waits = (get("number", r, "pendingBackgroundAgentCount") or 0) > 0
      emit("turn_end", { status = "done", after_rest = waits and math.huge or nil })
    end
    for _, block in ipairs(get("table", message, "content") or {}) do
      local id, tool = get("string", block, "id"), get("string", block, "name")
      if id and tool then
        local arguments, cwd = get("table", block, "input"), get("string", r, "cwd")
        emit("call", { id = id, tool = tool, arguments = arguments, cwd = cwd })
      elseif get("string", block, "tool_use_id") then
        emit("result", { id = block.tool_use_id, text = stored.text(block.content) })
      end
    end
    if chain then chain[r.uuid] = true end
  end

  -- Older releases may store a quick first answer before the message that it answers.
  local early = {}
  return function(r)
    if not r.uuid or r.isSidechain and not source.parent then return end
    read(r)
    if not chain then
      early[#early + 1] = #early < 8 and r or nil
    elseif early[1] then
      for _, answer in ipairs(early) do
        if tostring(answer.timestamp) > tostring(r.timestamp) then read(answer) end
      end
      early = {}
    end
  end
end

---@type bridge.Records
local records = {
  current = current,
  list = function(agent, since)
    return require("lib.stored").list(agent, home(agent) .. "/projects", since, describe)
  end,
  reader = reader,
  tools = {
    Bash = { command = "command" },
    Monitor = { command = "command" },
    PowerShell = { doubt = "it is a PowerShell command" },
    Write = { path = "file_path" },
    Edit = { path = "file_path" },
    MultiEdit = { path = "file_path" },
    NotebookEdit = { path = "notebook_path" },
    AskUserQuestion = "question",
    ExitPlanMode = "question",
    Agent = "waits",
    Task = "waits",
  },
}

---@type bridge.Profile
return {
  program = "claude",
  matches = matches,
  clue = clue,
  signature = [[\A.*\n❯(\x{a0}|$)(?s:.*)^─{20}]],
  -- A dialog ignores keys while there is text in the input box.
  submit = {
    queue_key = "Enter",
    rebound = rebound,
    pieces = pieces,
    dialog_delay = 0.15,
    takes_back = true,
    blocked = [[(?s)operation blocked by hook:\s+(.*?)\s+Original prompt]],
  },
  records = records,
  setup = {
    skills = "${CLAUDE_CONFIG_DIR:-~/.claude}/skills",
    config = { "${CLAUDE_CONFIG_DIR:-~}/.claude.json" },
    servers = "mcpServers",
    add = { "claude", "mcp", "add", "--scope", "user", "tmux-bridge", "--" },
    remove = { "claude", "mcp", "remove", "--scope", "user", "tmux-bridge" },
  },
}
