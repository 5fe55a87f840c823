---@param pane bridge.Pane
---@return bridge.Request?
local function prompt(pane) return require("lib.approval.dialogs").look(pane).prompt end

return bridge.define("pane:prompt(self: pane)", prompt)
