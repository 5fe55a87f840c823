-- Repeats attempts to deliver a message until one succeeds.
local attempt, ledger = require("internal.messaging.attempt"), require("internal.messaging.ledger")
local held = require("internal.messaging.held")

-- How long to wait once the way is clear. One dialog often follows another, and a person who has
-- cleared a draft may start a new one.
local CLEAR_SECONDS = 0.3
local REDRAW_SECONDS = 3

---@class bridge.Await
---@field timeout? number
---@field ended? fun(): string? The outcome, if the message needs no delivery after all.
---@field on_screen? fun(seen: bridge.Observation)

---Delivers a message once the way is clear, and after those that are held.
---@param pane bridge.Pane
---@param message bridge.Message
---@param options bridge.Await
---@return string outcome
return function(pane, message, options)
  local blocked_at, deadline = -math.huge, bridge.now() + (options.timeout or math.huge)
  local recheck, unknown_since ---@type number?, number?
  ---@param screen bridge.Screen
  ---@return string?
  local function obstacle_on(screen)
    local deliveries = ledger.read(screen)
    if ledger.outcome(deliveries, message.id) then return end
    local seen = attempt.look(pane, screen, message, deliveries.open)
    recheck = seen.recheck
    if options.on_screen then options.on_screen(seen) end
    -- An open message looks like a draft, and any sender may finish it.
    local box_hidden = seen.prompt and (seen.composer or "") == ""
    local obstacle = (box_hidden or not deliveries.open) and attempt.obstacle(seen, message)
    -- Between two screens of an agent behind a relay, there may be one that does not identify it.
    if not obstacle and seen.agent == "generic" and seen.source.is_relay then
      unknown_since = unknown_since or bridge.now()
      if bridge.now() < unknown_since + REDRAW_SECONDS then
        return "the screen is not recognised"
      end
    else
      unknown_since = nil
    end
    if obstacle and (seen.prompt or (seen.composer or "") ~= "") then blocked_at = bridge.now() end
    local waits_its_turn = not (message.queue or message.pasted) and held.waiting(pane)[1]
    return obstacle or waits_its_turn and "held messages come first" or nil
  end
  ---@param screen bridge.Screen
  local function step(screen)
    local outcome, obstacle = nil, obstacle_on(screen)
    if obstacle then
      return not message.pasted and options.ended and options.ended() or nil, obstacle, recheck
    end
    local rest = blocked_at + CLEAR_SECONDS - bridge.now()
    if rest > 0 then bridge.sleep(rest) end
    outcome, obstacle = attempt.make(pane, message, deadline - bridge.now(), options.ended)
    if not outcome then blocked_at = bridge.now() end
    return outcome, obstacle
  end
  return pane:watch(step, {
    timeout = options.timeout,
    what = "a moment to deliver the message",
    every = 0.5,
    options = attempt.OPTIONS,
  })
end
