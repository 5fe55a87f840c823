-- The pane methods that tell which agent runs, and its state.
local profiles = require("internal.agent.profiles")
local STATES = require("internal.agent.states")

local methods = {}

---@param pane bridge.Pane
---@return string, bridge.Profile, bridge.Process?
local function agent(pane)
  local name, process = profiles.name_of(pane:processes())
  return name, (profiles.get(name)), process
end

methods.agent = bridge.define("pane:agent(self: pane)", agent)

---@param pane bridge.Pane
---@param screen bridge.Screen?
---@return bridge.State, bridge.Observation
local function state(pane, screen)
  local seen = require("internal.agent.observer").observe(pane, screen)
  return seen.state, seen
end

methods.state = bridge.define("pane:state(self: pane, screen: screen?)", state)

---@param pane bridge.Pane
---@param states bridge.State|bridge.State[]
---@param options { timeout?: number }
---@return bridge.State, bridge.Observation
local function wait_state(pane, states, options)
  local list = type(states) == "table" and states or { states } ---@type any
  local known, wanted = {}, {}
  for _, name in ipairs(STATES) do
    known[name] = true
  end
  if not list[1] then bridge.fail("argument", "pane:wait_state: the list of states is empty") end
  for _, name in ipairs(list) do
    if not known[name] then
      local all = "give one state or a list of them: " .. table.concat(STATES, ", ")
      bridge.fail("argument", "pane:wait_state: there is no state '" .. name .. "'", {
        hint = not tostring(name):find("%W") and bridge.text.suggest(name, STATES) or all,
      })
    end
    wanted[name] = true
  end
  local what = "the state " .. table.concat(list, " or ")
  local ok, found, seen = pcall(pane.watch, pane, function(screen)
    local now, seen = state(pane, screen)
    if wanted[now] then return now, seen end
    return nil, "it is " .. now .. " (" .. seen.rule .. ")", seen.recheck
  end, { timeout = options.timeout, what = what, read = true })
  if ok then return found, seen end
  if wanted.dead and bridge.is(found, "dead") then
    return "dead", { state = "dead", rule = "the pane is gone" }
  end
  error(found, 0)
end

methods.wait_state = bridge.define(
  "pane:wait_state(self: pane, states: string|strings, {timeout: seconds})",
  wait_state
)

return methods
