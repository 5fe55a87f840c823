local attempt, messages = require("lib.delivery.attempt"), require("lib.delivery.message")
local held = require("lib.held")

local REDRAW_SECONDS = 0.5

---@param pane bridge.Pane
---@param message bridge.Message
---@param options bridge.SendOptions
---@return string outcome
---@return string? obstacle
local function deliver(pane, message, options)
  local function ahead() return held.waiting(pane)[1] ~= nil end
  local outcome, obstacle = nil, "earlier messages are held" ---@type string?, string?
  if not ahead() then
    outcome, obstacle = attempt.make(pane, message)
  end
  if outcome then return outcome end
  if not options.hold then
    return require("lib.delivery.await")(
      pane,
      message,
      { timeout = options.timeout or 600, ahead = ahead }
    )
  end
  -- A screen that is being redrawn is not worth holding a message for.
  local seen = attempt.look(pane, pane:screen(), message)
  if seen.composer == nil and not seen.prompt and message.agent ~= "generic" and not ahead() then
    local await = require("lib.delivery.await")
    local ok, result = pcall(await, pane, message, { timeout = REDRAW_SECONDS, ahead = ahead })
    if ok then return result end
    if
      (result --[[@as bridge.Error]]).kind ~= "timeout"
    then
      error(result, 0)
    end
  end
  local stored, err = pcall(held.store, pane, message)
  if not stored then
    bridge.fail(
      "system",
      "the message cannot be delivered now (" .. obstacle .. "), nor stored: " .. tostring(err)
    )
  end
  return "held", obstacle
end

---@param pane bridge.Pane
---@param text string
---@param options bridge.SendOptions
---@return bridge.Outcome, string, string?
local function send(pane, text, options)
  local message = messages.new(pane, text, { raw = options.raw, sender = bridge.context("sender") })
  local ok, outcome, obstacle = pcall(deliver, pane, message, options)
  messages.log(
    pane,
    message,
    ok and outcome or "failed",
    ok and obstacle or not ok and outcome or nil
  )
  if not ok then error(outcome, 0) end
  return outcome, message.id, obstacle
end

return bridge.define(
  "pane:send(self: pane, text: string, {raw: boolean, hold: boolean, timeout: seconds})",
  send
)
