---@type bridge.Command
return {
  summary = "Give an agent a message, and confirm that it took it",
  description = [[
Needs no prior read. Prints one outcome:
  delivered  the agent took it
  queued     it is in the queue of an agent that is working
  held       a dialog, a draft, work or start-up is in the way; it will be delivered when that clears
  sent       the program is no agent, and read it as lines of input
Do not send it again, and do not poll: a reply or a failure arrives as a message.]],
  effect = "destructive",
  args = { { "target", type = "target" }, { "text", type = "text", help = "or - for stdin" } },
  flags = { raw = { type = "boolean", mcp = false, help = "no header, as for a slash command" } },
  run = function(o)
    local pane = bridge.pane(o.target)
    local outcome, id, reason = bridge.within(
      "counts_round_trips",
      true,
      function() return pane:send(o.text, { raw = o.raw, hold = true }) end
    )
    if reason and not o.json then io.stderr:write("note: it is held because " .. reason .. "\n") end
    return { pane = pane.id, outcome = outcome, id = id, reason = reason }
  end,
  format = function(result) return result.outcome end,
}
