-- Starts a server in a shell pane, and restarts it when its log shows a crash.
--   tmux-bridge run restart_on_crash.lua server 'npm start'
assert(arg[2], "usage: restart_on_crash.lua PANE COMMAND")
local pane, command = bridge.pane(arg[1]), arg[2]
local CRASH = [[^(?:panic|FATAL|Traceback).*]]
local STARTS = 3

for start = 1, STARTS do
  pane:wait_state("shell", { timeout = 30 })
  pane:type(command, { enter = true })
  local crash = pane:wait(CRASH, { new = true })
  bridge.log("start " .. start .. " crashed: " .. crash)
  pane:keys("C-c") -- The server may still be running after a crash.
end
error("it crashed " .. STARTS .. " times; giving up")
