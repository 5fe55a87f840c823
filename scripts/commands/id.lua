---@type bridge.Command
return {
  summary = "Print the id of the calling pane",
  effect = "read",
  run = function()
    return bridge.self()
      or bridge.fail("not_found", "not running inside a pane of this tmux server", {
        hint = "`tmux-bridge doctor` says which server that is; TMUX_BRIDGE_PANE names a pane",
      })
  end,
  format = function(pane) return pane.id end,
}
