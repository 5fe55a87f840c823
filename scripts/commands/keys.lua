---@type bridge.Command
return {
  summary = "Press keys in a pane: Enter, Escape, C-c, Up, ...",
  description = "Needs a prior read of the pane, and uses it up. A word that names no key is typed.",
  literal = true,
  args = { { "target", type = "target" }, { "keys", variadic = true } },
  run = function(o) bridge.pane(o.target):keys(unpack(o.keys)) end,
}
