-- OpenCode.
local screens = require("lib.screens")
local has = screens.has

---@param screen bridge.Screen
---@param box bridge.Box?
---@return bridge.State?, string?
local function clue(screen, box)
  if not box then return end
  local footer = screens.join(screen.lines, box.last + 1, screen.height)
  if has(footer, "⬝") or has(footer, "■") or has(footer, "[⋯]") then
    return "working", "progress bar in the footer"
  elseif has(footer, "exit shell mode") then
    return "draft", "shell mode"
  elseif not footer:find("%w") then
    return "unknown", "the footer is not drawn yet"
  end
end

---@param agent bridge.RecordsAgent
---@return table<string, string[]>
local function rebound(agent)
  local stored, submit = require("lib.stored"), nil
  local folder = stored.folder(agent, "XDG_CONFIG_HOME", "/.config") .. "/opencode/"
  for _, file in ipairs({ "tui.json", "tui.jsonc" }) do
    submit = (stored.settings(agent, folder .. file).keybinds or {}).input_submit or submit
  end
  return { Enter = type(submit) == "string" and bridge.re.split(submit, ", *") or submit }
end

-- Each query goes by index, whatever the size of a conversation.
local SESSIONS = [[
  select id, parent_id as parent, directory as cwd, (
    select data ->> '$.time.completed' is null from message
    where session_id = s.id and data ->> 'role' = 'assistant' order by time_created desc limit 1
  ) as running from session s where time_updated >= cast(?1 as real) * 1000]]
local EARLIER = [[
  select cast(time_created as text) as time from message
  where session_id = ?1 and time_created < cast(?2 as real) * 1000 and data ->> 'role' = 'assistant'
  order by time_created desc limit 1 offset 2]]
local MESSAGES = [[
  select id, cast(time_created as text) as time, data, (
    select json_group_array(json_set(data, '$.id', id) order by id) from part
    where message_id = m.id and json_type(data) = 'object'
  ) as part_list from message m
  where session_id = ?1 and (time_created, id) > (?2, ?3) order by time_created, id]]

---Each release channel has a database of its own, which the process keeps open.
---@param agent bridge.RecordsAgent
---@return string
local function database(agent)
  local stored, cache = require("lib.stored"), agent.cache
  local folder = stored.folder(agent, "XDG_DATA_HOME", "/.local/share") .. "/opencode"
  if (agent.env.OPENCODE_DB or "") ~= "" then
    return stored.absolute(agent.env.OPENCODE_DB, folder)
  end
  for _, process in ipairs(cache.database and {} or agent.pane:processes()) do
    for _, path in ipairs(process.pid > 0 and agent.pane:open_files(process.pid) or {}) do
      cache.database = cache.database or path:match("^.*/opencode/opencode[^/]*%.db$")
    end
  end
  return cache.database or folder .. "/opencode.db"
end

---@param agent bridge.RecordsAgent
---@param since number
---@return bridge.Source[]
local function list(agent, since)
  local path = database(agent)
  local sources = agent.pane:query(path, SESSIONS, tostring(since))
  for _, source in ipairs(sources) do
    source.path, source.running = path, source.running == 1
  end
  return sources
end

---Messages with their parts. A response changes in place, so it is given again until it is
---complete, and so are the messages that are queued behind it.
---@param agent bridge.RecordsAgent
---@param source bridge.Source
---@param since number?
---@return fun(): table[]
local function rows(agent, source, since)
  local stored, pane, path = require("lib.stored"), agent.pane, assert(source.path)
  local last = pane:query(path, EARLIER, source.id, tostring(since or 1e12))[1] or { time = "0" }
  return function()
    local messages, running = pane:query(path, MESSAGES, source.id, last.time, last.id or ""), nil
    for i, message in ipairs(messages) do
      message.info, message.parts = stored.decode(message.data), stored.decode(message.part_list)
      -- An unfinished response with another after it was killed.
      if message.info.role == "assistant" then
        running = not stored.get("number", message.info, "time", "completed") and i or nil
      end
    end
    for i, message in ipairs(messages) do
      message.pending = running and i >= running
      -- The parts of a user's message are stored after it.
      if message.info.role == "assistant" and not message.pending then last = message end
    end
    return messages
  end
end

local REFUSED = "rejected permission to use this specific tool call."

---How a response that is over ends the turn, if it does.
---@param message table
---@return bridge.RecordEvent?
local function ending_of(message)
  local get, info = require("lib.stored").get, message.info
  local failure = get("string", info, "error", "name")
  if failure == "MessageAbortedError" or not get("number", info, "time", "completed") then
    return { status = "interrupted" }
  elseif failure then
    local status = get("number", info, "error", "data", "statusCode") == 429 and "limited"
      or "error"
    return { status = status, text = get("string", info, "error", "data", "message") or failure }
  end
  local goes_on = info.summary
    or (info.finish or "unknown") == "unknown"
    or info.finish == "tool-calls"
  for _, part in ipairs(message.parts) do
    if has(get("string", part, "state", "error"), REFUSED) then
      return { status = "interrupted" }
    end
    goes_on = goes_on or part.type == "tool"
  end
  return not goes_on and { status = "done" } or nil
end

---@param emit bridge.Emit
---@return fun(record: table)
local function reader(emit)
  local stored = require("lib.stored")
  local get, sum, emitted = stored.get, stored.sum, {}

  local function once(type, id, event)
    if not emitted[type .. id] then emit(type, event) end
    emitted[type .. id] = true
  end

  local function read_call(part, time)
    local id, state = part.id, get("table", part, "state") or {}
    if (get("string", state, "status") or "pending") == "pending" then return end -- arguments are arriving
    local arguments, began = get("table", state, "input"), (sum(state.time, "start") or time) / 1000
    once("call", id, { id = id, tool = tostring(part.tool), arguments = arguments, time = began })
    if state.status == "running" then return end
    local text, ended = stored.text(state.output or state.error), sum(state.time, "end") or time
    once("result", id, { id = id, text = text, time = ended / 1000 })
  end

  return function(message)
    local info, said = message.info, {}
    local time = get("number", info, "time", "completed") or tonumber(message.time) or 0
    for _, part in ipairs(message.parts) do
      local text = part.type == "text" and not part.synthetic and stored.text(part.text)
      if part.type == "tool" then
        read_call(part, time)
      elseif text and info.role == "user" then
        said[#said + 1] = text
      elseif text and (not message.pending or get("number", part, "time", "end")) then
        once("text", part.id, { text = text, response = message.id, time = time / 1000 })
      end
    end
    if said[1] then
      local type = message.pending and "queued" or "message"
      once(type, message.id, { text = table.concat(said, "\n\n"), time = time / 1000 })
    end
    if message.pending or info.role ~= "assistant" then return end
    local tokens, cache = info.tokens, get("table", info, "tokens", "cache")
    local usage = {
      input = sum(tokens, "input") and tokens.input + (sum(cache, "read", "write") or 0),
      output = sum(tokens, "output", "reasoning"),
      cached = sum(cache, "read"),
      context = sum(tokens, "total"),
    }
    emit("usage", { usage = usage, model = get("string", info, "modelID"), time = time / 1000 })
    local ending = ending_of(message)
    if not ending then return end
    ending.time = time / 1000
    emit("turn_end", ending)
  end
end

---@type bridge.Records
local records = {
  list = list,
  rows = rows,
  reader = reader,
  tools = {
    bash = { command = "command", cwd = "workdir" },
    write = { path = "filePath" },
    edit = { path = "filePath" },
    apply_patch = { patch = "patchText" },
    question = "question",
    plan_exit = "question",
    task = "waits",
  },
}

---@type bridge.Profile
return {
  program = "opencode",
  placeholders = { '^Ask anything%W+"' },
  frameless = { "^ %u%u+  " }, -- With --mini, the footer starts with the mode, such as BUILD.
  clue = clue,
  signature = [[\A *┃.*\n *┃(?s:.*)(^ *╹|ctrl\+p commands)]],
  -- It has no key to queue with, since a dialog would take Enter.
  submit = { rebound = rebound, mentions = "none" },
  records = records,
  setup = {
    skills = "${XDG_CONFIG_HOME:-~/.config}/opencode/skills",
    config = {
      "${XDG_CONFIG_HOME:-~/.config}/opencode/opencode.json",
      "${XDG_CONFIG_HOME:-~/.config}/opencode/opencode.jsonc",
    },
    servers = "mcp",
    add = { "opencode", "mcp", "add", "tmux-bridge", "--" },
  },
}
