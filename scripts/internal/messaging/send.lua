-- `pane:send`: delivers a message now, waits until it can, or holds it.
local attempt, messages =
  require("internal.messaging.attempt"), require("internal.messaging.message")
local held = require("internal.messaging.held")

local REDRAW_SECONDS, LOCK_SECONDS, WAIT_SECONDS = 0.5, 10, 600

---@param pane bridge.Pane
---@param message bridge.Message
---@param obstacle string
---@return string outcome
---@return string? obstacle
local function hold(pane, message, obstacle)
  local seen = attempt.look(pane, pane:screen(), message)
  -- The screen may only be half drawn, so wait briefly before holding the message.
  if not (seen.composer or seen.prompt or message.agent == "generic" or held.waiting(pane)[1]) then
    local await = require("internal.messaging.await")
    local ok, result = pcall(await, pane, message, { timeout = REDRAW_SECONDS })
    if ok then return result end
    if not bridge.is(result, "timeout") then error(result, 0) end
  end
  local stored, err = pcall(held.store, pane, message)
  if stored then return "held", obstacle end
  local why = "the message cannot be delivered now (%s), nor stored: %s"
  return bridge.fail("system", why:format(obstacle, err))
end

---Stores a message until a person releases it, and tells them.
---@param pane bridge.Pane
---@param message bridge.Message
---@return string outcome
---@return string reason
local function pause(pane, message)
  local reason = ("%s; a person can release it with: tmux-bridge held --release %s"):format(
    require("internal.messaging.round_trips").REASON,
    message.id
  )
  held.store(pane, message, "paused")
  held.notify(pane.server, message, nil, "a message to " .. pane .. " is held, as " .. reason)
  return "held", reason
end

---@param pane bridge.Pane
---@param message bridge.Message
---@param options bridge.SendOptions
---@return string outcome
---@return string? obstacle
local function deliver(pane, message, options)
  local timeout, outcome, obstacle = options.timeout or WAIT_SECONDS, nil, nil
  if message.endless then return pause(pane, message) end
  if not held.waiting(pane)[1] then
    outcome, obstacle = attempt.make(pane, message, options.hold and LOCK_SECONDS or timeout)
  end
  if outcome then return outcome end
  if options.hold then return hold(pane, message, obstacle or "earlier messages are held") end
  local tenths_left = math.floor((message.time + timeout - bridge.now()) * 10 + 0.5)
  timeout = math.max(tenths_left / 10, 0)
  return require("internal.messaging.await")(pane, message, { timeout = timeout })
end

---@param pane bridge.Pane
---@param text string
---@param options bridge.SendOptions
---@return bridge.Outcome, string, string?
local function send(pane, text, options)
  local message = messages.new(pane, text, { raw = options.raw })
  local ok, outcome, obstacle = pcall(deliver, pane, message, options)
  if not ok then messages.fail(pane, message, outcome) end
  messages.log(pane, message, outcome, obstacle)
  if bridge.context("step") then require("internal.runs.agents").remember(pane) end
  return outcome, message.id, obstacle
end

local OPTIONS = "{raw: boolean, hold: boolean, timeout: seconds}"
return bridge.define("pane:send(self: pane, text: string, " .. OPTIONS .. ")", send)
