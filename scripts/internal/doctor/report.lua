-- Runs the checks of `doctor`, and collects what they find.

---@class bridge.Report
---@field fact fun(name: string, value: string)
---@field problem fun(problem: any, next_step: string) An error's own hint replaces `next_step`.

---@return { facts: table[], problems: table[], ok: boolean }
return function()
  local facts, problems, report = {}, {}, {}
  function report.fact(name, value) table.insert(facts, { name = name, value = value }) end
  function report.problem(problem, next_step)
    local hint = type(problem) == "table" and problem.hint
    table.insert(problems, { problem = tostring(problem), next_step = hint or next_step })
  end
  require("internal.doctor.server")(report)
  require("internal.doctor.user_files")(report)
  require("internal.doctor.setup")(report)
  return { facts = facts, problems = problems, ok = #problems == 0 }
end
