-- Checks the user's own Lua files, and reports any agent profile that fails.
local profiles = require("internal.agent.profiles")

---@param report bridge.Report
return function(report)
  local problems, own = {}, {}
  local reachable, panes = pcall(bridge.panes)
  bridge.map(reachable and panes or {}, function(pane)
    local ok, _, seen = pcall(pane.state, pane)
    if ok and seen.problem then problems[seen.agent] = seen.problem end
  end)
  for _, name in ipairs(profiles.names()) do
    own[#own + 1] = profiles.is_own(name) and name or nil
    local problem = problems[name] or require("internal.agent.observer").try_profile(name)
    if problem then
      local next_step = profiles.is_own(name) and "correct or remove that file"
        or "report it, with the output of `tmux-bridge status --explain`"
      report.problem(problem, next_step)
    end
  end
  for _, path in ipairs(require("internal.ignored_files")) do
    report.problem(
      path .. " is ignored, since a function of that name is built in",
      "rename that file"
    )
  end
  if own[1] then report.fact("own profiles", table.concat(own, ", ")) end
end
