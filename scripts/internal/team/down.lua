-- `bridge.down`: closes a team's panes, and removes its worktrees that hold no work.
local definition, plan = require("internal.team.definition"), require("internal.team.plan")
local records = require("internal.team.records")

local EXIT_SECONDS = 3

---Closes panes, and gives their programs a moment to write their last files.
---@param panes bridge.Pane[]
---@param wait boolean
local function close(panes, wait)
  local watched, deadline = {}, bridge.now() + EXIT_SECONDS
  for _, pane in ipairs(panes) do
    for _, process in ipairs(wait and not pane.dead and pane:processes() or {}) do
      watched[process.pid] = pane
    end
    pane:kill()
  end
  for pid, pane in pairs(watched) do
    while pane:launch(pid) and bridge.now() < deadline do
      bridge.sleep(0.02)
    end
  end
end

---@param server bridge.Server
---@param path string
---@return string?
local function pane_in(server, path)
  for _, pane in ipairs(require("internal.layout.labels").panes(server)) do
    if (pane.cwd .. "/"):sub(1, #path + 1) == path .. "/" then return "pane " .. pane end
  end
end

---The team may also be up on other servers than this one.
---@param server bridge.Server
---@param id string
---@param path string
---@return string?
local function in_use(server, id, path)
  local pane = pane_in(server, path)
  if pane then return pane .. " is in it" end
  for _, socket in ipairs(records.servers(id)) do
    pane = pane_in(bridge.connect({ socket = socket }), path)
    if pane then return pane .. " of the server " .. socket .. " is in it" end
  end
end

---@param server bridge.Server
---@param id string
---@param results bridge.Closed[]
local function remove_worktrees(server, id, results)
  local worktrees = require("internal.team.worktrees")
  for _, path in ipairs(records.worktrees(id)) do
    local reason
    if worktrees.belongs(path, id) then
      reason = in_use(server, id, path) or select(2, pcall(worktrees.remove, path))
      reason = reason and tostring(reason)
      local outcome = reason and "kept" or "removed"
      table.insert(results, { outcome = outcome, name = path, reason = reason })
    end
    if not reason then records.remove(id, path) end
  end
  records.remove(id)
end

---@param server bridge.Server
---@param team string|bridge.Team
---@param options { force?: boolean }
---@return bridge.Closed[]
local function down(server, team, options)
  plan.require_local(server)
  local id, results = definition.identity(team), {}
  records.with_lock(function()
    local members, others = require("internal.team.panes").list(server, id), {}
    local me = members[1] and bridge.self()
    if not options.force then require("internal.team.busy")(members, me) end
    for i, member in ipairs(members) do
      results[i] = { outcome = "closed", name = member.pane.label or member.pane.id }
      others[#others + 1] = member.pane ~= me and member.pane or nil
    end
    close(others, records.worktrees(id)[1] ~= nil)
    remove_worktrees(server, id, results)
    -- The caller's own pane goes last, since closing it ends this process.
    if me and #others < #members then me:kill() end
  end)
  return results
end

---The id of the team that was named, or else of the only one in the current folder.
---@param server bridge.Server
---@param name string?
---@return string
local function find(server, name)
  plan.require_local(server)
  local file = name and bridge.fs.stat(name)
  if file and not file.folder then return file.path end
  local known, found, wanted = records.teams(), {}, definition.identity(name or "./")
  for _, id in ipairs(known) do
    found[#found + 1] = (name and id or id:match("^.*/")) == wanted and id or nil
  end
  if #found == 1 then return found[1] end
  local problem = name and "there is no team " .. name
    or (found[1] and "several teams are" or "no team is") .. " up in this folder"
  local hint = known[1] and "name one of: " .. table.concat(known, ", ")
  return bridge.fail(found[1] and "ambiguous" or "not_found", problem, { hint = hint })
end

local SIGNATURE = "bridge.down(self: server, team: string|table, {force: boolean})"
return { find = find, method = bridge.define(SIGNATURE, down) }
