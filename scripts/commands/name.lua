---@type bridge.Command
return {
  summary = "Give a pane a label, and show it on the border",
  effect = "write",
  literal = true,
  args = { { "target", type = "target" }, { "label" } },
  run = function(o) bridge.pane(o.target):name(o.label) end,
}
