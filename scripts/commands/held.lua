---@type bridge.Command
return {
  summary = "List the messages that are waiting, or release or drop one",
  description = [[
A message is one of:
  held    the agent is busy, or shows a dialog or draft; it will be delivered later
  queued  the agent is working, and has it in its queue
  paused  agents have answered each other 50 times; it waits for --release]],
  mcp = false,
  args = { { "selector", type = "selector", optional = true, help = "default: every pane" } },
  flags = {
    release = { help = "the id of a paused message to deliver" },
    drop = { help = "the id of a held or paused message to drop; its sender is told" },
  },
  run = function(o)
    if o.release and o.drop then bridge.fail("usage", "give --release or --drop, not both") end
    local waiting, rows = require("internal.messaging.waiting"), {}
    if o.release then return waiting.release(o.selector, o.release) end
    if o.drop then return waiting.drop(o.selector, o.drop) end
    for i, entry in ipairs(waiting.list(o.selector)) do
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
