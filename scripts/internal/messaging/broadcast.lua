-- `bridge.broadcast`: sends one message to many panes at once.
local profiles = require("internal.agent.profiles")

---@param server bridge.Server
---@return bridge.Pane[]
local function all_agents(server)
  local panes, agents = server:panes(), {}
  for i, processes in ipairs(server:processes(panes)) do
    agents[#agents + 1] = profiles.is_agent((profiles.name_of(processes))) and panes[i] or nil
  end
  return agents
end

---@param server bridge.Server
---@param selector string|table|nil
---@param text string
---@param options bridge.BroadcastOptions
---@return bridge.Delivery[]
local function broadcast(server, selector, text, options)
  if options.ask and options.raw then
    bridge.fail("argument", "an answer is found by the header, which raw drops")
  end
  if not bridge.text.clean(text):find("%S") then bridge.fail("invalid", "the message is empty") end
  local me, receivers = bridge.self(), {}
  for _, pane in ipairs(selector and server:panes(selector) or all_agents(server)) do
    receivers[#receivers + 1] = pane ~= me and pane or nil
  end
  local what = selector and "pane of that name" or "agent"
  if not receivers[1] then
    bridge.fail("not_found", "there is no other " .. what .. " to send to")
  end

  ---@param pane bridge.Pane
  ---@param result bridge.Delivery
  local function deliver(pane, result)
    if options.ask then
      result.answer, result.id =
        require("internal.messaging.ask").with_id(pane, text, { timeout = options.timeout })
      result.outcome = "answered"
    else
      local same = { raw = options.raw, hold = options.hold, timeout = options.timeout }
      result.outcome, result.id, result.reason = pane:send(text, same)
    end
  end
  return bridge.within("sender", me or false, function()
    return bridge.map(receivers, function(pane)
      local result = { pane = pane, outcome = "failed" }
      local ok, err = pcall(deliver, pane, result)
      result.error = not ok and err or nil
      return result
    end)
  end)
end

local options = "{ask: boolean, raw: boolean, hold: boolean, timeout: seconds}"
return bridge.define(
  "bridge.broadcast(self: server, selector: string|pane|table?, text: string, " .. options .. ")",
  broadcast
)
