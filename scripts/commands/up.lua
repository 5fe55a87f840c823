local rows = require("internal.team.rows")

---@type bridge.Command
return {
  summary = "Start the members of a team that are missing",
  description = [[
The file is Lua, and is run. It returns a list of members:
  return { { "author", command = "claude", worktree = "feature" }, { "reviewer", command = "codex" } }
Exits 1 if a member fails or is blocked by a start-up dialog, and 124 if one is not ready in time.]],
  mcp = false,
  args = { { "file", type = "path" } },
  flags = { timeout = { type = "duration", default = 60, help = "for the start-up" } },
  run = function(o)
    local team = require("internal.team.file").load(bridge.server, o.file)
    local list, code = {}, 0
    for i, result in ipairs(require("internal.team.up")(bridge.server, team, o.timeout)) do
      local err = result.error
      if err then
        local lines = { "error: " .. tostring(err), err.detail }
        lines[#lines + 1] = err.hint and "hint: " .. err.hint
        io.stderr:write(bridge.text.printable(table.concat(lines, "\n")), "\n")
      end
      local late = err and err.kind == "timeout" and code ~= 1
      list[i], code =
        rows.of(result), late and 124 or (err or result.outcome == "blocked") and 1 or code
    end
    return list, code
  end,
  format = rows.format,
}
