-- What the MCP server tells an agent about its tools when the agent connects.
return [[
These tools reach the agents and shells in other tmux panes. Each is the tmux-bridge command of that name.
Use send to give an agent a message, and do not poll: its reply arrives as a message that starts with [tmux-bridge from:NAME pane:ID ...]. To reply to such a message, send to that ID.
Use ask when you need the answer before you go on, and exec to run a command in a shell pane.
type, keys and message need a read of that pane just before.]]
