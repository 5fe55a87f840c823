-- What senders know together about deliveries to a pane. It lives in a pane option, changes only
-- under the pane's lock and in the same step as the input that it describes, and so lets any
-- sender finish the work of one that was killed.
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
---@field trace bridge.Trace
---@field working? boolean The agent was, at the paste. A tall text can hide the signs of that.
---@field pressed? "delivered"|"queued" The outcome, if the agent takes the key that was pressed.
---@field pressed_at? number
---@field presses? integer

---@class bridge.Ledger
---@field open? bridge.OpenDelivery
---@field closed { id: string, outcome: string, queue?: string }[] For senders that may ask again.

local CLOSED_KEPT = 100

---@param screen bridge.Screen
---@return bridge.Ledger
function ledger.read(screen)
  local stored = screen.options[ledger.OPTION]
  return stored and bridge.json.decode(stored) or { closed = {} }
end

---The pane option for `pane:set` or `pane:input`.
---@param book bridge.Ledger
---@return table<string, string|false>
function ledger.option(book)
  return { [ledger.OPTION] = (book.open or book.closed[1]) and bridge.json.encode(book) or false }
end

---@param book bridge.Ledger
---@param id string
---@return string?
function ledger.outcome(book, id)
  for _, entry in ipairs(book.closed) do
    if entry.id == id then return entry.outcome end
  end
end

---Notes how a message ended, unless the one who sent it is here to see that and keeps no copy.
---@param book bridge.Ledger
---@param id string
---@param outcome string
---@param closer bridge.Message
function ledger.close(book, id, outcome, closer)
  local queue, kept = id == closer.id and closer.queue or nil, {}
  if outcome ~= "again" and (id ~= closer.id or queue) then
    kept[1] = { id = id, outcome = outcome, queue = queue }
  end
  for _, entry in ipairs(book.closed) do
    -- A queue sends in order, so only its latest message can be in doubt.
    local outdated = entry.id == id or queue and entry.queue == queue
    if not outdated and #kept < CLOSED_KEPT then kept[#kept + 1] = entry end
  end
  book.open, book.closed = nil, kept
end

return ledger
