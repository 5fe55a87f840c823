-- Made-up panes whose agents store the conversations of ../testdata/stored. See the README there.
local stored = { AGENTS = { "claude", "codex", "gemini", "opencode" } }

local FOLDER = _G.test.folder .. "/../testdata/stored/"
local PATHS = {
  claude = "/.claude/projects/-tmp-demo/session.jsonl",
  codex = "/.codex/sessions/2027/01/02/rollout.jsonl",
  gemini = "/.gemini/tmp/demo/chats/session.jsonl",
  opencode = "/.local/share/opencode/opencode.db",
}

function stored.text_of(file) return bridge.read_text(FOLDER .. file) end

---The lines of a stored file, each with its newline.
function stored.lines_of(file)
  local lines = {}
  for line in stored.text_of(file):gmatch("[^\n]*\n") do
    lines[#lines + 1] = line
  end
  return lines
end

---Adds any text to a file, also half a line. It makes the file and its folder if need be.
function stored.append(path, text)
  local file = io.open(path, "a")
  if not file then return bridge.fs.write(path, text) end
  assert(file:write(text))
  file:close()
end

local real_pane -- It only reads files.

-- Lua cannot write to SQLite. So a test's "database" is a file of JSON rows, and SQLite runs the
-- profile's own statement after this clause, which makes OpenCode's tables from those rows.
local OPENCODE_TABLES = [[
  with rows as materialized (select value as row from json_each('%s')),
  session as (
    select row ->> 'id' as id, row ->> 'parent_id' as parent_id, row ->> 'directory' as directory,
      cast(row ->> 'time_updated' as integer) as time_updated
    from rows where row ->> 'table' = 'session'),
  message as materialized (
    select row ->> 'id' as id, row ->> 'session_id' as session_id, row ->> 'data' as data,
      cast(row ->> 'time_created' as integer) as time_created
    from rows where row ->> 'table' = 'message'),
  part as materialized (
    select row ->> 'id' as id, row ->> 'message_id' as message_id, row ->> 'data' as data
    from rows where row ->> 'table' = 'part')
]]

local function query(_, path, statement, ...)
  local lines = bridge.fs.read(path)
  if not lines then return real_pane:query(path, statement, ...) end
  local rows = "[" .. lines:sub(1, -2):gsub("\n", ","):gsub("'", "''") .. "]"
  local empty_database = os.getenv("HOME") .. "/empty.db"
  stored.append(empty_database, "")
  return real_pane:query(empty_database, OPENCODE_TABLES:format(rows) .. statement, ...)
end

---A pane with real files in a new home folder, whose process and screen are made up. Also returns
---its conversation, which is not stored yet, and the lines of the agent's main stored file.
---
---A test writes to `path`, and may set `resting` (the screen shows no work), `shown` (the screen),
---`started` (when the process did) and `open` (open files by pid). `bytes` counts what was read.
function stored.fake_pane(agent)
  real_pane = real_pane or bridge.window({ command = { "cat" } }).pane
  local home = bridge.fs.stat(os.getenv("HOME")).path .. "/" .. bridge.text.id()
  local process = { pid = 7, argv = { agent } }
  local pane = { cwd = "/tmp/demo", home = home, path = home .. PATHS[agent], bytes = 0 }
  pane.started, pane.open, pane.shown, pane.query = 1000, {}, { lines = {}, title = "" }, query
  function pane.processes() return { process } end
  function pane.launch() return { env = { HOME = home }, time = pane.started } end
  function pane.open_files(_, owner) return pane.open[owner] or {} end
  function pane.screen() return pane.shown end
  function pane.files(_, ...) return real_pane:files(...) end
  function pane.read_file(_, ...)
    local text = real_pane:read_file(...)
    pane.bytes = pane.bytes + #text
    return text
  end
  local conversation = require("internal.agent.records.conversation").of({
    pane = pane,
    name = agent,
    profile = require("agents." .. agent),
    process = process,
  })
  function pane.turn(id, since)
    return conversation:turn(id, since or 1000, function() return pane.resting end)
  end
  if agent == "claude" then
    stored.append(home .. "/.claude/sessions/7.json", '{"sessionId": "session", "status": "idle"}')
  elseif agent == "gemini" then
    stored.append(home .. "/.gemini/tmp/demo/.project_root", "/tmp/demo")
  end
  return pane, conversation, stored.lines_of(agent .. ".jsonl")
end

---Each open call in a few words.
function stored.open_calls(conversation)
  local list = {}
  for i, call in ipairs(conversation:calls()) do
    list[i] = call.kind .. " " .. (call.command or call.path or call.tool)
  end
  table.sort(list)
  return list
end

---Stores a file line by line, and returns the open calls after each change in them.
function stored.open_calls_during(pane, conversation, file)
  local changes, last = {}, ""
  for _, line in ipairs(stored.lines_of(file)) do
    stored.append(pane.path, line)
    local now = table.concat(stored.open_calls(conversation), ", ")
    changes[#changes + 1], last = now ~= last and now or nil, now
  end
  return changes
end

---Replaces the note that Claude Code keeps about one of its processes.
function stored.write_claude_note(pane, pid, fields)
  local path = ("%s/.claude/sessions/%d.json"):format(pane.home, pid)
  fields.cwd, fields.sessionId = "/tmp/demo", fields.sessionId or "session"
  bridge.fs.write(path, bridge.json.encode(fields))
end

return stored
