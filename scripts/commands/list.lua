---@type bridge.Command
return {
  summary = "List every pane",
  effect = "read",
  run = function()
    local profiles = require("internal.agent.profiles")
    local panes, rows = bridge.panes(), {}
    for i, processes in ipairs(bridge.processes(panes)) do
      local pane, name = panes[i], profiles.name_of(processes)
      rows[i] = {
        target = pane.id,
        session = pane.session,
        window = pane.window,
        index = pane.index,
        width = pane.width,
        height = pane.height,
        process = pane.dead and "(dead)" or profiles.is_agent(name) and name or pane.command,
        label = pane.label,
        cwd = pane.cwd,
        pid = pane.pid,
      }
    end
    return rows
  end,
  format = function(rows)
    local lines = { { "TARGET", "SESSION:WIN", "SIZE", "PROCESS", "LABEL", "CWD", "PID" } }
    local home = (not bridge.address.ssh and os.getenv("HOME") or "") .. "/"
    for i, p in ipairs(rows) do
      local at_home = #home > 2 and (p.cwd .. "/"):sub(1, #home) == home
      local cwd = at_home and "~" .. p.cwd:sub(#home) or p.cwd ~= "" and p.cwd or "-"
      local place, size = p.session .. ":" .. p.window, p.width .. "x" .. p.height
      lines[i + 1] = { p.target, place, size, p.process, p.label or "-", cwd, p.pid }
    end
    return bridge.text.table(lines)
  end,
}
