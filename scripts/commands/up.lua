---@type bridge.Command
return {
  summary = "Start the members of a team that are missing",
  description = [[
The file is run as Lua, and returns a list of members:
  return { { "author", command = "claude", worktree = "feature" }, { "reviewer", command = "codex" } }
Exits 1 if a member fails or is blocked by a start-up dialog, and 124 if one is not ready in time.]],
  mcp = false,
  args = { { "file", type = "path" } },
  flags = { timeout = { type = "duration", default = 60, help = "how long start-up may take" } },
  run = function(o)
    local results = require("internal.team.up").try(bridge.server, o.file, { timeout = o.timeout })
    local rows, code = {}, 0
    for i, result in ipairs(results) do
      local err = result.error
      if err then
        local lines = { "error: " .. tostring(err), err.detail }
        lines[#lines + 1] = err.hint and "hint: " .. err.hint
        io.stderr:write(bridge.text.printable(table.concat(lines, "\n")), "\n")
      end
      local late = err and err.kind == "timeout" and code ~= 1
      code = late and 124 or (err or result.outcome == "blocked") and 1 or code
      rows[i] = require("internal.team.output").row(result)
    end
    return rows, code
  end,
  format = function(rows) return require("internal.team.output").format(rows) end,
}
