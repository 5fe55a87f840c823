---@param pane bridge.Pane
---@return bridge.Session
local function get_session(pane) return require("lib.layout").handle("session", pane:refresh()) end

return bridge.define("pane:get_session(self: pane)", get_session)
