-- Watches one pane, and answers or reports each of its dialogs once.
local decisions, dialogs =
  require("internal.approval.decisions"), require("internal.approval.dialogs")
local press = require("internal.approval.press")

-- A dialog that waits for a person is read again at growing intervals, up to this one.
local RECHECK_SECONDS = 15

---@class bridge.Approver
---@field judge bridge.Policy
---@field report fun(decision: bridge.Decision)
---@field selects fun(pane: bridge.Pane): boolean
---@field answering table<bridge.Pane, true?> Cancelling these would lose an answer's report.
---@field dry_run? boolean

---The policy's answer, if it is the same for every call that the dialog could be about.
---@param judge bridge.Policy
---@param prompt bridge.Request
---@return "yes"|"no"|nil, string?
local function common_answer(judge, prompt)
  local answer, why
  for i, request in ipairs(prompt.candidates[1] and prompt.candidates or { prompt }) do
    local ok, said, reason = pcall(judge, request)
    if not ok then return nil, "the policy failed: " .. tostring(said) end
    if not said then return nil, reason end
    if i > 1 and said ~= answer then return nil, "it could be about one of several calls" end
    answer, why = said, why or reason
  end
  return answer, why
end

---Whether this dialog differs from the one that was last reported.
---@param reported bridge.Snapshot?
---@param now bridge.Snapshot
---@return boolean
local function is_unreported(reported, now)
  if not reported then return true end
  local old, new = assert(reported.fingerprint), assert(now.fingerprint)
  if old.calls[1] and new.calls[1] then return dialogs.shared_calls(old, new) == 0 end
  if old.size ~= new.size then return false end
  if now.prompt.kind == "confirm" then return old.look ~= new.look end
  return reported.prompt.text:gsub("%W", "") ~= now.prompt.text:gsub("%W", "")
end

---The answer and its rule, or nil and the reason to leave the dialog.
---@param pane bridge.Pane
---@param now bridge.Snapshot
---@param judge bridge.Policy
---@return "yes"|"no"|nil, string?
local function decide(pane, now, judge)
  if dialogs.is_answered(pane, now) then
    return nil, "it was already answered, and is still open"
  end
  local answer, why = common_answer(judge, assert(now.prompt))
  if answer and not now.seen.prompt[answer] then return nil, "no key safely means " .. answer end
  return answer, why
end

---Makes a function that watches the pane until an error. It keeps its state between calls.
---@param pane bridge.Pane
---@param approver bridge.Approver
---@return fun()
return function(pane, approver)
  local drawn, since, due = nil, 0, 0 -- the dialog on screen, since when, and when to judge it
  local judged, reported ---@type string?, bridge.Snapshot?

  ---@param decision bridge.Decision
  local function report(decision)
    approver.report(decision)
    if decision.reason and not approver.dry_run then
      pane.server:notify((pane.label or pane.id) .. " needs you: " .. decision.text)
    end
  end

  ---@param now bridge.Snapshot
  ---@param outcome string
  ---@param rule? string
  ---@param reason? string
  local function leave(now, outcome, rule, reason)
    local is_new = is_unreported(reported, now)
    reported = now
    if is_new then report(decisions.record(assert(now.prompt), outcome, rule, reason)) end
  end

  ---Returns true if the dialog is left open and need not be judged again.
  ---@param now bridge.Snapshot
  ---@return boolean?
  local function handle(now)
    if now.answers.open and now.screen.locked then return end -- another approver is confirming
    if not dialogs.is_complete(now) and now.time < since + dialogs.GRACE_SECONDS then return end
    local answer, why = decide(pane, now, approver.judge)
    if not answer then
      leave(now, "left", nil, why)
    elseif approver.dry_run then
      leave(now, "would-" .. answer, why)
    elseif not approver.selects(pane) then
      return
    else
      approver.answering[pane] = true
      local decision, failure = press(pane, now, { answer = answer, rule = why })
      if decision then
        drawn, reported = nil, decision.reason and now or nil -- the next one may look the same
        return report(decision)
      end
      assert(failure)
      if failure.kind == "changed" or failure.kind == "busy" then return end
      if failure.kind ~= "refused" then error(failure, 0) end
      leave(now, "left", nil, failure.message)
    end
    return true
  end

  ---Returns true when `due` has changed, so that the watch restarts with the new interval.
  ---@param screen bridge.Screen
  ---@return boolean, nil, number|boolean|nil
  local function step(screen)
    local _, seen = pane:state(screen)
    local before, planned, time = drawn, due, bridge.now()
    drawn = seen.prompt and bridge.json.encode({ seen.prompt, screen.options })
    if drawn ~= before then
      since, due = time, 0
    end
    if seen.prompt and time >= due then
      due = time + math.min(0.05 + (time - since) / 4, RECHECK_SECONDS)
      local now = dialogs.snapshot(pane, screen)
      local key = now.key and now.key .. tostring(now.seen.prompt.yes ~= nil)
      if key and key ~= judged and handle(now) then judged = key end
      approver.answering[pane] = nil
    elseif not seen.prompt and (seen.state ~= "unknown" or seen.agent == "generic") then
      judged, reported, due = nil, nil, 0
      if dialogs.answers(screen).open then dialogs.record_closed(pane) end
    end
    return due ~= planned, nil, not seen.prompt and seen.state == "unknown" and seen.recheck
  end

  return function()
    while true do
      local every = due > 0 and math.max(due - bridge.now(), 0.01) or nil
      pane:watch(step, { every = every, options = dialogs.OPTIONS, what = "a dialog" })
    end
  end
end
