---@type bridge.Command
return {
  summary = "Print a pane's last lines, and mark it as read",
  effect = "read",
  args = {
    { "target", type = "target" },
    { "lines", type = "integer", default = 50, help = "how many lines" },
  },
  flags = {
    new = { type = "boolean", help = "only what has appeared since your last read" },
    all = { type = "boolean", help = "the whole scrollback" },
  },
  run = function(o)
    if o.lines < 1 then bridge.fail("usage", "lines must be 1 or more, not " .. o.lines) end
    local pane = bridge.pane(o.target)
    return { pane = pane.id, text = pane:read(o.lines, { new = o.new, all = o.all }) }
  end,
  format = function(result) return result.text end,
}
