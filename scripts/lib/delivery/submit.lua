-- Takes a pasted message from the composer to the agent.
local composer, ledger = require("lib.delivery.composer"), require("lib.delivery.ledger")

local SHOW_SECONDS = 3 -- for a paste to show, or a key to be taken, before the lock is given up
local LOST_SECONDS = 30 -- for a paste to show at all
local RETRY_SECONDS = 0.15
local STEADY_SECONDS = 0.4 -- for a screen to be more than a half-drawn frame

---@param pane bridge.Pane
---@param profile bridge.Profile
---@param open bridge.OpenDelivery
---@return boolean
local function is_stored(pane, profile, open)
  return open.head ~= "" and profile.turn ~= nil and profile.turn(pane, open.id, open.time)() ~= nil
end

---@param submit bridge.Submit
---@param open bridge.OpenDelivery
---@param working boolean
---@return string?
local function key_for(submit, open, working)
  if working then return submit.queue_key end
  -- Work may have begun and not show yet. A raw command needs the plain key.
  return open.head ~= "" and submit.queue_key or submit.key
end

---What became of a message that has not been in the composer for a while, if that can be told.
---@param pane bridge.Pane
---@param seen bridge.Classified
---@param open bridge.OpenDelivery
---@return string? outcome
---@return string? obstacle
local function settle_absent(pane, seen, open)
  if seen.composer and composer.mixes(seen.composer, open.trace) then
    return nil, "someone typed into the composer along with the message"
  elseif
    open.pressed and (seen.composer or open.head == "") or is_stored(pane, seen.profile, open)
  then
    return open.pressed or "delivered"
  elseif seen.prompt then
    return nil, "a dialog is open"
  elseif seen.state == "idle" and (open.dialog or bridge.now() - open.time > LOST_SECONDS) then
    -- An idle agent has no queue, so what it has not stored, it does not have.
    return open.dialog and open.head ~= "" and seen.profile.turn and "swallowed" or "lost"
  end
end

---Presses the key only while the composer holds the open message and nothing else.
---@param pane bridge.Pane
---@param book bridge.Ledger
---@param look fun(screen: bridge.Screen): bridge.Classified
---@return string? outcome "delivered", "queued", "swallowed" or "lost"
---@return string? obstacle
return function(pane, book, look)
  local open = assert(book.open)
  local deadline = bridge.now() + SHOW_SECONDS + open.bytes / 20000
  local key_at, absent_since, retry = nil, nil, RETRY_SECONDS
  local result = pane:watch(function(screen)
    local seen, now = look(screen), bridge.now()
    local submit, working = seen.profile.submit, seen.state == "working"
    local ready = working or seen.state == "draft"
    -- The next message must not be pasted into a screen that is about to go.
    local leaving = seen.welcome and open.head ~= "" and now < deadline
    if open.pressed and seen.composer == "" then return not leaving and { open.pressed } end
    if seen.prompt and not open.dialog then
      open.dialog = true
      pane:set(ledger.option(book))
    end

    if ready and composer.holds(seen.composer, open.trace, submit.placeholder, open.head) then
      key_at = key_at or now + (submit.settle and submit.settle(open.bytes) or 0)
      absent_since = nil
      local key = key_for(submit, open, working)
      if not key then return { nil, "the agent is working" } end
      if now >= key_at then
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
      if now - absent_since > STEADY_SECONDS then
        local outcome, obstacle = settle_absent(pane, seen, open)
        local arriving = not seen.prompt and not open.pressed and now < deadline
        if outcome or obstacle and not arriving then return { outcome, obstacle } end
      end
    end
    return now > deadline and { nil, "the agent has not taken the text yet" }
  end, { what = "the message to be taken", every = 0.02 })
  return result[1], result[2]
end
