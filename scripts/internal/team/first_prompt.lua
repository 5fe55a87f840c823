-- Delivers or holds a member's first message, exactly once.
local attempt, held = require("internal.messaging.attempt"), require("internal.messaging.held")
local messages = require("internal.messaging.message")

local STARTING = require("internal.options").starting

---The message's id is fixed when the pane starts, and the pane's ledger records the outcome. So it
---is sent once, even if several `up` commands run at once or one is killed.
---@param pane bridge.Pane
---@param text string
---@param id string
---@return bridge.Outcome
return function(pane, text, id)
  local message = messages.new(pane, text, {})
  message.head, message.id, message.queue = message.head:gsub(message.id .. "$", id), id, "first"
  local outcome, obstacle = attempt.make(pane, message)
  pane:lock(function()
    if not pane:screen({ options = { STARTING } }).options[STARTING] then return end
    if not outcome and pane:held()[1] ~= id then held.store(pane, message) end
    pane:set({ [STARTING] = false })
    messages.log(pane, message, outcome or "held", obstacle)
  end)
  return outcome or "held"
end
