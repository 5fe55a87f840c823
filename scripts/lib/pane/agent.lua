local profiles = require("internal.agent.profiles")

---@param pane bridge.Pane
---@return string, bridge.Profile, bridge.Process?
local function agent(pane)
  local name, process = profiles.name_of(pane:processes())
  return name, (profiles.get(name)), process
end

return bridge.define("pane:agent(self: pane)", agent)
