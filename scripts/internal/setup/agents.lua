-- Lists the agents that `setup` supports, with their paths on this machine.
local profiles = require("internal.agent.profiles")

local agents = {}

---@class bridge.Installable: bridge.Setup
---@field name string

---@class bridge.Change
---@field outcome "added"|"updated"|"unchanged"|"kept"|"removed"|"absent"
---@field path string
---@field note? string

---@param path string
---@return string
local function expand(path)
  local name, default, rest = path:match("^%${([%w_]+):%-(.-)}(.*)$")
  local value = name and os.getenv(name) or ""
  if value ~= "" then return value .. rest end
  path = name and default .. rest or path
  if path:sub(1, 1) ~= "~" then return path end
  local home = os.getenv("HOME") or ""
  if home == "" then bridge.fail("system", "HOME is not set") end
  return home .. path:sub(2)
end

---@return string[]
function agents.names()
  local names = {}
  for _, name in ipairs(profiles.names()) do
    names[#names + 1] = profiles.setup(name) and name or nil
  end
  return names
end

---@param name string
---@return bridge.Installable
function agents.get(name)
  local setup, config = assert(profiles.setup(name)), {}
  for i, path in ipairs(setup.config) do
    config[i] = expand(path)
  end
  return {
    name = name,
    skills = expand(setup.skills),
    config = config,
    servers = setup.servers,
    add = setup.add,
    remove = setup.remove,
  }
end

return agents
