---@type bridge.Command
return {
  summary = "Send an agent a message, and print its whole answer",
  description = "Waits until the agent is free, then until it has answered.",
  effect = "destructive",
  args = { { "target", type = "target" }, { "text", type = "text", help = "or - for stdin" } },
  flags = { timeout = { type = "duration", help = "give up after this long" } },
  run = function(o)
    local pane = bridge.pane(o.target)
    local with_id = require("internal.messaging.ask").with_id
    local function ask() return with_id(pane, o.text, { timeout = o.timeout }) end
    local answer, id = bridge.within("counts_round_trips", true, ask)
    return { pane = pane.id, id = id, answer = answer }
  end,
  format = function(result)
    return bridge.terminal and bridge.text.printable(result.answer) or result.answer
  end,
}
