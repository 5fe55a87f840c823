---@type bridge.Command
return {
  summary = "Run a command in a pane's shell; print its output and exit with its code",
  description = "For bash, zsh, fish and sh. cd and variables persist. Needs no prior read. "
    .. "Refuses a pane that is not at a prompt or has a half-typed line. "
    .. "On timeout it exits 124 and the command keeps running.",
  effect = "destructive",
  args = { { "target", type = "target" }, { "command", type = "text", help = "shell code" } },
  flags = { timeout = { type = "duration", help = "stop waiting after this long" } },
  run = function(o)
    local result = bridge.pane(o.target):exec(o.command, { timeout = o.timeout })
    return result, result.code
  end,
  format = function(result) return result.output, true end,
}
