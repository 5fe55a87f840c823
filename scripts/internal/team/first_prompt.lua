local attempt, messages =
  require("internal.messaging.attempt"), require("internal.messaging.message")
local held, seats = require("internal.messaging.held"), require("internal.team.seats")

---Delivers or holds a member's first message. Its id is in a pane option from the start, and the
---pane's ledger keeps the outcome, so it goes once however many try, or are killed as they do.
---@param pane bridge.Pane
---@param text string
---@param id string
---@return bridge.Outcome
return function(pane, text, id)
  local message = messages.new(pane, text, {})
  message.head, message.id, message.queue = message.head:gsub(message.id .. "$", id), id, "first"
  local outcome, obstacle = attempt.make(pane, message)
  pane:lock(function()
    if not pane:screen({ options = { seats.STARTING } }).options[seats.STARTING] then return end
    if not outcome and pane:held()[1] ~= id then held.store(pane, message) end
    pane:set({ [seats.STARTING] = false })
    messages.log(pane, message, outcome or "held", obstacle)
  end)
  return outcome or "held"
end
