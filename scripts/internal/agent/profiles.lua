-- Tells which file in agents/ knows a pane's program.
local profiles = {}

---@type table<string, bridge.Profile>
local loaded = {}
---Answers by command line, since many panes run the same one.
local known, known_count = {}, 0
local names, own = bridge.scripts("agents")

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

---A bundled agent's profile is loaded only for a command line that holds its name: loading them all would
---take as long as the rest of a command.
---@param process bridge.Process
---@return string|false
local function recognise(process)
  local line = table.concat(process.argv, "\0")
  if known[line] ~= nil then return known[line] end
  if known_count > 500 then
    known, known_count = {}, 0
  end
  local found = false ---@type string|false
  for _, name in ipairs(names) do
    if not found and (own[name] or name == "shell" or line:find(name, 1, true)) then
      loaded[name] = loaded[name] or load_profile(name)
      local matches = loaded[name].matches
      found = matches and matches(process) and name or false
    end
  end
  known[line], known_count = found, known_count + 1
  return found
end

---The first agent among a pane's foreground processes; else a shell; else "generic".
---@param processes bridge.Process[]
---@return string name
---@return bridge.Profile
---@return bridge.Process?
function profiles.of(processes)
  local name = "generic"
  for _, process in ipairs(processes) do
    local found = recognise(process)
    if found and found ~= "shell" then return found, loaded[found], process end
    name = found or name
  end
  loaded[name] = loaded[name] or load_profile(name)
  return name, loaded[name]
end

---Every agent's profile, for a screen that no process explains.
---@return bridge.Profile[]
function profiles.agents()
  local all = {}
  for _, name in ipairs(names) do
    if profiles.is_agent(name) then
      loaded[name] = loaded[name] or load_profile(name)
      all[#all + 1] = loaded[name]
    end
  end
  return all
end

---@param name string
---@return boolean
function profiles.is_agent(name) return name ~= "shell" and name ~= "generic" end

return profiles
