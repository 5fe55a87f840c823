---@param pane bridge.Pane
local function kill(pane)
  -- After a restart of the server, the id may be another pane's.
  local exists, err = pcall(pane.refresh, pane)
  if exists then return require("lib.layout").kill(pane.server, "pane", pane.id) end
  if not bridge.is(err, "dead") then error(err, 0) end
end

return bridge.define("pane:kill(self: pane)", kill)
