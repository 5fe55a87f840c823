---The team that was asked for, or the only one of the current folder.
---@param given string?
---@return string
local function choose(given)
  local identity, known =
    require("internal.team.file").identity, require("internal.team.records").teams()
  local found, here = {}, identity("./")
  for _, id in ipairs(known) do
    local fits = given and id == identity(given) or not given and id:match("^.*/") == here
    found[#found + 1] = fits and id or nil
  end
  local file = given and bridge.fs.stat(given)
  if file and not file.folder then return file.path end
  if #found ~= 1 then
    bridge.fail(
      found[1] and "ambiguous" or "not_found",
      given and "there is no team " .. given
        or (found[1] and "several teams are" or "no team is") .. " up in this folder",
      { hint = known[1] and "name one of: " .. table.concat(known, ", ") }
    )
  end
  return found[1]
end

---@type bridge.Command
return {
  summary = "Close the panes that up made, and remove its worktrees that hold no work",
  description = [[
It closes nothing while a member works, shows a dialog, has a draft or has held messages.
It does not run the file, which may have changed or gone. No branch is deleted.]],
  mcp = false,
  args = { { "file", type = "path", optional = true, help = "default: the team of this folder" } },
  flags = { force = { type = "boolean", help = "close the panes whatever they are doing" } },
  run = function(o)
    require("internal.team.plan").require_local(bridge.server)
    return bridge.down(choose(o.file), { force = o.force })
  end,
  format = function(results)
    local lines = {}
    for i, r in ipairs(results) do
      lines[i] = r.outcome .. " " .. r.name .. (r.reason and ": " .. r.reason or "")
    end
    return lines[1] and bridge.text.printable(table.concat(lines, "\n")) or "nothing of it is up"
  end,
}
