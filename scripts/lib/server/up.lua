---@param server bridge.Server
---@param team string|bridge.Team
---@param options { timeout?: number }
---@return table<string, bridge.Pane>, bridge.Started[]
local function up(server, team, options)
  local plans, panes = require("lib.team.file").load(server, team), {}
  local results = require("lib.team.up")(server, plans, options.timeout)
  for _, result in ipairs(results) do
    if result.error then error(result.error, 0) end
    panes[result.label] = result.pane
  end
  return panes, results
end

return bridge.define("bridge.up(self: server, team: string|table, {timeout: seconds})", up)
