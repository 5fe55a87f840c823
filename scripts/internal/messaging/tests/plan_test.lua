local plan = require("internal.messaging.plan")

local ENTER = { "Enter" }
local function facts(state, box, more)
  more = more or {}
  more.state, more.box = state, box
  more.keys = more.keys == nil and ENTER or more.keys or nil
  return more
end
local function working(box, more)
  more = facts("working", box, more)
  more.shows_work = true
  return more
end
local IDLE, OURS = facts("idle", "empty"), facts("draft", "ours")
local function empty(trace) return facts("idle", "empty", { trace = trace }) end
local function dialog(trace) return facts("asking", nil, { dialog = true, trace = trace }) end

local function describe(action)
  local text = action.kind or action.reason or action.outcome or action.step
  return text
    .. (action.withdraw and ", withdrawn" or "")
    .. (action.follow and ", followed" or "")
    .. (action.starting and ", starting" or "")
end

test("a message is pasted only into an empty input box that is safe to submit", function()
  for i, row in ipairs({
    { IDLE, "paste" },
    { working("empty"), "paste" },
    { working("empty"), "the agent is working", when_idle = true },
    { working("empty", { keys = false }), "the agent is working" },
    {
      facts("idle", "empty", { keys = false }),
      "the agent's submit key is bound to one that tmux cannot send",
    },
    { working("other"), "there is a draft in the input box" },
    { facts("draft", "other"), "there is a draft in the input box" },
    { dialog(), "a dialog is open" },
    { facts("starting"), "the agent is starting" },
    { facts("unknown", "empty"), "the agent's state is unknown" },
    { facts("busy", "empty"), "the agent's state is unknown" },
  }) do
    local action = plan.next({ phase = "waiting", when_idle = row.when_idle }, row[1], 0)
    test.equal({ i, describe(action) }, { i, row[2] })
  end
end)

local NOT_YET = "the agent has not taken the text yet"
local PRESS = { 0, OURS, "press" }
-- Each row is the seconds since the paste, what is observed, and the action that must follow.
local SEQUENCES = {
  ["it shows, is submitted, and is seen in the transcript"] = {
    { 0, IDLE, "wait" },
    { 0.01, OURS, "press" },
    { 0.02, OURS, "wait" },
    { 0.03, empty("shown"), "delivered" },
  },
  ["the key waits for the agent's delay"] = {
    { 0, facts("draft", "ours", { key_delay = 0.1 }), "wait" },
    { 0.11, facts("draft", "ours", { key_delay = 0.1 }), "press" },
  },
  ["an ignored key is pressed again, ever more slowly"] = {
    PRESS,
    { 0.5, OURS, "wait" },
    { 0.7, OURS, "press" },
    { 1.8, OURS, "wait" },
    { 2, OURS, "press" },
  },
  ["no second key until the agent has handled the first"] = {
    PRESS,
    { 1, facts("draft", "ours", { unread = true }), "wait" },
    { 2, facts("draft", "ours", { running = true }), "wait" },
    { 2.05, OURS, "wait" },
    { 3.1, facts("draft", "ours", { running = true }), NOT_YET },
  },
  ["a working agent queues it"] = {
    { 0, working("ours"), "press" },
    { 0.1, working("empty", { trace = "missing" }), "queued, followed" },
  },
  ["work begins after the paste, and no key is safe"] = {
    { 0, working("ours", { keys = false }), "the agent is working" },
  },
  ["no key while the state is in doubt, and text below a dialog is taken out"] = {
    { 0, facts("unknown", "ours"), "wait" },
    { 0.2, facts("asking", "ours", { dialog = true }), "wait" },
    { 1, facts("asking", "ours", { dialog = true }), "again, withdrawn" },
  },
  ["a person types along with it"] = {
    { 0, facts("draft", "mixed"), "wait" },
    { 0.5, facts("draft", "mixed"), "someone typed into the input box along with the message" },
  },
  ["a dialog takes the place of the input box before the key"] = {
    { 0, dialog("missing"), "wait" },
    { 0.5, dialog("missing"), "a dialog is open" },
  },
  ["its own turn opens a dialog at once"] = { PRESS, { 0.1, dialog("stored"), "delivered" } },
  ["its id on a screen with no known input box is no proof"] = {
    PRESS,
    { 0.1, facts("unknown", nil, { trace = "shown" }), "wait" },
    { 3.1, facts("unknown", nil, { trace = "shown" }), NOT_YET },
  },
  ["it is stored before the screen shows any work"] = {
    PRESS,
    { 0.1, empty("stored"), "wait" },
    { 0.2, working("empty", { trace = "stored" }), "delivered" },
  },
  ["another turn's work is no proof"] = {
    PRESS,
    { 0.1, working("empty", { trace = "missing" }), "wait" },
    { 2, working("empty", { trace = "missing" }), "wait" },
  },
  ["work is proof when the records cannot be found"] = {
    PRESS,
    { 0.1, working("empty", { trace = "unread" }), "wait" },
    { 1.2, empty("unread"), "delivered" },
  },
  ["an empty box is proof when there is nothing to trace"] = {
    PRESS,
    { 0.1, empty("untraceable"), "delivered" },
  },
  ["a paste that never shows is made again, once the agent has read it"] = {
    { 0, empty("untraceable"), "wait" },
    { 2.1, facts("idle", "empty", { trace = "untraceable", unread = true }), "wait" },
    { 2.2, empty("untraceable"), "again" },
  },
  ["a paste that showed and went is not made again without records"] = {
    { 0, facts("draft", "ours", { key_delay = 1 }), "wait" },
    { 0.1, empty("untraceable"), "wait" },
    { 21, empty("untraceable"), "lost" },
  },
  ["with records, it has arrived once it is stored"] = {
    PRESS,
    { 0.1, working("empty", { trace = "shown", has_records = true }), "wait" },
    { 0.2, working("empty", { trace = "stored", has_records = true }), "delivered" },
  },
  ["a message that is slow to be stored is followed"] = {
    PRESS,
    { 0.1, working("empty", { trace = "shown", has_records = true }), "wait" },
    { 2.7, working("empty", { trace = "shown", has_records = true }), "delivered, followed" },
  },
  ["a message that the agent may give back is followed"] = {
    PRESS,
    { 0.1, working("empty", { trace = "stored", takes_back = true }), "delivered, followed" },
  },
  ["a message that has an answer is not followed"] = {
    PRESS,
    { 0.1, facts("idle", "empty", { trace = "answered", takes_back = true }), "delivered" },
  },
  ["a hook blocks it, and the agent puts the text back"] = {
    PRESS,
    { 0.1, facts("idle", "empty", { blocked = "no" }), "wait" },
    { 0.2, facts("draft", "ours", { blocked = "no" }), "wait" },
    { 0.7, facts("draft", "ours", { blocked = "no" }), "agent, withdrawn" },
  },
  ["a hook blocks it while a person types"] = {
    PRESS,
    { 0.1, facts("draft", "mixed", { blocked = "no" }), "wait" },
    { 0.6, facts("draft", "mixed", { blocked = "no" }), "agent" },
  },
  ["it comes back after it has left the box, and is not submitted again"] = {
    PRESS,
    { 0.1, working("empty", { trace = "missing" }), "wait" },
    { 1, OURS, "wait" },
    { 1.5, OURS, "interrupted_turn, withdrawn" },
  },
  ["a frame that is older than the record does not mean that it came back"] = {
    PRESS,
    { 0.7, OURS, "press" },
    { 0.71, facts("draft", "ours", { trace = "stored" }), "wait" },
    { 2, facts("draft", "ours", { trace = "stored", running = true }), "wait" },
    { 2.1, facts("draft", "ours", { trace = "stored" }), "wait" },
    { 2.2, working("empty", { trace = "stored" }), "delivered" },
  },
  ["a message that the key never submits is withdrawn"] = {
    PRESS,
    { 1, OURS, "press" },
    { 3, OURS, "press" },
    { 6, OURS, "press" },
    { 11, OURS, "press" },
    { 20, OURS, NOT_YET },
    { 21, OURS, "refused, withdrawn" },
  },
  ["the input box leaves some of it out"] = {
    { 0.1, facts("draft", "part"), "wait" },
    { 2.1, facts("draft", "part", { running = true }), "wait" },
    { 2.2, facts("draft", "part"), "refused, withdrawn" },
  },
  ["a person submits it, and its turn is slow to show"] = {
    { 0, empty("stored"), "wait" },
    { 1.1, empty("stored"), "delivered, starting" },
  },
  ["a submitted message that is nowhere is pasted again"] = {
    PRESS,
    { 0.1, empty("nowhere"), "wait" },
    { 7, empty("nowhere"), NOT_YET },
    { 9, working("empty", { trace = "nowhere" }), NOT_YET },
    { 10, empty("nowhere"), "again" },
  },
  ["a submitted message that may have scrolled away is never pasted again"] = {
    PRESS,
    { 0.1, empty("missing"), "wait" },
    { 10, empty("missing"), NOT_YET },
    { 21, empty("missing"), "lost" },
  },
}

test("after the paste, each sequence of observations gives the right actions", function()
  for name, sequence in pairs(SEQUENCES) do
    local progress =
      { phase = "pasted", pasted_at = 0, began = 0, bytes = 100, never_showed = true }
    for _, row in ipairs(sequence) do
      local before = bridge.json.encode(progress)
      local action, after = plan.next(progress, row[2], row[1])
      test.equal({ name, row[1], describe(action) }, { name, row[1], row[3] })
      test.equal(bridge.json.encode(progress), before)
      progress = after
    end
  end
end)

test("the next sender waits until the turn of a delivered message shows", function()
  for i, row in ipairs({
    { 2, empty("stored"), "wait" },
    { 2, working("empty", { trace = "stored" }), "delivered" },
    { 2, empty("answered"), "delivered" },
    { 2, facts("idle", "empty", { trace = "stored", turn_ended = true }), "delivered" },
    { 31, empty("stored"), "delivered" },
  }) do
    local progress = { phase = "pressed", outcome = "delivered", reported = true, ours = false }
    progress.pasted_at, progress.since, progress.began, progress.bytes = 0, 0, row[1], 100
    test.equal({ i, describe((plan.next(progress, row[2], row[1]))) }, { i, row[3] })
  end
end)
