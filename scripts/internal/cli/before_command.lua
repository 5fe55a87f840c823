-- Runs before every command: restarts the delivery of held messages, and prints notices about them.
-- Usually nothing is held, so it lists their folder itself before it loads the messaging modules.
return function()
  local fs = bridge.fs
  if fs.list(fs.state .. "/held")[1] then require("internal.messaging.held").revive() end
end
