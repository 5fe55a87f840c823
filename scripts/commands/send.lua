---@type bridge.Command
return {
  summary = "Send an agent a message, and confirm that it arrived",
  description = [[
Needs no prior read. Prints one outcome:
  delivered  the agent received it
  queued     the agent is working, and has it in its queue
  held       the agent is busy, starting, or shows a dialog or draft; it will be delivered later
  sent       the program is not an agent, and read it as input
Do not send it again, and do not poll: a reply or a failure arrives as a message.]],
  effect = "destructive",
  args = { { "target", type = "target" }, { "text", type = "text", help = "or - for stdin" } },
  flags = { raw = { type = "boolean", mcp = false, help = "no header, as for a slash command" } },
  run = function(o)
    local pane = bridge.pane(o.target)
    local function send() return pane:send(o.text, { raw = o.raw, hold = true }) end
    local outcome, id, reason = bridge.within("counts_round_trips", true, send)
    if reason and not o.json then io.stderr:write("note: it is held because " .. reason .. "\n") end
    return { pane = pane.id, outcome = outcome, id = id, reason = reason }
  end,
  format = function(result) return result.outcome end,
}
