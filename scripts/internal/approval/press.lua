-- Presses the key that answers a dialog, at most once, and confirms that the dialog closed.
local decisions, dialogs =
  require("internal.approval.decisions"), require("internal.approval.dialogs")
local observer = require("internal.agent.observer")

-- A dialog must be unchanged for this long, plus the time for which the agent ignores keys.
local STEADY_SECONDS = 0.15
local ECHO_SECONDS = 0.3
---The kinds of error which mean that no key was sent.
local UNSENT = { changed = true, busy = true, refused = true, dead = true }

---Presses Enter only if the program has echoed the answer and is still reading the line. One that
---reads single keys would take the Enter as its next answer.
---@param pane bridge.Pane
---@param screen bridge.Screen from before the answer was typed
---@param keys string[]
local function finish_line(pane, screen, keys)
  bridge.sleep(ECHO_SECONDS)
  local later, row = pane:screen(), screen.cursor_y + 1
  local typed = screen.lines[row]:gsub(" ", "") .. keys[1]
  local editing = later.cursor_y == screen.cursor_y and later.lines[row]:gsub(" ", "") == typed
  if editing and not pane:line_limit() then
    pane:input({ keys = { unpack(keys, 2) }, after = screen, same_program = true })
  end
end

---Discards the answer if the program does not read it in time, so that no later question gets it.
---@param pane bridge.Pane
---@return boolean read
local function await_read(pane)
  local deadline = bridge.now() + dialogs.GRACE_SECONDS
  repeat
    bridge.sleep(0.02)
    if pane:unread() == 0 then return true end
  until bridge.now() > deadline
  return pane:unread({ discard = true }) == 0
end

---Whether the dialog or its pane closed.
---@param pane bridge.Pane
---@param now bridge.Snapshot
---@param timeout number
---@param rest? string[] all the keys, if only the first has been pressed
---@return boolean
local function confirm(pane, now, timeout, rest)
  local ok, closed = pcall(function()
    if now.prompt.kind == "confirm" and not await_read(pane) then return false end
    if rest then finish_line(pane, now.screen, rest) end
    pane:watch(function(screen)
      local later = dialogs.snapshot(pane, screen)
      return dialogs.has_closed(pane, now.fingerprint, later)
    end, { timeout = timeout, every = 0.2, options = dialogs.OPTIONS })
    pane:set(dialogs.option(now.answers.count + 1))
    return true
  end)
  return ok and closed or bridge.is(closed, "dead")
end

---Raises unless the dialog on screen is the one that was judged, and this answer is safe to press.
---@param pane bridge.Pane
---@param judged bridge.Snapshot
---@param now bridge.Snapshot
---@param answer "yes"|"no"
local function check(pane, judged, now, answer)
  local dialog = "the dialog in pane " .. pane
  if now.key ~= judged.key then bridge.fail("changed", dialog .. " has changed or closed") end
  if dialogs.is_answered(pane, now) then
    bridge.fail("refused", dialog .. " was already answered, and is still open")
  elseif now.prompt.kind == "trust" then
    bridge.fail("refused", dialog .. " asks for trust, which only a person gives")
  elseif not now.seen.prompt[answer] then
    bridge.fail("refused", dialog .. " has no key that safely means " .. answer)
  elseif now.prompt.kind == "confirm" and pane:unread() > 0 then
    bridge.fail("refused", "the program in pane " .. pane .. " is not reading its input")
  end
end

---@class bridge.Press
---@field answer "yes"|"no"
---@field rule? string
---@field timeout? number

---Returns the decision, or else why nothing was pressed. A key is logged even if this is cancelled.
---@param pane bridge.Pane
---@param judged bridge.Snapshot
---@param press bridge.Press
---@return bridge.Decision?
---@return bridge.Error?
return function(pane, judged, press)
  local outcome, decision
  local function press_once()
    local now = dialogs.snapshot(pane)
    check(pane, judged, now, press.answer)
    local keys = now.seen.prompt[press.answer]
    local delays_enter = now.prompt.kind == "confirm" and keys[2] and not pane:line_limit()
    -- Reading the stored calls takes time, in which a person may have answered.
    if not observer.shows_same_dialog(now.seen, pane:screen()) then
      bridge.fail("changed", "the dialog in pane " .. pane .. " has changed or closed")
    end
    outcome, now.fingerprint.pressed = "unconfirmed", bridge.now()
    pane:input({
      keys = delays_enter and { keys[1] } or keys,
      after = now.screen,
      same_program = true,
      set = dialogs.option(now.answers.count + 1, now.fingerprint),
    })
    if confirm(pane, now, press.timeout or 10, delays_enter and keys or nil) then
      outcome = press.answer
    end
  end

  local delay = STEADY_SECONDS + require("internal.agent.input").dialog_delay(judged.seen)
  bridge.sleep(math.max(judged.time + delay - bridge.now(), 0))
  local failure = bridge.ensure(function()
    local failure = select(2, pcall(pane.lock, pane, press_once))
    if failure and UNSENT[failure.kind] then outcome = nil end
    return failure
  end, function()
    local unconfirmed = "the dialog was not seen to close after the answer " .. press.answer
    local reason = outcome == "unconfirmed" and unconfirmed or nil
    decision = outcome and decisions.record(assert(judged.prompt), outcome, press.rule, reason)
  end)
  return decision, failure
end
