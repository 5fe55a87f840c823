-- `bridge.up` and `bridge.launch`: start a team's missing members. `launch` is a team of one.
local labels, option = require("internal.layout.labels"), require("internal.options")
local panes, plan = require("internal.team.panes"), require("internal.team.plan")
local profiles, records = require("internal.agent.profiles"), require("internal.team.records")

local up = {}

---Each member's pane, if it has one. Raises if another pane has a label that is needed.
---@param server bridge.Server
---@param team bridge.TeamPlan
---@param existing bridge.MemberPane[]
---@return table<integer, bridge.MemberPane>
local function match_panes(server, team, existing)
  local own = {}
  for i, member in ipairs(team) do
    local found = panes.find(existing, member)
    own[i] = found and (team.id or found.stopped) and found or nil
    if not own[i] or own[i].stopped then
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
---@return bridge.MemberPane[]
local function start_programs(server, team)
  local existing = panes.list(server, team.id)
  local own = match_panes(server, team, existing)
  if team.id then records.add(team.id) end
  bridge.ensure(function()
    for i, member in ipairs(team) do
      if not own[i] then
        own[i] = panes.add(server, team, member, existing)
        existing[#existing + 1] = own[i]
      end
      if own[i].stopped then own[i].pane:name(member.label) end
    end
    for i, member in ipairs(team) do
      if team.id and member.worktree then records.add_server(team.id, panes.socket(server)) end
      if own[i].stopped then panes.start_program(own[i].pane, team.id, member) end
      own[i].stopped = false
    end
  end, function()
    for _, found in pairs(own) do
      if found.stopped then found.pane:kill() end
    end
  end)
  return own
end

---Waits until a member is ready, and sends its prompt. It does nothing if start-up is already over.
---@param member bridge.Plan
---@param result bridge.Started
---@param timeout number
local function finish_startup(member, result, timeout)
  local pane = assert(result.pane):refresh()
  local id = pane:screen({ options = { option.starting } }).options[option.starting]
  if not id then return end
  local ok, dialog = pcall(require("internal.team.ready"), pane, member, timeout)
  local err = not ok and dialog --[[@as bridge.Error]]
  if err and err.kind == "dead" then
    result.pane = nil
    pane:kill()
    error(err, 0)
  end
  panes.close_on_exit(pane)
  for _, flag in ipairs(require("internal.team.command").lacking(pane)) do
    bridge.log("warning: the agent in " .. pane .. " should be started with " .. flag)
  end
  local ready = ok and not dialog
  if member.prompt and (ready or profiles.is_agent((pane:agent()))) then
    result.prompt = require("internal.team.first_prompt")(pane, member.prompt, id)
  elseif ready then
    pane:set({ [option.starting] = false })
  end
  local about_prompt = result.prompt and "; the prompt is " .. result.prompt
    or member.prompt and "; the prompt was not sent"
    or ""
  if err then
    local hint = "the pane stays open" .. about_prompt
    bridge.fail(err.kind, err.message, { detail = err.detail, hint = hint })
  elseif dialog then
    local what = dialog.kind == "trust" and "whether to trust its folder" or "a question"
    bridge.log(pane .. " asks " .. what .. ", which a person has to answer there" .. about_prompt)
  end
  result.outcome = dialog and "blocked" or "ready"
end

---A member that fails to start has the error in its result.
---@param server bridge.Server
---@param team bridge.TeamPlan
---@param timeout number?
---@return bridge.Started[]
local function start(server, team, timeout)
  local own = records.with_lock(
    function() return match_panes(server, team, panes.list(server, team.id)) end
  )
  for i, member in ipairs(team) do
    if member.worktree then enter_worktree(team, member, own[i] and not own[i].stopped) end
  end
  own = records.with_lock(function() return start_programs(server, team) end)
  return bridge.map(own, function(found, i)
    local result = { label = team[i].label, pane = found.pane, outcome = "running" }
    local ok, err = pcall(finish_startup, team[i], result, timeout or 60)
    if not ok then
      result.outcome, result.error = "failed", err
    end
    return result
  end)
end

---Like `bridge.up`, but it returns only the results, and a member's failure does not raise.
---@param server bridge.Server
---@param team string|bridge.Team
---@param options { timeout?: number }
---@return bridge.Started[]
function up.try(server, team, options)
  return start(server, require("internal.team.definition").load(server, team), options.timeout)
end

---@return table<string, bridge.Pane>, bridge.Started[]
local function start_all(...)
  local by_label, results = {}, up.try(...)
  for _, result in ipairs(results) do
    if result.error then error(result.error, 0) end
    by_label[result.label] = result.pane
  end
  return by_label, results
end

up.up = bridge.define("bridge.up(self: server, team: string|table, {timeout: seconds})", start_all)

---@param server bridge.Server
---@param label string
---@param options bridge.LaunchOptions
---@return bridge.Pane, bridge.Started
local function launch(server, label, options)
  plan.require_local(server)
  local team = { name = "agents", plan.new(server, label, options, { cwd = "." }) }
  local result = start(server, team, options.timeout)[1]
  if result.error then error(result.error, 0) end
  return assert(result.pane), result
end

local OPTIONS = "{timeout: seconds, " .. plan.FIELDS .. "}"
up.launch = bridge.define("bridge.launch(self: server, label: string, " .. OPTIONS .. ")", launch)

return up
