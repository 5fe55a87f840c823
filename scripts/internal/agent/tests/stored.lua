-- The conversations of stored/, written bit by bit under a scratch HOME. See README.md.
local real = bridge.pane("%0")
local SINCE = os.time() - 3600
local PATHS = {
  claude = "/.claude/projects/-tmp-demo/session.jsonl",
  codex = "/.codex/sessions/2027/01/02/rollout.jsonl",
  gemini = "/.gemini/tmp/demo/chats/session.jsonl",
  opencode = "/.local/share/opencode/opencode.db",
}

local function lines_of(file)
  local lines = {}
  for line in io.lines("internal/agent/testdata/stored/" .. file) do
    lines[#lines + 1] = line .. "\n"
  end
  return lines
end

---A pane with real files, whose process and screen are made up, and its conversation.
local function pane_for(agent)
  local home = scratch()
  local process = { pid = 7, argv = { agent } }
  local pane = { cwd = "/tmp/demo", home = home, path = home .. PATHS[agent], bytes = 0 }
  pane.started, pane.open, pane.shown = 1000, {}, { lines = {}, title = "" }
  function pane.processes() return { process } end
  function pane.launch() return { env = { HOME = home }, time = pane.started } end
  function pane.open_files(_, owner) return pane.open[owner] or {} end
  function pane.screen() return pane.shown end
  function pane.files(_, ...) return real:files(...) end
  function pane.query(_, ...) return real:query(...) end
  function pane.read_file(_, ...)
    local text = real:read_file(...)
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
  append(home .. "/.claude/sessions/7.json", '{"sessionId": "session", "status": "idle"}')
  append(home .. "/.gemini/tmp/demo/.project_root", "/tmp/demo")
  return pane, conversation, lines_of(agent .. (agent == "opencode" and ".sql" or ".jsonl"))
end

local function done(text) return { status = "done", text = text } end
local function outcomes(agent)
  local joins, absorbs = agent ~= "codex", agent == "claude" or agent == "opencode"
  return {
    aaa1 = done("first **answer**\n\n  two"),
    aaa2 = done(agent == "gemini" and "ACK 5" or "ACK 8"),
    aaa3 = { status = "interrupted" },
    aaa4 = { status = "interrupted" },
    aaa5 = { status = "error" },
    aaa6 = done("ACK " .. ({ claude = 15, codex = 12, gemini = 9, opencode = 12 })[agent]),
    aaa7 = done(joins and "eight" or "seven"),
    aaa8 = done("eight"),
    bbb1 = done(absorbs and "absorbed" or agent == "codex" and "ACK 16" or "ACK 12"),
    bbb2 = done("absorbed"),
    bbb3 = { status = "interrupted" },
    bbb4 = done("last"),
  }
end

local function check(turn, want, what)
  if want.status == "error" then assert(turn.text:find("mock failure"), what) end
  same(want.status == "error" and { status = turn.status } or turn, want, what)
end

for agent in pairs(PATHS) do
  case(agent .. ": each message gets its own turn's outcome", function()
    local pane, conversation, lines = pane_for(agent)
    same(pane.turn("aaa1")(), nil, "before any file")
    append(pane.path, table.concat(lines))
    pane.resting = true
    for id, want in pairs(outcomes(agent)) do
      check(pane.turn(id)(), want, id)
    end
    same(pane.turn("ccc1")(), nil, "an id that was never sent")
    same(conversation:calls(), {})
  end)
end

for _, agent in ipairs({ "claude", "codex", "gemini" }) do
  case(agent .. ": torn lines, read as they are written", function()
    local pane, conversation, lines = pane_for(agent)
    local text, want, follow, calls = table.concat(lines), outcomes(agent), {}, {}
    for id in pairs(want) do
      follow[id] = pane.turn(id)
    end
    math.randomseed(1)
    local at = 1
    while at <= #text do
      local size = math.random(200)
      append(pane.path, text:sub(at, at + size - 1))
      at = at + size
      for id, turn in pairs(follow) do
        local now = turn()
        if now and now.status ~= "working" then check(now, want[id], id) end
      end
    end
    pane.resting = true
    for id, turn in pairs(follow) do
      check(turn(), want[id], id)
    end

    pane, conversation = pane_for(agent)
    for _, line in ipairs(lines) do
      append(pane.path, line)
      local open = conversation:calls()
      assert(#open <= 1)
      local call = open[1] and open[1].cwd .. " " .. (open[1].command or open[1].path)
      calls[#calls + 1] = call ~= calls[#calls] and call or nil
    end
    same(calls, {
      "/tmp/demo touch 'a b' && echo id:aaa9",
      "/tmp/demo /tmp/demo/sub/dir/new.txt",
      "/tmp/demo sleep 4; touch z",
    })
  end)

  case(
    agent .. ": an id in tool output, or quoted in a later message, is not the message",
    function()
      local pane, conversation, lines = pane_for(agent)
      local sender = {}
      for _, line in ipairs(lines) do -- only the tool's call and output keep aaa9
        sender[#sender + 1] = line:gsub("(mock:run touch 'a b' && echo id:)aaa9", "%1")
      end
      append(pane.path, table.concat(sender))
      assert(table.concat(sender):find("aaa9"))
      same(pane.turn("aaa9")(), nil)
      for _, name in ipairs({ "a", "z" }) do
        append(
          pane.path:gsub("%.jsonl", name .. "%0"),
          (table.concat(lines):gsub("bbb2", "aaa1"):gsub("id:aaa1%] mock:say first", ""))
        )
      end
      same(pane.turn("aaa1")(), outcomes(agent).aaa1)
    end
  )

  case(agent .. ": damaged records raise nothing", function()
    local pane, conversation, lines = pane_for(agent)
    local junk = { 7, true, "x", {}, { 1 }, { { type = 1, text = {} } } }
    local function damage(value)
      for key, item in pairs(value) do
        if math.random(12) == 1 then
          value[key] = junk[math.random(#junk)]
        elseif type(item) == "table" then
          damage(item)
        end
      end
      return value
    end
    for seed = 1, 12 do
      math.randomseed(seed)
      pane, conversation = pane_for(agent)
      local damaged = { lines[1] .. "\0\255\n7\n[1]\nnull\n" }
      for i, line in ipairs(lines) do
        damaged[i + 1] = bridge.json.encode(damage(bridge.json.decode(line))) .. "\n"
      end
      append(pane.path, table.concat(damaged))
      conversation:calls()
      conversation:current()
      for id in pairs(outcomes(agent)) do
        local turn = pane.turn(id)()
        assert(not turn or turn.status ~= "done" or type(turn.text) == "string", id)
      end
    end
  end)

  case(agent .. ": a long past is not read", function()
    local pane, conversation, lines = pane_for(agent)
    local text = table.concat(lines)
    local past = text:gsub("aaa1", "old1"):gsub('"timestamp":"%d+', '"timestamp":"2001')
    local now =
      text:gsub('"timestamp":"[^T]*T%d+', os.date('!"timestamp":"%Y-%m-%dT%H', SINCE + 7200))
    append(pane.path, past:rep(400) .. now .. '{"filler":"' .. ("x"):rep(600000) .. '"}\n')
    same(pane.turn("aaa1", SINCE)(), outcomes(agent).aaa1)
    assert(pane.bytes < 2.5e6, pane.bytes)
  end)
end

case("claude: a turn that waits for a subagent ends with the last answer", function()
  local pane = pane_for("claude")
  local turn, seen = pane.turn("mock:call Agent"), {}
  for _, line in ipairs(lines_of("claude-subagent.jsonl")) do
    append(pane.path, line)
    seen[#seen + 1] = turn().text
  end
  same(seen, { "ACK 15" })
end)

case("gemini: text is no answer while the screen shows work", function()
  local pane, conversation, lines = pane_for("gemini")
  append(pane.path, table.concat(lines))
  local turn = pane.turn("bbb4")
  same(turn(), { status = "working" })
  pane.resting = true
  same(turn(), done("last"))
end)

case("opencode: an unfinished step is working, and its call is pending", function()
  local pane, conversation, lines = pane_for("opencode")
  append(pane.path, table.concat(lines) .. [[
    delete from message where time_created > 1798902591339;
    update part set data = json_set(data, '$.state.status', 'running', '$.state.input.workdir', 'sub')
      where data ->> 'callID' = 'call_7';
    update message set data = json_remove(data, '$.time.completed')
      where id = (select message_id from part where data ->> 'callID' = 'call_7')]])
  same(pane.turn("aaa2")(), { status = "working" })
  local calls = conversation:calls()
  same(
    { #calls, calls[1].command, calls[1].cwd },
    { 1, "touch 'a b' && echo id:aaa9", "/tmp/demo/sub" }
  )
end)

case("a patch names every file that it changes", function()
  local patch = "*** Begin Patch\n*** Update File: a\n*** Move to: ../b\n*** Delete File: /c \n"
  local want = { kind = "edit", cwd = "/p", paths = { "/p/a", "/p/../b", "/c" } }
  same(require("lib.stored").patch("/p", patch), want)
end)

local function text_of(file) return table.concat(lines_of(file)) end

---Each open call in a few words.
local function asked(conversation)
  local list = {}
  for i, call in ipairs(conversation:calls()) do
    list[i] = call.kind .. " " .. (call.command or call.path or call.tool)
  end
  table.sort(list)
  return list
end

---Stores a file line by line, and returns what `asked` gave after each change.
local function asked_during(pane, conversation, file)
  local changes, last = {}, ""
  for _, line in ipairs(lines_of(file)) do
    append(pane.path, line)
    local now = table.concat(asked(conversation), ", ")
    changes[#changes + 1], last = now ~= last and now or nil, now
  end
  return changes
end

local function note(pane, pid, fields)
  local path = ("%s/.claude/sessions/%d.json"):format(pane.home, pid)
  fields.cwd, fields.sessionId = "/tmp/demo", fields.sessionId or "session"
  os.remove(path)
  append(path, bridge.json.encode(fields))
end

---A Codex record of this moment.
local function codex_record(type, payload)
  local record = { timestamp = os.date("!%Y-%m-%dT%H:%M:%SZ"), type = type, payload = payload }
  return bridge.json.encode(record) .. "\n"
end

local function script(id, source)
  return codex_record("response_item", { call_id = id, name = "exec", input = source })
end

local function events_of(conversation)
  local events, source = {}, conversation.records.list(conversation:agent(), 0)[1]
  local stream = require("internal.agent.records.stream")
  stream
    .open(conversation, source, { since = 0 }, function(event) events[#events + 1] = event end)
    :update()
  return events
end

for agent in pairs(PATHS) do
  case(agent .. ": the stream starts and ends each turn once, and answers each call", function()
    local pane, conversation, lines = pane_for(agent)
    append(pane.path, table.concat(lines))
    local open, calls, statuses = false, {}, {}
    for _, event in ipairs(events_of(conversation)) do
      assert(event.time > 1798901000 and event.time < 1798903000, event.time)
      if event.type == "turn_start" or event.type == "turn_end" then
        same(open, event.type == "turn_end", event.type)
        open, statuses[#statuses + 1] = not open, event.status
      end
      assert(event.type ~= "turn_start" or event.text:find("^%[id:"))
      if event.type == "call" or event.type == "result" then calls[#calls + 1] = event.type end
    end
    same(
      { unpack(statuses, 1, 6) },
      { "done", "done", "interrupted", "interrupted", "error", "done" }
    )
    same(calls, { "call", "result", "call", "result", "call", "result" })
  end)
end

for agent, file in pairs({
  claude = "claude-plan.jsonl",
  codex = "codex-scripts.jsonl",
  gemini = "gemini-0.47.0.jsonl",
  opencode = "opencode-subagent.sql",
}) do
  case(agent .. ": a turn's usage counts each response once", function()
    local pane, conversation = pane_for(agent)
    append(pane.path, text_of(file))
    local usages = {}
    for _, event in ipairs(events_of(conversation)) do
      usages[#usages + 1] = event.type == "turn_end" and event.usage or nil
    end
    -- The mock reports 10 and 5 tokens a response. A turn with a call has two.
    local responses = agent == "opencode" and 1 or 2
    local want = { input = 10 * responses, output = 5 * responses, cached = 0, context = 15 }
    same(usages[agent == "gemini" and 2 or 1], want)
  end)
end

for file, want in pairs({
  ["claude-2.1.201.jsonl"] = { aaa1 = "done first answer" },
  ["claude-plan.jsonl"] = { aaa1 = "done ACK 3", aaa3 = "working " },
  ["codex-0.142.5.jsonl"] = {
    aaa1 = "done first answer",
    aaa3 = "interrupted ",
    aaa5 = "error the model did not answer",
  },
  ["codex-scripts.jsonl"] = { aaa4 = "done ACK 9", aaa5 = "limited You’ve hit your usage limit" },
  ["gemini-0.47.0.jsonl"] = { aaa2 = "done ACK 3", aaa4 = "interrupted " },
  ["gemini-resumed.jsonl"] = { aaa2 = "done ACK 6", aaa3 = "done ACK 10" },
}) do
  case(file .. ": outcomes", function()
    local pane = pane_for(file:match("^%a+"))
    append(pane.path, text_of(file))
    pane.resting = true
    for id, outcome in pairs(want) do
      local turn = pane.turn(id)()
      same((turn.status .. " " .. (turn.text or "")):sub(1, #outcome), outcome, id)
    end
  end)
end

case(
  "a turn with no stored ending is interrupted after a rest, unless it is known to run",
  function()
    local silent, busy, stepping = pane_for("claude"), pane_for("claude"), pane_for("opencode")
    append(silent.path, lines_of("claude.jsonl")[1])
    append(busy.path, lines_of("claude.jsonl")[1])
    note(busy, 7, { status = "busy" })
    append(stepping.path, text_of("opencode-subagent.sql"))
    silent.resting, busy.resting, stepping.resting = true, true, true
    local turns = { silent.turn("aaa1"), busy.turn("aaa1"), stepping.turn("aaa2") }
    local function statuses() return { turns[1]().status, turns[2]().status, turns[3]().status } end
    same(statuses(), { "working", "working", "working" })
    bridge.sleep(2.05)
    same(statuses(), { "interrupted", "working", "working" })
  end
)

case("a file that is cut and written again is read again", function()
  local pane, conversation, lines = pane_for("claude")
  append(pane.path, table.concat(lines, "", 1, 6))
  local turn = pane.turn("aaa2")
  same({ turn().status, #asked(conversation) }, { "working", 1 })
  os.remove(pane.path)
  append(pane.path, table.concat(lines, "", 1, 4) .. table.concat(lines, "", 11, 13))
  append(pane.path, ("{}\n"):rep(2000))
  same(
    { turn().status, asked(conversation) },
    { "interrupted", { "edit /tmp/demo/sub/dir/new.txt" } }
  )
end)

case("calls from before the process started are not open", function()
  local pane, conversation, lines = pane_for("claude")
  pane.started = 1798903000
  append(pane.path, table.concat(lines, "", 1, 6))
  same(asked(conversation), {})
end)

case("claude: its note names the conversation and the activity", function()
  local pane, conversation, lines = pane_for("claude")
  append(pane.path, table.concat(lines, "", 1, 6))
  append(pane.path:gsub("session%.", "neighbour."), table.concat(lines, "", 11, 13))
  same(conversation:current(), { id = "session", path = pane.path })
  same(asked(conversation), { "command touch 'a b' && echo id:aaa9" })
  for status, want in pairs({
    idle = "idle",
    shell = "idle",
    waiting = "asking",
    busy = "working",
    new = false,
  }) do
    note(pane, 7, { status = status, statusUpdatedAt = 1798902362000 })
    same(conversation:activity() or false, want, status)
  end
  note(pane, 7, { status = "idle", sessionId = "cleared" })
  same({ conversation:current(), asked(conversation) }, { { id = "cleared" }, {} })
  note(pane, 7, { status = "idle", startedAt = 1 })
  same(
    { conversation:activity() or false, #asked(conversation) },
    { false, 2 },
    "another process's note"
  )
end)

case("claude: a background subagent is no work, and its calls are the pane's", function()
  local pane, conversation = pane_for("claude")
  local changes = asked_during(pane, conversation, "claude-plan.jsonl")
  same(changes, { "question ExitPlanMode", "", "command touch xx", "", "tool Agent", "" })
  note(pane, 7, { status = "busy", statusUpdatedAt = 1798902000000 })
  same(conversation:activity(), nil)
  append(pane.path:gsub("%.jsonl", "/subagents/agent-1%0"), text_of("claude-child.jsonl"))
  same(asked(conversation), { "command touch sub" })
end)

for release, own in pairs({ ["2.1.358"] = { parkedJobId = "job" }, ["2.1.201"] = {} }) do
  case("claude " .. release .. ": after Left, the title names the background session", function()
    local pane, conversation, lines = pane_for("claude")
    own.status, own.version = "idle", release
    note(pane, 7, own)
    note(pane, 8, { kind = "bg", sessionId = "job", name = "demo-task", status = "waiting" })
    note(pane, 9, { kind = "bg", sessionId = "other", name = "task", status = "idle" })
    append(pane.path:gsub("session%.", "job."), table.concat(lines, "", 1, 6))
    append(pane.path:gsub("session%.", "other."), table.concat(lines, "", 11, 13))
    pane.shown.title = "claude agents"
    same({ conversation:activity() or false, #asked(conversation) }, { false, 2 })
    pane.shown.title = "✳ demo-task"
    same(
      { conversation:activity(), conversation:current().id, #asked(conversation) },
      { "asking", "job", 1 }
    )
  end)
end

case("codex: a script that yields stays open until it is seen to end", function()
  local pane, conversation = pane_for("codex")
  local changes = asked_during(pane, conversation, "codex-scripts.jsonl")
  same(changes, { "tool spawn_agent", "", "command touch later", "" })
  pane, conversation = pane_for("codex")
  append(
    pane.path,
    (text_of("codex-scripts.jsonl"):gsub("Script completed", "Script running with cell ID 1"))
  )
  same(asked(conversation), { "command touch later" })
end)

for source, want in pairs({
  ['await Promise.all([tools.exec_command({cmd: "a"}), tools.mcp__x__y({z: 1})])'] = {
    "command a",
    "tool mcp__x__y",
  },
  ['tools.apply_patch("*** Add File: a\\n+x")'] = { "edit /tmp/demo/a" },
  ['tools.apply_patch("nothing")'] = { "other apply_patch" },
  ['tools.exec_command({cmd: load("x")})'] = { "other exec" },
  ['tools.exec_command({cmd: "a", shell: "python3"})'] = { "other exec_command" },
  ['tools.exec_command({cmd: "a", workdir: 1})'] = { "other exec_command" },
  ['tools.exec_command({cmd: "cd b; apply_patch <<EOF\\nEOF"})'] = { "other exec_command" },
  ['tools.write_stdin({session_id: 1, chars: "rm x\\n"})'] = { "other write_stdin" },
  ["tools.write_stdin({session_id: 1})"] = { "tool write_stdin" },
  ['text("no call")'] = {},
}) do
  case("codex: " .. source, function()
    local pane, conversation, lines = pane_for("codex")
    local notify =
      codex_record("response_item", { call_id = "1", name = "exec", output = "Script completed" })
    append(pane.path, lines[1] .. script("1", source) .. notify)
    same(asked(conversation), want)
    for _, call in ipairs(conversation:calls()) do
      same(call.doubt ~= nil, call.kind == "other", "doubt")
    end
  end)
end

case("codex: open files name the conversation, or narrow the candidates", function()
  local pane, conversation = pane_for("codex")
  local head = lines_of("codex-scripts.jsonl")[1]
  local id = bridge.json.decode(head).payload.id
  local function rollout(name, text)
    local path = pane.path:gsub("%.jsonl", "-" .. name .. "%0")
    append(path, text)
    return path
  end
  local function run(command) return script("1", 'tools.exec_command({cmd: "' .. command .. '"})') end
  local own =
    rollout(id, head .. codex_record("event_msg", { type = "user_message", message = "go" }))
  local other = rollout("b", head:gsub(id:gsub("%p", "%%%0"), "b") .. run("other"))
  pane.open[7] = { own, pane.home .. "/.codex/thread-writer-locks/" .. id .. ".lock" }
  same(conversation:current(), { id = id, path = own })
  same({ conversation:activity(), asked(conversation) }, { "working", {} })
  append(own, run("own"))
  same(conversation:activity(), nil, "a dialog may be open")
  local child = rollout("c", text_of("codex-child.jsonl") .. run("child"))
  same(asked(conversation), { "command child", "command own" })

  pane.open[7][3] = pane.home .. "/.codex/thread-writer-locks/d.lock"
  same(conversation:current(), nil, "after /new")
  pane.open = { [8] = { other, child } }
  same(asked(conversation), { "command child", "command other", "command own" })
  append(pane.home .. "/.codex/app-server-daemon/daemon.pid", '{"pid": 8}')
  same(asked(conversation), { "command child", "command other" })
end)

case("codex: a turn that was killed is no work", function()
  for _, times in ipairs({ { started = 5, said = 10 }, { started = 100, said = 60 } }) do
    local pane, conversation, lines = pane_for("codex")
    local path = pane.path:gsub("%.jsonl", "-a%0")
    local said = codex_record("event_msg", { type = "user_message", message = "go" })
    append(
      path,
      lines[1] .. said:gsub("%d+%-[%dT:-]+", os.date("!%Y-%m-%dT%H:%M:%S", os.time() - times.said))
    )
    pane.started, pane.open[7] = os.time() - times.started, { path, "/thread-writer-locks/a.lock" }
    same(select(2, conversation:activity()), "the last turn has no recent record")
  end
end)

case("codex: text above its banner is an earlier conversation's", function()
  local pane, conversation = pane_for("codex")
  append(pane.path, text_of("codex-0.142.5.jsonl"))
  pane.shown.lines = { "│ >_ OpenAI Codex (v0.142.5) │", "› [id:aaa5] mock:error 400" }
  same(conversation:current().path, pane.path)
  pane.shown.lines[3] = pane.shown.lines[1]
  same(conversation:current(), nil)
end)

case("gemini: the screen names a conversation, and rules out only other folders", function()
  local pane, conversation = pane_for("gemini")
  local function chat(project, id, said, command)
    local folder = pane.home .. "/.gemini/tmp/" .. project
    os.remove(folder .. "/.project_root")
    append(folder .. "/.project_root", "/tmp/" .. project)
    local call = { id = "1", name = "run_shell_command", args = { command = command } }
    for _, record in ipairs({
      { sessionId = id },
      { id = "1", type = "user", content = "The same opening words for all." },
      { id = "2", type = "user", content = said },
      { id = "3", type = "gemini", toolCalls = { call } },
    }) do
      append(folder .. "/chats/" .. id .. ".jsonl", bridge.json.encode(record) .. "\n")
    end
  end
  chat("demo", "a", "Rename the **parser's** `tokens`", "a")
  chat("demo", "b", "Traduis la préface en français", "b")
  chat("elsewhere", "c", "Measure the start-up time", "c")
  for screen, want in pairs({
    ["> The same opening words for all."] = { false, 3 },
    ["│ Rename the par │\n│ ser's tokens │"] = { "a", 2 },
    ["> Traduis la préface en français"] = { "b", 2 },
    ["> Measure the start-up time"] = { "c", 3 },
    ["Rename the parser's tokens\nMeasure the start-up time"] = { false, 3 },
  }) do
    pane.shown.lines = { screen }
    same({ (conversation:current() or {}).id or false, #asked(conversation) }, want, screen)
  end
end)

case("gemini: under the sandbox, a subagent's call stands for the one that waits for it", function()
  local pane, conversation = pane_for("gemini")
  local chats = pane.home .. "/.cache/.gemini/tmp/demo/chats/"
  local parent = text_of("gemini-resumed.jsonl"):match('^.-"status":"scheduled".-\n')
  append(chats .. "session.jsonl", parent)
  same(asked(conversation), { "tool invoke_agent" })
  local child = text_of("gemini-child.jsonl"):match('^.-"status":"scheduled".-\n')
  append(chats .. parent:match('"sessionId":"(.-)"') .. "/child.jsonl", child)
  same(asked(conversation), { "command touch sub" })
end)

case("opencode: the open database is its channel's, and holds a subagent's call", function()
  local pane, conversation = pane_for("opencode")
  local path = pane.path:gsub("%.db", "-dev%0")
  append(path, text_of("opencode-subagent.sql"))
  same(asked(conversation), {})
  pane.open[7] = { path .. "-wal", path }
  same(asked(conversation), { "command touch sub" })
end)

case("opencode: a message is found if its parts come late, or it is queued", function()
  local pane = pane_for("opencode")
  append(
    pane.path,
    text_of("opencode-subagent.sql")
      .. [[
    insert into message select 'm', id, 1999999999000, '{"role":"user"}' from session where parent_id is null]]
  )
  local turn = pane.turn("ccc1")
  same(turn(), nil)
  append(pane.path, [[insert into part values ('p', 'm', '{"type":"text","text":"ccc1"}')]])
  same(turn(), { status = "working" })
  append(
    pane.path,
    [[update message set data = json_set(data, '$.time.completed', 1, '$.finish', 'stop')
    where data ->> 'role' = 'assistant';
    update part set data = '{"type":"text","text":"earlier"}' where data ->> 'type' = 'tool']]
  )
  same(turn(), { status = "working" }, "the earlier message's answer")
end)
