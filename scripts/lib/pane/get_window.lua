---@param pane bridge.Pane
---@return bridge.Window
local function get_window(pane) return require("lib.layout").handle("window", pane:refresh()) end

return bridge.define("pane:get_window(self: pane)", get_window)
