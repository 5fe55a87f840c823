-- Takes a pasted message from the composer to the agent.
local composer, ledger = require("lib.delivery.composer"), require("lib.delivery.ledger")

local SHOW_SECONDS = 3 -- for a paste to show, or a key to be taken, before the lock is given up
local DROP_SECONDS = 2 -- for an agent that has read a paste to draw it
local LOST_SECONDS = 20 -- for any sign of a message that has left the composer
local RETRY_SECONDS = 0.15
local STEADY_SECONDS = 0.4 -- for a screen to be more than a half-drawn frame

---@param submit bridge.Submit
---@param open bridge.OpenDelivery
---@param working boolean
---@return string?
local function key_for(submit, open, working)
  -- Work may have begun and not show yet. A raw command needs the plain key.
  if working or submit.always_queue and open.head ~= "" then return submit.queue_key end
  return submit.key
end

---Whether the composer's emptying is all that there is, or need be, to go by. Else it is no proof:
---an agent that swaps its screen empties it too, and the work on show may be another message's.
---@param seen bridge.Classified
---@param open bridge.OpenDelivery
---@return boolean
local function needs_no_trace(seen, open)
  if open.head == "" or not seen.profile.records or open.pressed == "queued" then return true end
  return seen.state == "working" and not seen.profile.submit.drops
end

---@param screen bridge.Screen
---@param seen bridge.Classified
---@param open bridge.OpenDelivery
---@return boolean
local function shows_taken(screen, seen, open)
  if not open.pressed or seen.composer ~= "" then return false end
  -- The next message must not be pasted into a screen that is about to go.
  if seen.welcome and open.head ~= "" then return false end
  return needs_no_trace(seen, open) or table.concat(screen.lines):find(open.id, 1, true) ~= nil
end

---What became of a message that has not been in the composer for a while, if that can be told.
---@param pane bridge.Pane
---@param seen bridge.Classified
---@param open bridge.OpenDelivery
---@param never_showed boolean the composer has been watched, and empty, ever since the paste
---@return string? outcome
---@return string? obstacle
local function settle_absent(pane, seen, open, never_showed)
  local agent =
    { pane = pane, name = seen.agent, profile = seen.profile, process = select(3, pane:agent()) }
  local turn, age =
    open.head ~= "" and require("internal.agent.records.conversation").of(agent),
    bridge.now() - open.time
  if seen.composer and composer.mixes(seen.composer, open.trace) then
    return nil, "someone typed into the composer along with the message"
  elseif open.pressed and (seen.composer or not turn) and needs_no_trace(seen, open) then
    return open.pressed
  elseif turn and turn:turn(open.id, open.time, function() return false end)() then
    return open.pressed or "delivered"
  elseif seen.prompt then
    return nil, "a dialog is open"
  elseif seen.composer ~= "" or age < DROP_SECONDS + open.bytes / 20000 or pane:unread() > 0 then
    return
  end
  -- An idle agent has no queue, so what it has not stored, it does not have.
  local idle = seen.state == "idle"
  if not open.pressed and (never_showed or idle and turn) then return "swallowed" end
  if open.pressed and seen.profile.submit.drops and age > 4 * DROP_SECONDS then
    local transcript = pane.server:tmux("capture-pane", "-p", "-S", "-", "-t", pane.id)
    if transcript:gsub("%s+", ""):find(open.id, 1, true) then return open.pressed end
    if idle then return "swallowed" end
  end
  return idle and age > LOST_SECONDS and "lost" or nil
end

---Presses the key only while the composer holds the open message and nothing else. "swallowed"
---means that the message may be pasted again, and "lost" that nobody can tell.
---@param pane bridge.Pane
---@param book bridge.Ledger
---@param look fun(screen: bridge.Screen): bridge.Classified
---@param just_pasted boolean
---@return string? outcome "delivered", "queued", "swallowed" or "lost"
---@return string? obstacle
return function(pane, book, look, just_pasted)
  local open, never_showed = assert(book.open), just_pasted
  local deadline = bridge.now() + SHOW_SECONDS + open.bytes / 20000
  local key_at, absent_since, retry = nil, nil, RETRY_SECONDS
  local result = pane:watch(function(screen)
    local seen, now = look(screen), bridge.now()
    local submit, working = seen.profile.submit, seen.state == "working"
    if shows_taken(screen, seen, open) then return { open.pressed } end
    never_showed = never_showed and (seen.composer or "") == ""

    if
      (working or seen.state == "draft")
      and composer.holds(seen.composer, open.trace, submit.placeholder, open.head)
    then
      key_at, absent_since = key_at or now + (submit.settle and submit.settle(open.bytes) or 0), nil
      local key = key_for(submit, open, working)
      if not key then return { nil, "the agent is working" } end
      -- Two keys that are read together could both find the text there.
      if open.pressed and pane:unread() > 0 then key_at = now + retry end
      if now >= key_at then
        working = working or open.working or false
        open.pressed, key_at, retry = working and "queued" or "delivered", now + retry, retry * 2
        pane:input({
          keys = { key },
          after = screen,
          same_program = true,
          set = ledger.option(book),
        })
      end
    else
      absent_since = absent_since or now
      if
        now - absent_since > STEADY_SECONDS
        and not (seen.welcome and open.pressed and now < deadline)
      then
        local outcome, obstacle = settle_absent(pane, seen, open, never_showed)
        if outcome or obstacle then return { outcome, obstacle } end
      end
    end
    return now > deadline and { nil, "the agent has not taken the text yet" }
  end, { what = "the message to be taken", every = 0.01 })
  return result[1], result[2]
end
