---@type bridge.Command
return {
  summary = "Send one message to many panes at once",
  description = "Never sends to the calling pane. Prints each outcome, and exits 1 if any failed.",
  effect = "destructive",
  args = {
    { "selector", type = "selector", unless = "all", help = "omit it with --all" },
    { "text", type = "text", help = "or - for stdin" },
  },
  flags = {
    all = { type = "boolean", help = "every agent" },
    ask = { type = "boolean", help = "collect the answers" },
    raw = { type = "boolean", mcp = false, help = "no header, as for a slash command" },
    timeout = { type = "duration", help = "with --ask, give up after this long" },
  },
  run = function(o)
    if o.all == (o.selector ~= nil) then bridge.fail("usage", "give either a selector or --all") end
    local options = { ask = o.ask, raw = o.raw, hold = true, timeout = o.timeout }
    local function send() return bridge.broadcast(o.selector, o.text, options) end
    local rows, code = {}, 0
    for i, r in ipairs(bridge.within("counts_round_trips", true, send)) do
      rows[i] = {
        pane = r.pane.id,
        label = r.pane.label,
        outcome = r.outcome,
        id = r.id,
        answer = r.answer,
        reason = r.error and tostring(r.error) or r.reason,
      }
      code = r.error and 1 or code
    end
    return rows, code
  end,
  format = function(rows, o)
    local lines = {}
    for i, r in ipairs(rows) do
      local name = r.label or r.pane
      lines[i] = o.ask and "## " .. name .. "\n" .. (r.answer or ("failed: " .. r.reason))
        or { name, r.outcome, r.reason }
    end
    return o.ask and bridge.text.printable(table.concat(lines, "\n\n")) or bridge.text.table(lines)
  end,
}
