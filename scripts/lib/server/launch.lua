local plan = require("lib.team.plan")

---@param server bridge.Server
---@param label string
---@param options bridge.LaunchOptions
---@return bridge.Pane, bridge.Started
local function launch(server, label, options)
  plan.require_local(server)
  local team = { name = "agents", plan.new(server, label, options, { cwd = "." }) }
  local result = require("lib.team.up")(server, team, options.timeout)[1]
  if result.error then error(result.error, 0) end
  return assert(result.pane), result
end

local options = "{timeout: seconds, " .. plan.FIELDS .. "}"
return bridge.define("bridge.launch(self: server, label: string, " .. options .. ")", launch)
