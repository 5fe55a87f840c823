-- OpenCode's conversations, which are rows in a database.
local stored = require("conversations")
local append, fake_pane, open_calls = stored.append, stored.fake_pane, stored.open_calls

local function rows_of(file)
  local rows = {}
  for i, line in ipairs(stored.lines_of(file)) do
    rows[i] = bridge.json.decode(line)
  end
  return rows
end

local function write_rows(pane, rows)
  local lines = {}
  for i, row in ipairs(rows) do
    lines[i] = bridge.json.encode(row) .. "\n"
  end
  bridge.fs.write(pane.path, table.concat(lines))
end

local function find(rows, is_wanted)
  for _, row in ipairs(rows) do
    if is_wanted(row) then return row end
  end
  error("there is no such row")
end

test("an unfinished response is working, and its call is open", function()
  local pane, conversation = fake_pane("opencode")
  local rows = {}
  for _, row in ipairs(rows_of("opencode.jsonl")) do
    if row.table ~= "message" or row.time_created <= 1798902591339 then rows[#rows + 1] = row end
  end
  local call = find(rows, function(row) return row.data and row.data.callID == "call_7" end)
  call.data.state.status, call.data.state.input.workdir = "running", "sub"
  find(rows, function(row) return row.id == call.message_id end).data.time.completed = nil
  write_rows(pane, rows)
  test.equal(pane.turn("aaa2")(), { status = "working" })
  local calls = conversation:calls()
  test.equal(
    { #calls, calls[1].command, calls[1].cwd },
    { 1, "touch 'a b' && echo id:aaa9", "/tmp/demo/sub" }
  )
end)

test("the database that the process has open is read, and holds a subagent's call", function()
  local pane, conversation = fake_pane("opencode")
  local path = pane.path:gsub("%.db", "-dev%0")
  append(path, stored.text_of("opencode-subagent.jsonl"))
  test.equal(open_calls(conversation), {})
  pane.open[7] = { path .. "-wal", path }
  test.equal(open_calls(conversation), { "command touch sub" })
end)

test("a message is found if its parts come late, or it is queued", function()
  local pane, rows = fake_pane("opencode"), rows_of("opencode-subagent.jsonl")
  local session = find(rows, function(row) return row.table == "session" and not row.parent_id end)
  rows[#rows + 1] = {
    table = "message",
    id = "m",
    session_id = session.id,
    time_created = 1999999999000,
    data = { role = "user" },
  }
  write_rows(pane, rows)
  local turn = pane.turn("ccc1")
  test.equal(turn(), nil)

  rows[#rows + 1] =
    { table = "part", id = "p", message_id = "m", data = { type = "text", text = "ccc1" } }
  write_rows(pane, rows)
  test.equal(turn(), { status = "working" })

  -- The turn before it ends, with an answer that is not this message's.
  for _, row in ipairs(rows) do
    if row.table == "message" and row.data.role == "assistant" then
      row.data.time.completed, row.data.finish = 1, "stop"
    elseif row.table == "part" and row.data.type == "tool" then
      row.data = { type = "text", text = "earlier" }
    end
  end
  write_rows(pane, rows)
  test.equal(turn(), { status = "working" })
end)
