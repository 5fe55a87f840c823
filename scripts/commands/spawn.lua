---@type bridge.Command
return {
  summary = "Open a labelled pane, and wait until its agent is ready",
  description = [[
Put -- before the command: tmux-bridge spawn reviewer --prompt 'Read the diff' -- codex
A start-up dialog is never answered: the outcome is then blocked, the exit code is 1, and the
prompt is held until a person has answered it. Do not spawn it again.]],
  effect = "destructive",
  args = {
    { "label" },
    { "command", variadic = true, optional = true, help = "default: a shell" },
  },
  flags = {
    cwd = { type = "path", help = "start in this folder" },
    worktree = { help = "start in a git worktree of this branch" },
    window = { type = "boolean", help = "open a new window instead of a split" },
    prompt = { type = "text", help = "its first message, or - for stdin" },
    ready = { help = "a regular expression that matches once it has started" },
    timeout = { type = "duration", default = 60, help = "how long start-up may take" },
  },
  run = function(o)
    local command = o.command and o.command[1] and o.command or nil
    -- As in tmux, one word is a shell line.
    if command and #command == 1 and not bridge.fs.stat(command[1]) then command = command[1] end
    local _, result = bridge.launch(o.label, {
      command = command,
      cwd = o.cwd,
      worktree = o.worktree,
      window = o.window,
      prompt = o.prompt,
      ready = o.ready,
      timeout = o.timeout,
    })
    return require("internal.team.output").row(result), result.outcome == "blocked" and 1 or 0
  end,
  format = function(row) return require("internal.team.output").format({ row }) end,
}
