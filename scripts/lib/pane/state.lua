---@param pane bridge.Pane
---@param screen bridge.Screen?
---@return bridge.State, bridge.Classified
local function state(pane, screen)
  screen = screen or pane:screen()
  local name, profile = pane:agent()
  local seen = screen.dead and { state = "dead", rule = "the pane's program has exited" }
    or profile.classify(screen)
  seen.agent, seen.profile = name, profile
  return seen.state, seen
end

return bridge.define("pane:state(self: pane, screen: screen?)", state)
