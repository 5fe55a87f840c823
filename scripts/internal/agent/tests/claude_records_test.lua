-- Claude Code's conversations, and its notes about its processes.
local stored = require("conversations")
local append, fake_pane = stored.append, stored.fake_pane
local lines_of, text_of = stored.lines_of, stored.text_of
local open_calls, open_calls_during = stored.open_calls, stored.open_calls_during
local write_claude_note = stored.write_claude_note

test("a turn that waits for a subagent ends with the last answer", function()
  local pane = fake_pane("claude")
  local turn, seen = pane.turn("mock:call Agent"), {}
  for _, line in ipairs(lines_of("claude-subagent.jsonl")) do
    append(pane.path, line)
    seen[#seen + 1] = turn().text
  end
  test.equal(seen, { "ACK 15" })
end)

test("the process's note names the conversation and the activity", function()
  local pane, conversation, lines = fake_pane("claude")
  append(pane.path, table.concat(lines, "", 1, 6))
  append(pane.path:gsub("session%.", "neighbour."), table.concat(lines, "", 11, 13))
  test.equal(conversation:current(), { id = "session", path = pane.path })
  test.equal(open_calls(conversation), { "command touch 'a b' && echo id:aaa9" })
  for status, want in pairs({
    idle = "idle",
    shell = "idle",
    waiting = "asking",
    busy = "working",
    new = false,
  }) do
    write_claude_note(pane, 7, { status = status, statusUpdatedAt = 1798902362000 })
    test.equal({ [status] = conversation:activity() or false }, { [status] = want })
  end
  write_claude_note(pane, 7, { status = "idle", sessionId = "cleared" })
  test.equal({ conversation:current(), open_calls(conversation) }, { { id = "cleared" }, {} })
  write_claude_note(pane, 7, { status = "idle", startedAt = 1 }) -- by an earlier process
  test.equal({ conversation:activity() or false, #open_calls(conversation) }, { false, 2 })
end)

test("a background subagent does not count as work, but its calls are the pane's", function()
  local pane, conversation = fake_pane("claude")
  local changes = open_calls_during(pane, conversation, "claude-plan.jsonl")
  test.equal(changes, { "question ExitPlanMode", "", "command touch xx", "", "tool Agent", "" })
  write_claude_note(pane, 7, { status = "busy", statusUpdatedAt = 1798902000000 })
  test.equal(conversation:activity(), nil)
  append(pane.path:gsub("%.jsonl", "/subagents/agent-1%0"), text_of("claude-child.jsonl"))
  test.equal(open_calls(conversation), { "command touch sub" })
end)

for release, own in pairs({ ["2.1.358"] = { parkedJobId = "job" }, ["2.1.201"] = {} }) do
  test(
    "in " .. release .. ", after the Left key, the title names the background session",
    function()
      local pane, conversation, lines = fake_pane("claude")
      own.status, own.version = "idle", release
      write_claude_note(pane, 7, own)
      write_claude_note(
        pane,
        8,
        { kind = "bg", sessionId = "job", name = "demo-task", status = "waiting" }
      )
      write_claude_note(
        pane,
        9,
        { kind = "bg", sessionId = "other", name = "task", status = "idle" }
      )
      append(pane.path:gsub("session%.", "job."), table.concat(lines, "", 1, 6))
      append(pane.path:gsub("session%.", "other."), table.concat(lines, "", 11, 13))
      pane.shown.title = "claude agents"
      test.equal({ conversation:activity() or false, #open_calls(conversation) }, { false, 2 })
      pane.shown.title = "✳ demo-task"
      test.equal(
        { conversation:activity(), conversation:current().id, #open_calls(conversation) },
        { "asking", "job", 1 }
      )
    end
  )
end

test("a message that a prompt hook blocked ends in an error with the hook's reason", function()
  local function blocked(time, reason, prompt)
    local content =
      "UserPromptSubmit operation blocked by hook:\n[~/hook]: %s\n\n\nOriginal prompt: %s"
    local record = { type = "system", uuid = time, timestamp = "2027-01-02T" .. time .. ".000Z" }
    record.content = content:format(reason, prompt)
    return bridge.json.encode(record) .. "\n"
  end
  local function failure(reason)
    return { status = "error", text = "[~/hook]: " .. reason, blocked = true }
  end

  local pane, _, lines = fake_pane("claude")
  append(pane.path, blocked("15:00:00", "no secrets", "[id:ccc1] the first message of all"))
  append(pane.path, table.concat(lines, "", 1, 4))
  append(
    pane.path,
    blocked("15:07:00", "two\nlines, unlike ccc3", "a first line\n\n[id:ccc2] more")
  )
  test.equal({ pane.turn("ccc1")() }, { failure("no secrets"), false })
  test.equal({ pane.turn("ccc2")() }, { failure("two\nlines, unlike ccc3"), false })
  test.equal(pane.turn("ccc3")(), nil) -- The id is only in a reason.
  test.equal(pane.turn("aaa1")(), { status = "done", text = "first **answer**\n\n  two" })
end)
