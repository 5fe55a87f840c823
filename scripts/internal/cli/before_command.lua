-- Runs before every command: restarts the delivery of held messages, and prints notices about them.
-- It must stay cheap. Usually nothing is held, so it lists their folder before it loads any module,
-- and it defines no function, since each one costs time to compile.
local fs = bridge.fs
if fs.list(fs.state .. "/held")[1] then require("internal.messaging.held").revive() end
