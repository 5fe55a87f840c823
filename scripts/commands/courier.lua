---@type bridge.Command
return {
  summary = "Deliver the messages that are held for one pane; other commands start this",
  hidden = true,
  args = { { "folder", type = "path" } },
  run = function(o) require("internal.messaging.courier")(o.folder) end,
}
