-- The sections of `tmux-bridge help`: a title, then its commands. The rest go under "Your own".
return {
  { "Panes", "list", "read", "type", "message", "keys", "name", "resolve", "id" },
  { "Any program", "wait", "exec" },
  { "Agents", "status", "send", "ask", "broadcast", "held", "approve" },
  { "Teams", "spawn", "up", "down", "log" },
  { "Scripts", "run", "eval", "repl", "check", "test", "show" },
  { "Set-up", "doctor", "mcp", "skill", "setup", "completion", "version", "help" },
}
