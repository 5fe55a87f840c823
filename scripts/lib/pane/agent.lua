local profiles = require("internal.agent.profiles")

---@param pane bridge.Pane
---@return string, bridge.Profile, bridge.Process?
local function agent(pane) return profiles.of(pane:processes()) end

return bridge.define("pane:agent(self: pane)", agent)
