-- Decides the next step for a message that an agent has taken and not yet begun to answer. It is a
-- pure function.
local STEADY_SECONDS = 0.4 -- for which a screen must last, to rule out a half-drawn frame
local RETRY_SECONDS, PRESSES = 3, 3
local ANSWER_SECONDS = 1 -- at rest, after which a message that cannot be traced has had its turn
local DROPPED_SECONDS = 8 -- at rest, after which a queued message that is nowhere is lost

---@class bridge.FollowedFacts
---@field outcome "delivered"|"queued"|"paused" What its sender was told.
---@field state? bridge.State None if the agent has exited.
---@field steady number For how many seconds the state and the input box have been the same.
---@field in_box? boolean The input box holds it, and nothing but our messages.
---@field presses? integer How often it has been submitted again.
---@field turn? bridge.Turn
---@field replied? boolean The model has begun to answer it.
---@field blocked? string
---@field trace? bridge.Arrival
---@field takes_back? boolean The agent drops a message whose turn is interrupted before any answer.
---@field has_records? boolean

---@param reason string
---@param facts bridge.FollowedFacts
---@return bridge.Action
local function failed(reason, facts)
  return { step = "failed", reason = reason, withdraw = facts.in_box and facts.state == "draft" }
end

local WAIT, DONE = { step = "wait" }, { step = "done" }
local EXITED = "the agent exited before it had read the message"
local INTERRUPTED = "the agent was interrupted before it answered, and took the message back"

---@param facts bridge.FollowedFacts
---@return bridge.Action
local function back_in_box(facts)
  local may_have_run = facts.turn or facts.takes_back and not facts.has_records
  if may_have_run or facts.outcome ~= "queued" then return failed(INTERRUPTED, facts) end
  if facts.presses and facts.steady < RETRY_SECONDS then return WAIT end
  if (facts.presses or 0) < PRESSES then return { step = "press" } end
  return failed("the agent put the message back, and does not take it again", facts)
end

---@param facts bridge.FollowedFacts
---@return bridge.Action
local function not_stored(facts)
  if facts.outcome == "delivered" then
    local over = facts.state ~= "working" and facts.steady > ANSWER_SECONDS
    return over and DONE or WAIT
  end
  if facts.state ~= "idle" or facts.steady < ANSWER_SECONDS then return WAIT end
  if facts.trace == "shown" or not facts.has_records then return DONE end
  local dropped = facts.steady > DROPPED_SECONDS
  return dropped and failed("it left the agent's queue, and is not in its conversation", facts)
    or WAIT
end

---@param facts bridge.FollowedFacts
---@return bridge.Action
return function(facts)
  local turn, steady = facts.turn, facts.steady >= STEADY_SECONDS
  if facts.outcome == "paused" then return facts.state and WAIT or failed(EXITED, facts) end
  if facts.blocked then
    local reason = "a hook of the agent blocked it: " .. facts.blocked
    return (steady or not facts.state) and failed(reason, facts) or WAIT
  end
  local unanswered = turn and (turn.status == "working" or turn.status == "interrupted")
  if turn and (facts.replied or not (unanswered and facts.takes_back)) then return DONE end
  if not facts.state then
    return (turn or facts.outcome == "delivered") and DONE or failed(EXITED, facts)
  end
  if not steady then return WAIT end
  if facts.in_box and facts.state == "draft" then return back_in_box(facts) end
  if not turn then return not_stored(facts) end
  return turn.status == "interrupted" and failed(INTERRUPTED, facts) or WAIT
end
