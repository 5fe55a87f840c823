---@type bridge.Command
return {
  summary = "Give an agent a message, and print its whole answer",
  description = "Waits until the agent is free, then until that turn has ended.",
  effect = "destructive",
  args = { { "target", type = "target" }, { "text", type = "text", help = "or - for stdin" } },
  flags = { timeout = { type = "duration", help = "give up after this long" } },
  run = function(o)
    local pane = bridge.pane(o.target)
    local answer, id = bridge.within(
      "counts_round_trips",
      true,
      function()
        return require("internal.messaging.ask").with_id(pane, o.text, { timeout = o.timeout })
      end
    )
    return { pane = pane.id, id = id, answer = answer }
  end,
  format = function(result)
    return bridge.terminal and bridge.text.printable(result.answer) or result.answer
  end,
}
