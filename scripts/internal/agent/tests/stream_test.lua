-- The common stream of events that each agent's records are turned into.
local stored = require("conversations")
local append, fake_pane = stored.append, stored.fake_pane
local text_of = stored.text_of

local function events_of(conversation)
  local events, source = {}, conversation.records.list(conversation:agent(), 0)[1]
  local stream = require("internal.agent.records.stream")
  stream
    .open(conversation, source, { since = 0 }, function(event) events[#events + 1] = event end)
    :update()
  return events
end

for _, agent in ipairs(stored.AGENTS) do
  test(agent .. ": the stream starts and ends each turn once, and answers each call", function()
    local pane, conversation, lines = fake_pane(agent)
    append(pane.path, table.concat(lines))
    local open, calls, statuses = false, {}, {}
    for _, event in ipairs(events_of(conversation)) do
      assert(event.time > 1798901000 and event.time < 1798903000, event.time)
      if event.type == "turn_start" or event.type == "turn_end" then
        test.equal(event.type, open and "turn_end" or "turn_start")
        open, statuses[#statuses + 1] = not open, event.status
      end
      assert(event.type ~= "turn_start" or event.text:find("^%[id:"))
      if event.type == "call" or event.type == "result" then calls[#calls + 1] = event.type end
    end
    test.equal(
      { unpack(statuses, 1, 6) },
      { "done", "done", "interrupted", "interrupted", "error", "done" }
    )
    test.equal(calls, { "call", "result", "call", "result", "call", "result" })
  end)
end

test("a turn's usage counts each response once", function()
  for agent, file in pairs({
    claude = "claude-plan.jsonl",
    codex = "codex-scripts.jsonl",
    gemini = "gemini-0.47.0.jsonl",
    opencode = "opencode-subagent.jsonl",
  }) do
    local pane, conversation = fake_pane(agent)
    append(pane.path, text_of(file))
    local usages = {}
    for _, event in ipairs(events_of(conversation)) do
      usages[#usages + 1] = event.type == "turn_end" and event.usage or nil
    end
    -- The mock reports 10 and 5 tokens a response. A turn with a call has two.
    local responses = agent == "opencode" and 1 or 2
    local want = { input = 10 * responses, output = 5 * responses, cached = 0, context = 15 }
    test.equal({ agent, usages[agent == "gemini" and 2 or 1] }, { agent, want })
  end
end)
