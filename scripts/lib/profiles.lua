-- Tells which file in agents/ knows a pane's program.
local profiles = {}

---@type { name: string, profile: bridge.Profile }[]?
local ordered
---Answers by command line, since many panes run the same one.
local known, known_count = {}, 0

---A profile that does not load still keeps input away from the program of its name.
---@param name string
---@return bridge.Profile
local function load_profile(name)
  local ok, profile = pcall(require, "agents." .. name)
  if ok and type(profile) == "table" and profile.classify then return profile end
  bridge.log(
    "warning: agents/" .. name .. ".lua is broken:",
    ok and "it returns no classify" or profile
  )
  return {
    matches = function(process) return require("lib.screens").program(process) == name end,
    classify = function() return { state = "unknown", rule = "its profile is broken" } end,
    submit = { key = "Enter" },
  }
end

---@param process bridge.Process
---@return { name: string, profile: bridge.Profile }|false
local function recognise(process)
  local key = table.concat(process.argv, "\0")
  if known[key] ~= nil then return known[key] end
  if not ordered then
    local all = {}
    for i, name in ipairs(bridge.scripts("agents")) do
      all[i] = { name = name, profile = load_profile(name) }
    end
    ordered = all
  end
  if known_count > 500 then
    known, known_count = {}, 0
  end
  known[key], known_count = false, known_count + 1
  for _, entry in ipairs(ordered) do
    if entry.profile.matches and entry.profile.matches(process) then
      known[key] = entry
      break
    end
  end
  return known[key]
end

---The first agent among a pane's foreground processes; else a shell; else "generic".
---@param processes bridge.Process[]
---@return string name
---@return bridge.Profile
---@return bridge.Process?
function profiles.of(processes)
  local shell
  for _, process in ipairs(processes) do
    local entry = recognise(process)
    if entry and entry.name ~= "shell" then return entry.name, entry.profile, process end
    shell = shell or entry
  end
  if shell then return shell.name, shell.profile end
  return "generic", require("agents.generic")
end

---@param name string
---@return boolean
function profiles.is_agent(name) return name ~= "shell" and name ~= "generic" end

return profiles
