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
  states = type(states) == "table" and states or { states }
  local known, wanted = {}, {}
  for _, name in ipairs(STATES) do
    known[name] = true
  end
  if not states[1] then bridge.fail("argument", "pane:wait_state: the list of states is empty") end
  for _, name in
    ipairs(states --[=[@as string[]]=])
  do
    if not known[name] then
      local all = "give one state or a list of them: " .. table.concat(STATES, ", ")
      bridge.fail("argument", "pane:wait_state: there is no state '" .. name .. "'", {
        hint = not tostring(name):find("%W") and bridge.text.suggest(name, STATES) or all,
      })
    end
    wanted[name] = true
  end
  local ok, state, seen = pcall(
    pane.watch,
    pane,
    function(screen)
      local state, seen = pane:state(screen)
      if wanted[state] then return state, seen end
      return nil, "it is " .. state .. " (" .. seen.rule .. ")", seen.recheck
    end,
    { timeout = options.timeout, what = "the state " .. table.concat(states, " or "), read = true }
  )
  if ok then return state, seen end
  if wanted.dead and state.kind == "dead" then
    return "dead", { state = "dead", rule = "the pane is gone" }
  end
  error(state, 0)
end

methods.wait_state = bridge.define(
  "pane:wait_state(self: pane, states: string|strings, {timeout: seconds})",
  wait_state
)

return methods
