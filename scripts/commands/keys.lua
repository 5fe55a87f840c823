---@type bridge.Command
return {
  summary = "Press keys in a pane: Enter, Escape, C-c, Up, ...",
  description = "Read the pane before each use. A word that is not a key name is typed.",
  literal = true,
  args = { { "target", type = "target" }, { "keys", variadic = true } },
  run = function(o) bridge.pane(o.target):keys(unpack(o.keys)) end,
}
