-- The agents that `setup` knows, with their paths on this machine.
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
  for _, name in ipairs((bridge.scripts("agents"))) do
    local ok, profile = pcall(require, "agents." .. name)
    if ok and type(profile) == "table" and profile.setup then names[#names + 1] = name end
  end
  return names
end

---@param name string
---@return bridge.Installable
function agents.get(name)
  local setup, config = require("agents." .. name).setup, {}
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
