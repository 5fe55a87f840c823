---@type bridge.Command
return {
  summary = "Print the id of the calling pane",
  effect = "read",
  run = function()
    return bridge.self()
      or bridge.fail("not_found", "not running inside a pane of this tmux server", {
        hint = "`tmux-bridge doctor` shows which server is used; or set TMUX_BRIDGE_PANE",
      })
  end,
  format = function(pane) return pane.id end,
}
