---@type bridge.Command
return {
  summary = "Check the connection to tmux, and say what to do about each problem",
  effect = "read",
  run = function()
    local report = require("internal.doctor.report")()
    return report, report.ok and 0 or 1
  end,
  format = function(report)
    local rows = {}
    for i, fact in ipairs(report.facts) do
      rows[i] = { fact.name .. ":", fact.value }
    end
    local lines = { bridge.text.table(rows), "" }
    for _, found in ipairs(report.problems) do
      lines[#lines + 1] = "problem: " .. found.problem .. "\n   next: " .. found.next_step
    end
    lines[#lines + 1] = report.ok and "Status: OK" or "Status: ISSUES DETECTED"
    return bridge.text.printable(table.concat(lines, "\n"))
  end,
}
