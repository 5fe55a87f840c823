-- Drives a REPL with `expect`: logs in, enters each expression and prints the results.
--   tmux-bridge run drive_repl.lua '6 * 7' '1 << 10'
local CALCULATOR = [[
printf 'Name: '; read -r name
while printf '%s> ' "$name"; read -r sum; do
  (echo "= $(($sum))") 2>/dev/null || echo "error: not a sum"
done]]

local repl = bridge.window({ command = { "sh", "-c", CALCULATOR } }).pane
bridge.defer(function() repl:kill() end)

repl:expect({ ["^Name: $"] = function() repl:type("guest", { enter = true }) end })
for _, sum in ipairs(arg) do
  repl:expect({ ["^guest> $"] = function() repl:type(sum, { enter = true }) end })
  local answer = repl:expect({
    ["^= (.*)"] = function(value) return value end,
    ["^error: (.*)"] = function(reason) return "? " .. reason end,
  }, { timeout = 10 })
  print(sum .. " = " .. answer)
end
