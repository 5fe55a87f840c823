---@type bridge.Command
return {
  summary = "Give an agent a message, and confirm that it took it",
  description = [[
Needs no prior read. Prints one outcome:
  delivered  the agent took it
  queued     it is in the queue of an agent that is working
  held       a dialog, a draft or start-up is in the way; it will be delivered when that clears
  sent       the program is no known agent, so nothing can be confirmed
Do not send it again, and do not poll: a reply arrives as a message.]],
  effect = "destructive",
  args = { { "target", type = "target" }, { "text", type = "text", help = "or - for stdin" } },
  flags = { raw = { type = "boolean", mcp = false, help = "no header, as for a slash command" } },
  run = function(o)
    local pane = bridge.pane(o.target)
    local outcome, id, reason = pane:send(o.text, { raw = o.raw, hold = true })
    if reason and not o.json then
      io.stderr:write("note: " .. reason .. "; it will go when the way is clear\n")
    end
    return { pane = pane.id, outcome = outcome, id = id, reason = reason }
  end,
  format = function(result) return result.outcome end,
}
