-- Loads the files in agents/, and tells which one knows a program.
local profiles = {}

---@type table<string, bridge.Profile>
local loaded = {}
---What is wrong with a profile, by its name.
---@type table<string, string>
local problems = {}
---Profile names by command line, since many panes run the same command.
local known, known_count = {}, 0
local names, own = bridge.scripts("agents")

---Replaces a broken profile by one that only recognises its program, to keep input away from that.
---@param name string
---@param problem string
---@param program any what the broken one gives as its program
local function mark_broken(name, problem, program)
  local source = bridge.bundled("agents/" .. name .. ".lua")
  local bundled = source and assert(loadstring(source))()
  problems[name] = "agents/" .. name .. ".lua is broken: " .. problem
  loaded[name] = bundled and { program = bundled.program, matches = bundled.matches }
    or { program = type(program) == "string" and program or name }
  bridge.log("warning: " .. problems[name])
end

---@param name string
---@return bridge.Profile
---@return string? problem
function profiles.get(name)
  if not loaded[name] then
    local ok, profile = pcall(require, "agents." .. name)
    local problem = not ok and tostring(profile)
      or own[name] and require("internal.agent.check").profile(profile, name)
    loaded[name] = profile
    if problem then mark_broken(name, problem, type(profile) == "table" and profile.program) end
  end
  return loaded[name], problems[name]
end

---@return string[]
function profiles.names() return names end

---Whether the profile is a file of the user's. The tests check the bundled ones.
---@param name string
---@return boolean
function profiles.is_own(name) return own[name] == true end

---What `spawn` and `up` add to the command that starts an agent.
---@param name string
---@return string[]
function profiles.flags(name) return profiles.get(name).flags or {} end

---@param name string
---@return bridge.Setup?
function profiles.setup(name) return profiles.get(name).setup end

---The `mcp_session_key` of every profile that has one. This loads them all.
---@return string[]
function profiles.mcp_session_keys()
  local keys = {}
  for _, name in ipairs(names) do
    keys[#keys + 1] = profiles.get(name).mcp_session_key or nil
  end
  return keys
end

---@param name string
---@param process bridge.Process
---@return boolean
local function matches(name, process)
  local profile = profiles.get(name)
  if profile.program and require("lib.screens").program(process) == profile.program then
    return true
  elseif not profile.matches then
    return false
  end
  local ok, result = pcall(profile.matches, process)
  if ok or problems[name] then return ok and result end
  mark_broken(name, "`matches` raised: " .. tostring(result), profile.program)
  return matches(name, process)
end

---A bundled agent's profile is loaded only for a command line that holds its name: loading them all
---would take as long as the rest of a command. The user's own profiles come first.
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
    local possible = not found and (name == "shell" or line:find(name, 1, true))
    if (possible or own[name] and not own[found]) and matches(name, process) then found = name end
  end
  known[line], known_count = found, known_count + 1
  return found
end

---The profile of the first agent among a pane's foreground processes; else "shell"; else "generic".
---@param processes bridge.Process[]
---@return string name
---@return bridge.Process? agent
function profiles.name_of(processes)
  local name = "generic"
  for _, process in ipairs(processes) do
    local found = recognise(process)
    if found and found ~= "shell" then return found, process end
    name = found or name
  end
  return name
end

---@param name string
---@return boolean
function profiles.is_agent(name) return name ~= "shell" and name ~= "generic" end

return profiles
