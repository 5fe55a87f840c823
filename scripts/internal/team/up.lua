-- Starts the members of a team that are missing. `spawn` is a team of one with no identity.
local labels, records = require("internal.layout.labels"), require("internal.team.records")
local profiles, seats = require("internal.agent.profiles"), require("internal.team.seats")

---Each member's seat, if it has one. Raises if a label that is needed is another pane's.
---@param server bridge.Server
---@param team bridge.TeamPlan
---@param taken bridge.Seat[]
---@return table<integer, bridge.Seat>
local function survey(server, team, taken)
  local own = {}
  for i, member in ipairs(team) do
    local seat = seats.find(taken, member)
    own[i] = seat and (team.id or seat.vacant) and seat or nil
    if not own[i] or own[i].vacant then
      labels.check(server, member.label, own[i] and own[i].pane)
    end
  end
  return own
end

---@param team bridge.TeamPlan
---@param member bridge.Plan
---@param running boolean?
local function enter_worktree(team, member, running)
  local tree = assert(member.worktree)
  if team.id then records.add(team.id, tree.path) end
  local worktrees = require("internal.team.worktrees")
  local root = worktrees.ensure(tree, team.id or "")
  if not running then worktrees.check_commit(tree, root) end
  -- The branch may not have the folder.
  member.cwd = bridge.fs.stat(root .. "/" .. tree.prefix) and root .. "/" .. tree.prefix or root
end

---@param server bridge.Server
---@param team bridge.TeamPlan
---@return bridge.Pane[]
local function seat_all(server, team)
  local taken, panes = seats.list(server, team.id), {}
  local own = survey(server, team, taken)
  if team.id then records.add(team.id) end
  bridge.ensure(function()
    for i, member in ipairs(team) do
      if not own[i] then
        own[i] = seats.add(server, team, member, taken)
        taken[#taken + 1] = own[i]
      end
      panes[i] = own[i].vacant and own[i].pane:name(member.label) or own[i].pane
    end
    for i, member in ipairs(team) do
      if team.id and member.worktree then records.add_server(team.id, seats.socket(server)) end
      if own[i].vacant then seats.fill(panes[i], team.id, member) end
      own[i].vacant = false
    end
  end, function()
    for _, seat in pairs(own) do
      if seat.vacant then seat.pane:kill() end
    end
  end)
  return panes
end

---Sees a member through its start-up, unless that is over.
---@param member bridge.Plan
---@param result bridge.Started
---@param timeout number
local function settle(member, result, timeout)
  local pane = assert(result.pane):refresh()
  local id = pane:screen({ options = { seats.STARTING } }).options[seats.STARTING]
  if not id then return end
  local ok, dialog = pcall(require("internal.team.ready"), pane, member, timeout)
  local err = not ok and dialog --[[@as bridge.Error]]
  if err and err.kind == "dead" then
    result.pane = nil
    pane:kill()
    error(err, 0)
  end
  seats.release(pane)
  for _, flag in ipairs(require("internal.team.command").lacking(pane)) do
    bridge.log("warning: the agent in " .. pane .. " should be started with " .. flag)
  end
  local clear = ok and not dialog
  if member.prompt and (clear or profiles.is_agent((pane:agent()))) then
    result.prompt = require("internal.team.first_prompt")(pane, member.prompt, id)
  elseif clear then
    pane:set({ [seats.STARTING] = false })
  end
  local fate = result.prompt and "; the prompt is " .. result.prompt
    or member.prompt and "; the prompt was not sent"
    or ""
  if err then
    local hint = "the pane stays open" .. fate
    bridge.fail(err.kind, err.message, { detail = err.detail, hint = hint })
  elseif dialog then
    local what = dialog.kind == "trust" and "whether to trust its folder" or "a question"
    bridge.log(
      ("%s asks %s, which a person has to answer there%s"):format(tostring(pane), what, fate)
    )
  end
  result.outcome = dialog and "blocked" or "ready"
end

---A member that fails to start has the error in its result.
---@param server bridge.Server
---@param team bridge.TeamPlan
---@param timeout number?
---@return bridge.Started[]
return function(server, team, timeout)
  local own = records.exclusively(
    function() return survey(server, team, seats.list(server, team.id)) end
  )
  for i, member in ipairs(team) do
    if member.worktree then enter_worktree(team, member, own[i] and not own[i].vacant) end
  end
  local panes = records.exclusively(function() return seat_all(server, team) end)
  return bridge.map(panes, function(pane, i)
    local result = { label = team[i].label, pane = pane, outcome = "running" }
    local ok, err = pcall(settle, team[i], result, timeout or 60)
    if not ok then
      result.outcome, result.error = "failed", err
    end
    return result
  end)
end
