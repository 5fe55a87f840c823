---@type bridge.Command
return {
  summary = "Close a team's panes, and remove its worktrees that hold no work",
  description = [[
It closes nothing while a member is working, shows a dialog, has a draft or has held messages.
It does not run the file, which need not exist any more. No branch is deleted.]],
  mcp = false,
  args = { { "file", type = "path", optional = true, help = "default: the team of this folder" } },
  flags = { force = { type = "boolean", help = "close the panes whatever they are doing" } },
  run = function(o)
    local team = require("internal.team.down").find(bridge.server, o.file)
    return bridge.down(team, { force = o.force })
  end,
  format = function(results)
    local lines = {}
    for i, r in ipairs(results) do
      lines[i] = r.outcome .. " " .. r.name .. (r.reason and ": " .. r.reason or "")
    end
    return lines[1] and bridge.text.printable(table.concat(lines, "\n")) or "nothing of it is up"
  end,
}
