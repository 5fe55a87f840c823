---@type bridge.Command
return {
  summary = "Print the id of the pane with a label",
  effect = "read",
  args = { { "label", type = "target" } },
  run = function(o) return bridge.pane(o.label) end,
  format = function(pane) return pane.id end,
}
