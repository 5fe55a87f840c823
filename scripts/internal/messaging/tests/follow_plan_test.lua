local follow_plan = require("internal.messaging.follow_plan")

local WORKING, CUT = { status = "working" }, { status = "interrupted" }

-- Each row is the outcome, the agent's state, the seconds for which that has held, other facts, and the step.
local ROWS = {
  { "queued", "working", 600, {}, "wait" },
  { "queued", "asking", 600, {}, "wait" },
  { "queued", "working", 0, { turn = WORKING }, "done" },
  { "queued", nil, 0, {}, "failed" },
  { "queued", nil, 0, { turn = WORKING, takes_back = true }, "done" },
  { "queued", "draft", 0.1, { in_box = true }, "wait" },
  { "queued", "draft", 0.5, { in_box = true }, "press" },
  { "queued", "working", 9, { in_box = true }, "wait" },
  { "queued", "draft", 1, { in_box = true, presses = 1 }, "wait" },
  { "queued", "draft", 4, { in_box = true, presses = 3 }, "withdraw" },
  { "queued", "draft", 1, { in_box = true, takes_back = true, has_records = false }, "withdraw" },
  { "queued", "draft", 600, {}, "wait" },
  { "queued", "idle", 7, { trace = "missing" }, "wait" },
  { "queued", "idle", 9, { trace = "missing" }, "failed" },
  { "queued", "idle", 2, { trace = "shown" }, "done" },
  { "queued", "idle", 2, { has_records = false }, "done" },
  { "queued", "idle", 1, { trace = "shown", blocked = "no" }, "failed" },
  { "delivered", "working", 600, { turn = WORKING, takes_back = true }, "wait" },
  {
    "delivered",
    "draft",
    9,
    { turn = CUT, replied = true, takes_back = true, in_box = true },
    "done",
  },
  { "delivered", "idle", 1, { turn = { status = "error" }, takes_back = true }, "done" },
  { "delivered", "idle", 1, { turn = CUT }, "done" },
  { "delivered", "idle", 1, { turn = CUT, takes_back = true }, "failed" },
  { "delivered", "draft", 1, { turn = WORKING, takes_back = true, in_box = true }, "withdraw" },
  { "delivered", "draft", 1, { turn = CUT, takes_back = true }, "failed" },
  { "delivered", "draft", 1, { blocked = "no", in_box = true }, "withdraw" },
  { "delivered", "working", 9, {}, "wait" },
  { "delivered", "idle", 2, { trace = "missing" }, "done" },
  { "delivered", nil, 0, {}, "done" },
  { "paused", "idle", 600, {}, "wait" },
  { "paused", nil, 0, {}, "failed" },
}

test("each state of a queued, delivered or paused message gives the right next step", function()
  for i, row in ipairs(ROWS) do
    local facts = row[4]
    facts.outcome, facts.state, facts.steady = row[1], row[2], row[3]
    facts.has_records = facts.has_records ~= false
    local action = follow_plan(facts)
    test.equal({ i, action.withdraw and "withdraw" or action.step }, { i, row[5] })
  end
end)
