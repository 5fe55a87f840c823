-- Decides the next step of a delivery from its phase, one observation and the time. It is a pure
-- function, with no special case for any agent.
local plan = {}

local SHOW_SECONDS = 3 -- for a paste to show, or a key to be taken, before the lock is given up
local DRAW_SECONDS = 2 -- for an agent that has read a paste to draw it
local TRACE_SECONDS = 1 -- for a submitted message to show in the transcript
local STORE_SECONDS = 2.5 -- for one that shows to pass the agent's hooks and be stored
local DROPPED_SECONDS = 8 -- before a submitted message that is nowhere is pasted again
local LOST_SECONDS = 20 -- for any sign of a message that has left the input box
local START_SECONDS = 30 -- for the turn of a stored message to show as work
local RETRY_SECONDS = 0.6 -- between the first two presses of the key; it doubles
local CALM_SECONDS = 0.1 -- for which the agent must have been inactive before another press
local STEADY_SECONDS = 0.4 -- for which a screen must last, to rule out a half-drawn frame
local MOST_PRESSES = 5
local BYTES_PER_SECOND = 20000 -- that the slowest agent draws
local WAIT = { step = "wait" }

---What is in the way of a message in each state.
local OBSTACLES = {
  asking = "a dialog is open",
  draft = "there is a draft in the input box",
  working = "the agent is working",
  starting = "the agent is starting",
  unknown = "the agent's state is unknown",
}
plan.OBSTACLES = OBSTACLES

---How far a delivery has come.
---@class bridge.Progress
---@field phase "waiting"|"pasted"|"pressed"
---@field when_idle? boolean The message waits until the agent is idle.
---@field pasted_at? number
---@field bytes? integer
---@field began? number When this attempt began.
---@field outcome? "delivered"|"queued" What the key that was pressed leads to.
---@field pressed_at? number
---@field presses? integer
---@field behind_at? number When the agent last had input to read or work to do.
---@field was_working? boolean The agent was working at the paste.
---@field never_showed? boolean The input box has been watched, and empty, ever since the paste.
---@field saw_work? boolean The screen has shown work since the key.
---@field reported? boolean Its sender has been told that it is delivered.
---@field left? boolean The input box has been empty since the key.
---@field back_at? number Since when it has looked as if the agent had given the message back.
---@field blocked_at? number
---@field ours? boolean The input box held the message at the last look.
---@field since? number When `ours` last changed.

---What one observation says about one message.
---@class bridge.Facts
---@field state bridge.State
---@field dialog? boolean
---@field shows_work? boolean The screen shows work, whatever the other witnesses say.
---@field box? "empty"|"ours"|"part"|"mixed"|"other" What the input box holds; "mixed" is ours with more.
---@field keys? string[] What submits the input box, if anything does so safely now.
---@field key_delay? number
---@field unread? boolean The agent has input that it has not read.
---@field running? boolean Its process is computing.
---@field trace? bridge.Arrival
---@field turn_ended? boolean
---@field has_records? boolean The agent's records can be searched for the message.
---@field takes_back? boolean The agent may give a message back until it has begun to answer.
---@field blocked? string Why a hook has blocked the message.

---@class bridge.Action
---@field step "paste"|"press"|"wait"|"hold"|"done"|"again"|"failed" `again` is a new paste.
---@field reason? string Why it is held, or has failed.
---@field kind? string The kind of error, when it has failed.
---@field withdraw? boolean Its text is first taken out of the input box.
---@field outcome? string When it is done.
---@field starting? boolean It is done, but the agent still looks idle, so the next message must wait.
---@field follow? boolean It is done, but may yet be dropped or given back.

---@param reason string
---@return bridge.Action
local function hold(reason) return { step = "hold", reason = reason } end

---@param kind string
---@param reason string
---@param facts bridge.Facts
---@return bridge.Action
local function failed(kind, reason, facts)
  local in_box = (facts.box == "ours" or facts.box == "part") and facts.state == "draft"
  return { step = "failed", kind = kind, reason = reason, withdraw = in_box or nil }
end

---@param facts bridge.Facts
---@return bridge.Action
local function without_keys(facts)
  local unbound = "the agent's submit key is bound to one that tmux cannot send"
  return hold(facts.state == "working" and OBSTACLES.working or unbound)
end

---@param progress bridge.Progress
---@param facts bridge.Facts
---@return bridge.Action
local function before_paste(progress, facts)
  if facts.state ~= "idle" and facts.state ~= "working" then
    return hold(OBSTACLES[facts.state] or OBSTACLES.unknown)
  elseif facts.box ~= "empty" then
    return hold(OBSTACLES.draft)
  elseif facts.state == "working" and progress.when_idle then
    return hold(OBSTACLES.working)
  end
  return facts.keys and { step = "paste" } or without_keys(facts)
end

---@param progress bridge.Progress
---@param facts bridge.Facts
---@param now number
---@return bridge.Action?
local function while_in_box(progress, facts, now)
  if facts.unread or facts.running then progress.behind_at = now end
  local stored = facts.trace == "stored" or facts.trace == "answered"
  if stored or progress.left and progress.outcome == "delivered" then
    -- The screen may be older than the record.
    progress.back_at = math.max(progress.back_at or now, progress.since, progress.behind_at or 0)
    if facts.state ~= "draft" or now - progress.back_at <= STEADY_SECONDS then return end
    return failed("interrupted_turn", "the agent gave the message back unanswered", facts)
  end
  if not facts.keys then return without_keys(facts) end
  local presses = progress.presses or 0
  local due = progress.since + (facts.key_delay or 0)
  if progress.phase == "pressed" then
    -- An agent that has not yet handled the first key would submit the text twice.
    local retry_at = (progress.pressed_at or progress.began)
      + RETRY_SECONDS * 2 ^ math.max(presses - 1, 0)
    due = math.max(due, retry_at, (progress.behind_at or 0) + CALM_SECONDS)
  end
  if now < due then return end
  if presses >= MOST_PRESSES then
    if facts.state ~= "draft" then return hold(OBSTACLES.working) end
    return failed("refused", "the agent ignores its submit key, which may have been rebound", facts)
  end
  local queued = facts.state == "working" or progress.was_working
  progress.phase, progress.outcome = "pressed", queued and "queued" or "delivered"
  progress.pressed_at, progress.presses = now, presses + 1
  return { step = "press" }
end

---An agent may keep its input box open below a dialog, which nobody can answer until the box is empty.
---@param progress bridge.Progress
---@param facts bridge.Facts
---@param now number
---@return bridge.Action?
local function below_dialog(progress, facts, now)
  local key_pending = progress.phase == "pressed" and (facts.unread or facts.running)
  if key_pending or now - progress.since <= STEADY_SECONDS then return nil end
  return facts.trace ~= "stored" and { step = "again", withdraw = true } or nil
end

---Whether the agent has the message, which is not in the input box.
---@param progress bridge.Progress
---@param facts bridge.Facts
---@param absent number for how many seconds it has not been there
---@return boolean?
local function has_arrived(progress, facts, absent)
  local trace, steady = facts.trace, absent > STEADY_SECONDS
  local emptied = progress.phase == "pressed" and (facts.box == "empty" or steady)
  if trace == "shown" then
    -- A hook may still block it. The wait is bounded, since the records' format may have changed.
    local awaited = facts.has_records and progress.outcome ~= "queued" and not facts.dialog
    local patience = facts.state == "working" and STORE_SECONDS or TRACE_SECONDS
    if awaited and absent <= patience then return false end
    -- The id would also show in an input box that was not recognised, so one must be found.
    return facts.box == "empty" and steady or emptied and (facts.box ~= nil or facts.dialog)
  elseif trace == "stored" or trace == "answered" then
    -- An agent may store a first message and only then replace its screen, and any paste in it.
    local drawn = progress.saw_work or trace == "answered"
    return facts.dialog or emptied and drawn or absent > TRACE_SECONDS
  end
  if not emptied then return false end
  if trace == "untraceable" then return true end
  if progress.outcome == "queued" then return facts.box ~= nil end -- A queue is not stored.
  return trace == "unread" and progress.saw_work and absent > TRACE_SECONDS
end

---@param progress bridge.Progress
---@param facts bridge.Facts
---@param age number the seconds since the paste
---@return bridge.Action?
local function done(progress, facts, age)
  local outcome, trace = progress.outcome or "delivered", facts.trace
  local began = progress.saw_work or facts.state == "working" or facts.dialog or facts.turn_ended
  local starting = trace == "stored" and not began and age < START_SECONDS
  if starting and progress.reported then return nil end
  local unstored = facts.has_records and trace ~= "stored"
  local follow = trace ~= "answered" and (outcome == "queued" or facts.takes_back or unstored)
  return { step = "done", outcome = outcome, follow = follow or nil, starting = starting or nil }
end

---@param progress bridge.Progress
---@param facts bridge.Facts
---@param now number
---@return bridge.Action?
local function while_absent(progress, facts, now)
  local absent, age = now - progress.since, now - progress.pasted_at
  local drawn = age >= DRAW_SECONDS + progress.bytes / BYTES_PER_SECOND
  if facts.box == "mixed" then
    local reason = "someone typed into the input box along with the message"
    return absent > STEADY_SECONDS and hold(reason) or nil
  elseif facts.box == "part" then
    local final = drawn and facts.state == "draft" and not (facts.unread or facts.running)
    return final and failed("refused", "the agent's input box left out part of the text", facts)
      or nil
  elseif has_arrived(progress, facts, absent) then
    return done(progress, facts, age)
  elseif absent <= STEADY_SECONDS or facts.trace == "stored" then
    return nil
  elseif facts.dialog then
    return hold(OBSTACLES.asking)
  end
  if facts.box ~= "empty" or facts.unread or not drawn then return nil end
  -- An idle agent has no queue, so a message that it has not stored was dropped.
  local idle = facts.state == "idle"
  local swallowed = progress.phase == "pasted"
    and (progress.never_showed or idle and facts.trace ~= "untraceable")
  if swallowed or idle and facts.trace == "nowhere" and age > DROPPED_SECONDS then
    return { step = "again" }
  end
  local reason = "it left the input box, but nothing shows that the agent took it"
  return idle and age > LOST_SECONDS and failed("lost", reason, facts) or nil
end

---The next action, and the progress once that is taken.
---@param before bridge.Progress
---@param facts bridge.Facts
---@param now number
---@return bridge.Action
---@return bridge.Progress
function plan.next(before, facts, now)
  if before.phase == "waiting" then return before_paste(before, facts), before end
  local progress = {}
  for key, value in pairs(before) do
    progress[key] = value
  end
  local ours = facts.box == "ours" and (facts.state == "draft" or facts.state == "working")
  progress.ours, progress.since = ours, ours == before.ours and before.since or now
  progress.never_showed = before.never_showed and (facts.box or "empty") == "empty"
  progress.saw_work = before.saw_work or before.phase == "pressed" and facts.shows_work
  progress.left = before.left or before.phase == "pressed" and facts.box == "empty"
  progress.blocked_at = facts.blocked and (before.blocked_at or now)

  local action
  if facts.blocked then -- The agent may yet put the text back.
    if now <= progress.blocked_at + STEADY_SECONDS then return WAIT, progress end
    action = failed("agent", "a hook of the agent blocked it: " .. facts.blocked, facts)
  elseif ours then
    action = while_in_box(progress, facts, now)
  elseif facts.box == "ours" and facts.dialog then
    action = below_dialog(progress, facts, now)
  elseif facts.box ~= "ours" then
    action = while_absent(progress, facts, now)
  end
  local late = now > progress.began + SHOW_SECONDS + progress.bytes / BYTES_PER_SECOND
  return action or late and hold("the agent has not taken the text yet") or WAIT, progress
end

return plan
