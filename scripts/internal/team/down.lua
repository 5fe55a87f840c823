local records, seats = require("internal.team.records"), require("internal.team.seats")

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
      local outcome = reason and "kept" or "removed"
      table.insert(
        results,
        { outcome = outcome, name = path, reason = reason and tostring(reason) }
      )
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
  require("internal.team.plan").require_local(server)
  local id, results = require("internal.team.file").identity(team), {}
  records.exclusively(function()
    local taken, others = seats.list(server, id), {}
    local me = taken[1] and bridge.self()
    if not options.force then require("internal.team.unfinished")(taken, me) end
    for i, seat in ipairs(taken) do
      results[i] = { outcome = "closed", name = seat.pane.label or seat.pane.id }
      others[#others + 1] = seat.pane ~= me and seat.pane or nil
    end
    close(others, records.worktrees(id)[1] ~= nil)
    remove_worktrees(server, id, results)
    -- A member that calls this ends with its pane.
    if me and #others < #taken then me:kill() end
  end)
  return results
end

return bridge.define("bridge.down(self: server, team: string|table, {force: boolean})", down)
