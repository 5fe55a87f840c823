-- The functions that start one agent, or a team.
local plan = require("internal.team.plan")

local methods = {}

---@param server bridge.Server
---@param label string
---@param options bridge.LaunchOptions
---@return bridge.Pane, bridge.Started
local function launch(server, label, options)
  plan.require_local(server)
  local team = { name = "agents", plan.new(server, label, options, { cwd = "." }) }
  local result = require("internal.team.up")(server, team, options.timeout)[1]
  if result.error then error(result.error, 0) end
  return assert(result.pane), result
end

local options = "{timeout: seconds, " .. plan.FIELDS .. "}"
methods.launch =
  bridge.define("bridge.launch(self: server, label: string, " .. options .. ")", launch)

---@param server bridge.Server
---@param team string|bridge.Team
---@param options { timeout?: number }
---@return table<string, bridge.Pane>, bridge.Started[]
local function up(server, team, options)
  local plans, panes = require("internal.team.file").load(server, team), {}
  local results = require("internal.team.up")(server, plans, options.timeout)
  for _, result in ipairs(results) do
    if result.error then error(result.error, 0) end
    panes[result.label] = result.pane
  end
  return panes, results
end

methods.up = bridge.define("bridge.up(self: server, team: string|table, {timeout: seconds})", up)

return methods
