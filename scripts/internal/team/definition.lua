-- Reads and checks the definition of a team, from its file or its table.
local groups, plan = require("internal.layout.groups"), require("internal.team.plan")

local definition = {}

---A team's id: the path of its file, or else the current folder and its name.
---@param team string|bridge.Team
---@return string
function definition.identity(team)
  local name = type(team) == "table" and team.name or team
  if type(name) ~= "string" then
    bridge.fail("argument", "a team that is given as a table needs a name")
  end
  ---@cast name string
  local found = bridge.fs.stat(name)
  if found and not found.folder then return found.path end
  local folder, rest = name:match("^(.*/)(.*)$")
  found = bridge.fs.stat(folder or ".")
  return found and found.path .. "/" .. (rest or name) or name
end

---Calls `fn`. If that fails, the error is prefixed with `place`, and speaks of fields, not options.
---@param place string
---@param fn function
local function with_place(place, fn)
  local ok, result = pcall(fn)
  if ok then return end
  local message = tostring(result):gsub("^fields: ", ""):gsub("option '", "field '")
  local hint = result.hint and result.hint:gsub("^its options", "its fields")
  bridge.fail(result.kind or "invalid", place .. ": " .. message, { hint = hint })
end

---Splits a table into its list and its named fields, which it checks.
---@param given table
---@param fields string
---@return any[], table
local function split(given, fields)
  local list, named = {}, {}
  for key, value in pairs(given) do
    (type(key) == "number" and list or named)[key] = value
  end
  return list, bridge.define("fields({" .. fields .. "})", function(valid) return valid end)(named)
end

---@param server bridge.Server
---@param given any
---@param shared table
---@return bridge.Plan
local function member(server, given, shared)
  if type(given) ~= "table" or type(given[1]) ~= "string" then
    bridge.fail("invalid", "a member is a table that starts with its label", {
      hint = 'such as { "reviewer", command = "codex" }',
    })
  end
  local list, fields = split(given, plan.FIELDS)
  if table.maxn(list) > 1 then
    bridge.fail("invalid", "only the label goes without a name", { hint = 'write command = "..."' })
  end
  return plan.new(server, list[1], fields, shared)
end

---@param path string
---@return table
local function evaluate(path)
  local chunk, problem = loadfile(path)
  if not chunk then bridge.fail("invalid", tostring(problem)) end
  local team = assert(chunk)()
  if type(team) ~= "table" then
    bridge.fail("invalid", path .. " returns no team", {
      hint = 'it should end like: return { { "reviewer", command = "codex" } }',
    })
  end
  return team
end

---@class bridge.TeamPlan
---@field id? string Absent for a pane that belongs to no team.
---@field name string
---@field [integer] bridge.Plan

---@param server bridge.Server
---@param team string|bridge.Team
---@return bridge.TeamPlan
function definition.load(server, team)
  plan.require_local(server)
  local id = definition.identity(team)
  local folder, stem = id:match("^(.*)/(.*)$")
  local place = type(team) == "string" and team or "team " .. tostring(team.name)
  local given = type(team) == "string" and evaluate(team) or team --[[@as table]]
  local members, shared
  with_place(place, function()
    members, shared = split(given, "name: string, cwd: string, env: table")
    shared.cwd = plan.resolve(type(team) == "string" and folder .. "/" or ".", shared.cwd)
    shared.name = shared.name or stem:gsub("%.lua$", "")
    groups.name(shared.name, "window")
    if not next(members) then bridge.fail("invalid", "the team has no members") end
  end)
  local plans, seen = { id = id, name = shared.name }, {}
  for i = 1, table.maxn(members) do
    local label = type(members[i]) == "table" and members[i][1]
    local which = type(label) == "string" and "'" .. label .. "'" or i
    with_place(place .. ": member " .. which, function()
      plans[i] = member(server, members[i], shared)
      if seen[label] then bridge.fail("invalid", "two members have this label") end
      seen[plans[i].label] = true
    end)
  end
  return plans
end

return definition
