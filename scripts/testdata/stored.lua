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
  for line in io.lines("testdata/stored/" .. file) do
    lines[#lines + 1] = line .. "\n"
  end
  return lines
end

---A pane with real files, whose process and screen are made up, and its conversation.
local function pane_for(agent, home, pid)
  home = home or scratch()
  local process = { pid = pid or 7, argv = { agent } }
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
  if not pid then
    append(home .. "/.claude/sessions/7.json", '{"sessionId": "session", "status": "idle"}')
    append(home .. "/.gemini/tmp/demo/.project_root", "/tmp/demo")
  end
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
