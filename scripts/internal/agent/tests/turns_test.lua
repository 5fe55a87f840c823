-- Following the turn of one message through each agent's stored conversation.
local stored = require("conversations")
local append, fake_pane = stored.append, stored.fake_pane
local lines_of, text_of = stored.lines_of, stored.text_of
local open_calls, write_claude_note = stored.open_calls, stored.write_claude_note

local SINCE = os.time() - 3600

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

local function check(turn, want, id)
  if want.status == "error" then assert(turn.text:find("mock failure"), id) end
  test.equal({ id, want.status == "error" and { status = turn.status } or turn }, { id, want })
end

for _, agent in ipairs(stored.AGENTS) do
  test(agent .. ": each message gets its own turn's outcome", function()
    local pane, conversation, lines = fake_pane(agent)
    test.equal(pane.turn("aaa1")(), nil) -- before any file
    append(pane.path, table.concat(lines))
    pane.resting = true
    for id, want in pairs(outcomes(agent)) do
      check(pane.turn(id)(), want, id)
    end
    test.equal(pane.turn("ccc1")(), nil) -- an id that was never sent
    test.equal(conversation:calls(), {})
  end)
end

for _, agent in ipairs({ "claude", "codex", "gemini" }) do
  test(
    agent .. ": half-written lines change no outcome, and each call is seen while it is open",
    function()
      local pane, conversation, lines = fake_pane(agent)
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

      pane, conversation = fake_pane(agent)
      for _, line in ipairs(lines) do
        append(pane.path, line)
        local open = conversation:calls()
        assert(#open <= 1)
        local call = open[1] and open[1].cwd .. " " .. (open[1].command or open[1].path)
        calls[#calls + 1] = call ~= calls[#calls] and call or nil
      end
      test.equal(calls, {
        "/tmp/demo touch 'a b' && echo id:aaa9",
        "/tmp/demo /tmp/demo/sub/dir/new.txt",
        "/tmp/demo sleep 4; touch z",
      })
    end
  )

  test(
    agent .. ": an id in tool output, or quoted in a later message, is not the message",
    function()
      local pane, _, lines = fake_pane(agent)
      local sender = {}
      for _, line in ipairs(lines) do -- only the tool's call and output keep aaa9
        sender[#sender + 1] = line:gsub("(mock:run touch 'a b' && echo id:)aaa9", "%1")
      end
      append(pane.path, table.concat(sender))
      assert(table.concat(sender):find("aaa9"))
      test.equal(pane.turn("aaa9")(), nil)
      for _, name in ipairs({ "a", "z" }) do
        append(
          pane.path:gsub("%.jsonl", name .. "%0"),
          (table.concat(lines):gsub("bbb2", "aaa1"):gsub("id:aaa1%] mock:say first", ""))
        )
      end
      test.equal(pane.turn("aaa1")(), outcomes(agent).aaa1)
    end
  )

  test(agent .. ": damaged records raise no error", function()
    local lines = lines_of(agent .. ".jsonl")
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
      local pane, conversation = fake_pane(agent)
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

  test(agent .. ": records from long before the message are not read", function()
    local pane, _, lines = fake_pane(agent)
    local text = table.concat(lines)
    local past = text:gsub("aaa1", "old1"):gsub('"timestamp":"%d+', '"timestamp":"2001')
    local now =
      text:gsub('"timestamp":"[^T]*T%d+', os.date('!"timestamp":"%Y-%m-%dT%H', SINCE + 7200))
    append(pane.path, past:rep(400) .. now .. '{"filler":"' .. ("x"):rep(600000) .. '"}\n')
    test.equal(pane.turn("aaa1", SINCE)(), outcomes(agent).aaa1)
    assert(pane.bytes < 2.5e6, pane.bytes)
  end)
end

test("outcomes are found in older releases, plans, scripts and resumed conversations", function()
  for file, want in pairs({
    ["claude-2.1.201.jsonl"] = { aaa1 = "done first answer" },
    ["claude-plan.jsonl"] = { aaa1 = "done ACK 3", aaa3 = "working " },
    ["codex-0.142.5.jsonl"] = {
      aaa1 = "done first answer",
      aaa3 = "interrupted ",
      aaa5 = "error the model did not answer",
    },
    ["codex-scripts.jsonl"] = {
      aaa4 = "done ACK 9",
      aaa5 = "limited You’ve hit your usage limit",
    },
    ["gemini-0.47.0.jsonl"] = { aaa2 = "done ACK 3", aaa4 = "interrupted " },
    ["gemini-resumed.jsonl"] = { aaa2 = "done ACK 6", aaa3 = "done ACK 10" },
  }) do
    local pane = fake_pane(file:match("^%a+"))
    append(pane.path, text_of(file))
    pane.resting = true
    for id, outcome in pairs(want) do
      local turn = pane.turn(id)()
      local got = turn.status .. " " .. (turn.text or "")
      test.equal({ file, id, got:sub(1, #outcome) }, { file, id, outcome })
    end
  end
end)

test(
  "a turn with no stored ending counts as interrupted after 2 idle seconds, unless it is known to run",
  function()
    local silent, busy, stepping = fake_pane("claude"), fake_pane("claude"), fake_pane("opencode")
    append(silent.path, lines_of("claude.jsonl")[1])
    append(busy.path, lines_of("claude.jsonl")[1])
    write_claude_note(busy, 7, { status = "busy" })
    append(stepping.path, text_of("opencode-subagent.jsonl"))
    silent.resting, busy.resting, stepping.resting = true, true, true
    local turns = { silent.turn("aaa1"), busy.turn("aaa1"), stepping.turn("aaa2") }
    local function statuses() return { turns[1]().status, turns[2]().status, turns[3]().status } end
    test.equal(statuses(), { "working", "working", "working" })
    bridge.sleep(2.05)
    test.equal(statuses(), { "interrupted", "working", "working" })
  end
)

test("a file that is cut and written again is read again", function()
  local pane, conversation, lines = fake_pane("claude")
  append(pane.path, table.concat(lines, "", 1, 6))
  local turn = pane.turn("aaa2")
  test.equal({ turn().status, #open_calls(conversation) }, { "working", 1 })
  os.remove(pane.path)
  append(pane.path, table.concat(lines, "", 1, 4) .. table.concat(lines, "", 11, 13))
  append(pane.path, ("{}\n"):rep(2000))
  test.equal(
    { turn().status, open_calls(conversation) },
    { "interrupted", { "edit /tmp/demo/sub/dir/new.txt" } }
  )
end)

test("calls from before the process started are not open", function()
  local pane, conversation, lines = fake_pane("claude")
  pane.started = 1798903000
  append(pane.path, table.concat(lines, "", 1, 6))
  test.equal(open_calls(conversation), {})
end)

test("a poll's second result says whether the model has begun to answer", function()
  local ANSWERED = { "working", "working, begun", "done, begun" }
  local JOINED = { "working, begun", "done, begun" } -- The turn had begun before the message.
  local NO_ANSWER = { "working", "interrupted" }
  local CUT_SHORT = { "working", "working, begun", "interrupted, begun" }
  for _, agent in ipairs({ "claude", "codex", "gemini" }) do
    local want = {
      aaa1 = ANSWERED, -- with text
      aaa3 = CUT_SHORT, -- with a call, which is refused
      aaa4 = agent == "claude" and CUT_SHORT or NO_ANSWER, -- Only Claude stores half an answer.
      aaa5 = { "working", "error" },
      bbb2 = agent == "claude" and JOINED or ANSWERED,
      bbb3 = NO_ANSWER,
    }
    local pane, _, lines = fake_pane(agent)
    local polls, changes = {}, {}
    for id in pairs(want) do
      polls[id], changes[id] = pane.turn(id), {}
    end
    for _, line in ipairs(lines) do
      append(pane.path, line)
      for id, poll in pairs(polls) do
        local turn, has_begun = poll()
        local now, list = turn and turn.status .. (has_begun and ", begun" or ""), changes[id]
        if now ~= list[#list] then list[#list + 1] = now end
      end
    end
    test.equal({ agent, changes }, { agent, want })
  end
end)
