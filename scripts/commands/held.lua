local held = require("internal.messaging.held")

---@class bridge.HeldRow
---@field id string
---@field pane string
---@field label? string
---@field from? string
---@field time number
---@field state string `held`, `paused` or `queued`
---@field text string

---@param selector string?
---@return { pane: bridge.Pane, path: string, message: bridge.Held }[]
local function waiting(selector)
  local found = {}
  for _, pane in ipairs(bridge.panes(selector)) do
    for _, paths in ipairs({
      held.waiting(pane, "queued"),
      held.waiting(pane),
      held.waiting(pane, "paused"),
    }) do
      for _, path in ipairs(paths) do
        local message = held.open(path)
        local waits = message and message.outcome ~= "delivered"
        found[#found + 1] = waits and { pane = pane, path = path, message = message } or nil
      end
    end
  end
  return found
end

---@param o table
local function change(o)
  local id, me = o.release or o.drop, bridge.self()
  if o.release and o.drop then bridge.fail("usage", "give --release or --drop, not both") end
  if o.release and me and require("internal.agent.profiles").is_agent((me:agent())) then
    bridge.fail("refused", "only a person may release a paused message", {
      hint = "tell the user; they can run this command in a shell",
    })
  end
  for _, entry in ipairs(waiting(o.selector)) do
    local pane, message = entry.pane, entry.message
    if message.id == id and o.release then
      if message.outcome ~= "paused" then
        bridge.fail("refused", "message " .. id .. " is not paused; it goes when the way is clear")
      end
      return held.release(pane, entry.path, message)
    elseif message.id == id then
      return pane:lock(function()
        local ledger = require("internal.messaging.ledger")
        local deliveries = ledger.read(pane:screen({ options = { ledger.OPTION } }))
        local given = deliveries.open and deliveries.open.id == id or ledger.outcome(deliveries, id)
        if given or message.outcome == "queued" or not bridge.fs.stat(entry.path) then
          bridge.fail("refused", "message " .. id .. " has already been given to the agent")
        end
        require("internal.messaging.undelivered")(message, "it was dropped with `tmux-bridge held`")
        held.remove(entry.path)
      end)
    end
  end
  bridge.fail("not_found", "no message with the id '" .. id .. "' is waiting")
end

---@type bridge.Command
return {
  summary = "List the messages that are waiting, or release or drop one",
  description = [[
A message is one of:
  held    a dialog, a draft or work is in the way; it goes when that clears
  queued  it is in the queue of an agent that is working
  paused  agents have answered each other 50 times; it goes when you release it]],
  mcp = false,
  args = { { "selector", type = "selector", optional = true, help = "default: every pane" } },
  flags = {
    release = { help = "the id of a paused message to deliver" },
    drop = { help = "the id of a held or paused message to drop; its sender is told" },
  },
  run = function(o)
    if o.release or o.drop then return change(o) end
    local rows = {} ---@type bridge.HeldRow[]
    for i, entry in ipairs(waiting(o.selector)) do
      local message = entry.message
      rows[i] = {
        id = message.id,
        pane = entry.pane.id,
        label = entry.pane.label,
        from = message.from_label or message.from,
        time = message.time,
        state = message.outcome or "held",
        text = message.text,
      }
    end
    return rows
  end,
  format = function(rows)
    local lines = { { "ID", "TO", "FROM", "STATE", "TEXT" } }
    for i, row in ipairs(rows) do
      local start = require("internal.text.cut")(row.text, 60):gsub("%s+", " ")
      lines[i + 1] = { row.id, row.label or row.pane, row.from or "-", row.state, start }
    end
    return bridge.text.table(lines)
  end,
}
