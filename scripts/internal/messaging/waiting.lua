-- Lists, releases and drops the messages that are waiting, for the `held` command.
local held = require("internal.messaging.held")

local waiting = {}

---@alias bridge.WaitingMessage { pane: bridge.Pane, path: string, message: bridge.Held }

---@param selector string?
---@return bridge.WaitingMessage[]
function waiting.list(selector)
  local found = {}
  for _, pane in ipairs(bridge.panes(selector)) do
    for _, outcome in ipairs({ "queued", false, "paused" }) do
      for _, path in ipairs(held.waiting(pane, outcome or nil)) do
        local message = held.open(path)
        local waits = message and message.outcome ~= "delivered"
        found[#found + 1] = waits and { pane = pane, path = path, message = message } or nil
      end
    end
  end
  return found
end

---@param selector string?
---@param id string
---@return bridge.WaitingMessage
local function find(selector, id)
  for _, entry in ipairs(waiting.list(selector)) do
    if entry.message.id == id then return entry end
  end
  return bridge.fail("not_found", "no message with the id '" .. id .. "' is waiting")
end

---@param selector string?
---@param id string
function waiting.release(selector, id)
  local me = bridge.self()
  if me and require("internal.agent.profiles").is_agent((me:agent())) then
    bridge.fail("refused", "only a person may release a paused message", {
      hint = "tell the user; they can run this command in a shell",
    })
  end
  local entry = find(selector, id)
  if entry.message.outcome ~= "paused" then
    bridge.fail("refused", "message " .. id .. " is not paused; it will be delivered automatically")
  end
  held.release(entry.pane, entry.path, entry.message)
end

---@param selector string?
---@param id string
function waiting.drop(selector, id)
  local entry = find(selector, id)
  local pane, path, message = entry.pane, entry.path, entry.message
  pane:lock(function()
    local ledger = require("internal.messaging.ledger")
    local deliveries = ledger.read(pane:screen({ options = { ledger.OPTION } }))
    local given = deliveries.open and deliveries.open.id == id or ledger.outcome(deliveries, id)
    if given or message.outcome == "queued" or not bridge.fs.stat(path) then
      bridge.fail("refused", "message " .. id .. " has already been given to the agent")
    end
    require("internal.messaging.undelivered")(message, "it was dropped with `tmux-bridge held`")
    held.remove(path)
  end)
end

return waiting
