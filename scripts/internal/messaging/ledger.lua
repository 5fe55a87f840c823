-- The state of the deliveries to a pane, which all senders share in a pane option. It changes only
-- under the pane's lock, in the same step as the input that it describes. So any sender can finish
-- a delivery whose sender was killed.
local ledger = {}

ledger.OPTION = require("internal.options").delivery

---A message that has been pasted, and is not yet known to have been taken.
---@class bridge.OpenDelivery
---@field id string
---@field time number
---@field process integer
---@field agent string
---@field head string
---@field bytes integer
---@field fingerprint bridge.TextFingerprint
---@field working? boolean The agent was working at the paste. A tall text can hide the signs of work.
---@field pressed? "delivered"|"queued" The outcome, if the agent takes the key that was pressed.
---@field reported? boolean It is delivered, and stays open only until its turn shows as work.
---@field pressed_at? number
---@field presses? integer

---@class bridge.Ledger
---@field open? bridge.OpenDelivery
---@field closed { id: string, outcome: string, queue?: string }[] Recent outcomes, for senders that may retry.

local CLOSED_KEPT = 100

---@param screen bridge.Screen
---@return bridge.Ledger
function ledger.read(screen)
  local stored = screen.options[ledger.OPTION]
  return stored and bridge.json.decode(stored) or { closed = {} }
end

---The pane option for `pane:set` or `pane:input`.
---@param deliveries bridge.Ledger
---@return table<string, string|false>
function ledger.option(deliveries)
  return {
    [ledger.OPTION] = (deliveries.open or deliveries.closed[1]) and bridge.json.encode(deliveries)
      or false,
  }
end

---@param deliveries bridge.Ledger
---@param id string
---@return string?
function ledger.outcome(deliveries, id)
  for _, entry in ipairs(deliveries.closed) do
    if entry.id == id then return entry.outcome end
  end
end

---Ends the open delivery. Its outcome is kept only if a sender may retry it: when another sender has
---finished it, or it is stored in a queue.
---@param deliveries bridge.Ledger
---@param id string
---@param outcome string
---@param closer bridge.Message
function ledger.close(deliveries, id, outcome, closer)
  local queue, kept = id == closer.id and closer.queue or nil, {}
  if outcome ~= "again" and (id ~= closer.id or queue) then
    kept[1] = { id = id, outcome = outcome, queue = queue }
  end
  for _, entry in ipairs(deliveries.closed) do
    -- A queue sends in order, so only its latest message can be retried.
    local outdated = entry.id == id or queue and entry.queue == queue
    if not outdated and #kept < CLOSED_KEPT then kept[#kept + 1] = entry end
  end
  deliveries.open, deliveries.closed = nil, kept
end

return ledger
