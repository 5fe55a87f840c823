-- Judges each dialog of one pane, once.
local decisions, dialogs = require("lib.approval.decisions"), require("lib.approval.dialogs")

-- The time that a dialog gets to be drawn and stored, before it is called doubtful.
local GRACE_SECONDS = 1.5
-- A dialog that waits for a person is read again at growing intervals, up to this one.
local RECHECK_SECONDS = 15

---@class bridge.Approver
---@field judge bridge.Policy
---@field report fun(decision: bridge.Decision)
---@field selects fun(pane: bridge.Pane): boolean
---@field dry_run? boolean

---An answer holds only if every call that the dialog could be about gets it.
---@param judge bridge.Policy
---@param prompt bridge.Request
---@return "yes"|"no"|nil, string?
local function verdict(judge, prompt)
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

---Whether a second look is likely to know more.
---@param now bridge.Sighting
---@return boolean
local function unripe(now)
  local request = now.prompt.candidates[1]
  return not (now.prompt.whole and now.seen.prompt.yes)
    or now.prompt.kind == "other"
    or request ~= nil and not request.id and now.seen.profile.pending ~= nil
end

---Whether the person, who knows of one dialog, has yet to hear of this one.
---@param told bridge.Sighting?
---@param now bridge.Sighting
---@return boolean
local function is_news(told, now)
  if not told then return true end
  local old, new = assert(told.mark), assert(now.mark)
  if old.calls[1] and new.calls[1] then return dialogs.gone(now.prompt.pane, old, now) end
  if old.size ~= new.size then return false end
  if now.prompt.kind == "confirm" then return old.look ~= new.look end
  return told.prompt.text:gsub("%W", "") ~= now.prompt.text:gsub("%W", "")
end

---Answers the dialog if the policy does. Returns the outcome, its rule and its reason, or nothing
---if the dialog changed meanwhile.
---@param pane bridge.Pane
---@param now bridge.Sighting
---@param approver bridge.Approver
---@return string?, string?, string?
local function decide(pane, now, approver)
  if dialogs.answered(pane, now) then
    -- The lock is free once whoever answered has seen it go, or has given up.
    local later = pane:lock(function() return dialogs.look(pane) end)
    if later.key ~= now.key or not dialogs.answered(pane, later) then return end
    return "left", nil, "it was already answered, and has not gone"
  end
  local answer, why = verdict(approver.judge, assert(now.prompt))
  if not answer then return "left", nil, why end
  if not now.seen.prompt[answer] then return "left", nil, "no key safely means " .. answer end
  if approver.dry_run then return "would-" .. answer, why end
  if not approver.selects(pane) then return end
  local ok, failure = pcall(require("lib.approval.press"), pane, now, answer)
  if ok then return answer, why end
  if failure.kind == "unconfirmed" then return "unconfirmed", why, failure.message end
  if failure.kind == "refused" then return "left", nil, failure.message end
  if failure.kind ~= "changed" and failure.kind ~= "busy" then error(failure, 0) end
end

---Makes a function that watches the pane until that fails. Called again, it goes on where it was.
---@param pane bridge.Pane
---@param approver bridge.Approver
---@return fun()
return function(pane, approver)
  local drawn, since, due = nil, 0, 0 -- the dialog on screen, when it came, and its next reading
  local judged, told ---@type string?, bridge.Sighting?

  ---@param now bridge.Sighting
  local function handle(now)
    local key = now.key .. tostring(now.seen.prompt.yes ~= nil)
    if key == judged or unripe(now) and now.time < since + GRACE_SECONDS then return end
    local outcome, rule, reason = decide(pane, now, approver)
    judged = outcome and key
    local answered = outcome == "yes" or outcome == "no"
    if answered or not outcome then
      drawn = nil -- the next one may look the same
    end
    if not outcome then return end
    local news = answered or outcome == "unconfirmed" or is_news(told, now)
    told = not answered and now or nil
    if not news then return end
    local decision = decisions.record(assert(now.prompt), outcome, rule, reason)
    approver.report(decision)
    if reason and not approver.dry_run then
      pane.server:notify((pane.label or pane.id) .. " needs you: " .. decision.text)
    end
  end

  ---Returns true when the time of the next reading has changed.
  ---@param screen bridge.Screen
  ---@return boolean
  local function step(screen)
    local _, seen = pane:state(screen)
    local before, planned, time = drawn, due, bridge.now()
    drawn = seen.prompt and bridge.json.encode({ seen.prompt, screen.options })
    if drawn ~= before then
      since, due = time, 0
    end
    if seen.prompt and time >= due then
      due = time + math.min(0.05 + (time - since) / 4, RECHECK_SECONDS)
      local now = dialogs.look(pane, screen)
      if now.prompt then handle(now) end
    elseif not seen.prompt and (seen.state ~= "unknown" or seen.agent == "generic") then
      judged, told, due = nil, nil, 0
      if dialogs.book(screen).open then dialogs.close(pane) end
    end
    return due ~= planned
  end

  return function()
    while true do
      local every = due > 0 and math.max(due - bridge.now(), 0.01) or nil
      pane:watch(step, { every = every, options = dialogs.OPTIONS, what = "a dialog" })
    end
  end
end
