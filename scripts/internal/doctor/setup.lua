-- Checks PATH, and each agent's skill and MCP entry.
local entry, skill = require("internal.setup.mcp_entry"), require("internal.setup.skill")
local agents, programs = require("internal.setup.agents"), require("internal.setup.programs")

---@param name string
---@param problem fun(text: string, next_step: string)
---@return string?
local function describe(name, problem)
  local agent = agents.get(name)
  local again = "run `tmux-bridge setup " .. name .. "`"
  local command, state = entry.find(agent), skill.state(agent)
  if not command and state == "absent" then
    return programs.find(agent.add[1]) and "not set up: " .. again
  end
  if command and not programs.is_this(command) then
    local which = programs.find(command) and "another program than this one" or "which is missing"
    problem(("%s's MCP entry runs '%s', %s"):format(name, command, which), again)
  end
  if state == "outdated" then
    problem(name .. "'s skill is from another version of tmux-bridge", again)
  end
  return "skill " .. state .. ", MCP entry " .. (command and "present" or "absent")
end

---@param report bridge.Report
return function(report)
  local fact, problem = report.fact, report.problem
  local first = programs.find("tmux-bridge")
  fact("on PATH", first or "no, so an agent cannot run `tmux-bridge`")
  if first and not programs.is_this(first) then
    problem(
      "another tmux-bridge comes first on PATH: " .. first .. ", and this is " .. bridge.fs.program,
      "remove the other one, or put this one's folder before it"
    )
  end
  for _, name in ipairs(agents.names()) do
    local ok, found = pcall(describe, name, problem)
    if found then fact(name, ok and found or "unknown: " .. tostring(found)) end
  end
end
