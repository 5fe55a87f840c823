local observer = require("internal.agent.observer")

---@param pane bridge.Pane
---@param screen bridge.Screen?
---@return bridge.State, bridge.Observation
local function state(pane, screen)
  local seen = observer.observe(pane, screen)
  return seen.state, seen
end

return bridge.define("pane:state(self: pane, screen: screen?)", state)
