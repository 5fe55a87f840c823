-- Gives one dialog its answer, once.
local decisions, dialogs =
  require("internal.approval.decisions"), require("internal.approval.dialogs")
local observer = require("internal.agent.observer")

-- A dialog must stay as it is for this long, on top of the time in which it ignores keys.
local STEADY_SECONDS = 0.15
local ECHO_SECONDS = 0.3
---The failures of `pane:input` after which no key has arrived.
local UNSENT = { changed = true, busy = true, refused = true, dead = true }

---A program that reads single keys would take an Enter for its next answer, so it gets one only if
---it has shown the word and is still reading.
---@param pane bridge.Pane
---@param screen bridge.Screen from before the word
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

---Takes back an answer that the program does not read, before another question does.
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

---Whether the dialog went, or the pane with it.
---@param pane bridge.Pane
---@param now bridge.Sighting
---@param timeout number
---@param rest? string[] the keys, if only the first was given
---@return boolean
local function confirm(pane, now, timeout, rest)
  local ok, went = pcall(function()
    if now.prompt.kind == "confirm" and not await_read(pane) then return false end
    if rest then finish_line(pane, now.screen, rest) end
    pane:watch(
      function(screen) return dialogs.gone(pane, now.mark, dialogs.look(pane, screen)) end,
      { timeout = timeout, every = 0.2, options = dialogs.OPTIONS }
    )
    pane:set(dialogs.option(now.book.count + 1))
    return true
  end)
  if ok then return went end
  return (went --[[@as bridge.Error]]).kind == "dead"
end

---Raises unless the dialog in sight is the one judged, and can take this answer.
---@param pane bridge.Pane
---@param judged bridge.Sighting
---@param now bridge.Sighting
---@param answer "yes"|"no"
local function check(pane, judged, now, answer)
  local dialog = "the dialog in pane " .. pane
  if now.key ~= judged.key then bridge.fail("changed", dialog .. " has changed or gone") end
  if dialogs.answered(pane, now) then
    bridge.fail("refused", dialog .. " was already answered, and has not gone")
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

---Returns the decision, which is logged also if this is cancelled, or else why nothing was pressed.
---@param pane bridge.Pane
---@param judged bridge.Sighting
---@param press bridge.Press
---@return bridge.Decision?
---@return bridge.Error?
return function(pane, judged, press)
  local outcome, decision
  local function locked()
    local now = dialogs.look(pane)
    check(pane, judged, now, press.answer)
    local keys = now.seen.prompt[press.answer]
    local split = now.prompt.kind == "confirm" and keys[2] and not pane:line_limit()
    -- Reading the stored calls takes time, in which a person may have answered.
    if not observer.shows_same_dialog(now.seen, pane:screen()) then
      bridge.fail("changed", "the dialog in pane " .. pane .. " has changed or gone")
    end
    outcome, now.mark.pressed = "unconfirmed", bridge.now()
    pane:input({
      keys = split and { keys[1] } or keys,
      after = now.screen,
      same_program = true,
      set = dialogs.option(now.book.count + 1, now.mark),
    })
    if confirm(pane, now, press.timeout or 10, split and keys or nil) then
      outcome = press.answer
    end
  end

  local delay = STEADY_SECONDS + require("internal.agent.input").dialog_delay(judged.seen)
  bridge.sleep(math.max(judged.time + delay - bridge.now(), 0))
  local failure = bridge.ensure(function()
    local failure = select(2, pcall(pane.lock, pane, locked))
    if failure and UNSENT[failure.kind] then outcome = nil end
    return failure
  end, function()
    local reason = outcome == "unconfirmed" and "it was not seen to take the " .. press.answer
      or nil
    decision = outcome and decisions.record(assert(judged.prompt), outcome, press.rule, reason)
  end)
  return decision, failure
end
