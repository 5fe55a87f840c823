-- Runs one command in many shells at once, and prints a table of the results.
--   tmux-bridge run many_shells.lua 'repo-*' 'git status --short --branch'
local selector, command = arg[1], arg[2]
assert(command, "usage: many_shells.lua SELECTOR COMMAND")

local failed = false
local rows = bridge.map(bridge.panes(selector), function(pane)
  local ran, result = pcall(pane.exec, pane, command, { timeout = 60 })
  failed = failed or not ran or result.code ~= 0
  if not ran then return { pane, "-", result } end
  return { pane, result.code, result.output:match("[^\n]*") }
end)

table.insert(rows, 1, { "PANE", "CODE", "FIRST LINE" })
print(bridge.text.table(rows))
os.exit(failed and 1 or 0)
