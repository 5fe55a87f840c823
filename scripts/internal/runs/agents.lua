-- Checks that a resumed run talks to the same agent conversations as before.
-- Later steps rely on what earlier steps told those agents.
local journal, observer = require("internal.runs.journal"), require("internal.agent.observer")

local agents = {}

---@class bridge.RunAgent
---@field agent string Its profile.
---@field process integer
---@field conversation? string

---The stored agents that have not been seen since the run was resumed, by key.
local unchecked = {}
for _, record in ipairs(journal.earlier) do
  if record.target then unchecked[record.key] = record end
end

---@param pane bridge.Pane
---@return string key
---@return bridge.Address? server unless it is the run's own
local function key_of(pane)
  local key, address = "agent " .. (pane.label or pane.id), pane.server.address
  if pane.server == bridge.server then return key end
  address.reason = nil
  address = bridge.json.object(address)
  return key .. " " .. bridge.json.encode(address), address
end

---@param pane bridge.Pane
---@return bridge.RunAgent
function agents.identify(pane)
  local agent = observer.identify(pane)
  local conversation = observer.conversation(agent)
  local current = conversation and observer.consult(conversation.current, conversation)
  return { agent = agent.name, process = agent.pid, conversation = current and current.id }
end

---A new process on the same conversation is the same agent. A cleared one is not.
---@param before bridge.RunAgent
---@param now bridge.RunAgent
---@return boolean
function agents.same(before, now)
  if before.conversation then return before.conversation == now.conversation end
  return before.process == now.process
end

---Records that a step has sent a message to the agent in a pane.
---@param pane bridge.Pane
function agents.remember(pane)
  if not journal.is_enabled() then return end
  local record = agents.identify(pane) --[[@as table]]
  record.target, record.key, record.on = pane.label or pane.id, key_of(pane)
  journal.write(record, { sync = false })
end

---Ends the run if the agent in a pane is not in the conversation that the earlier run used.
---@param pane bridge.Pane
function agents.check(pane)
  local key = key_of(pane)
  local before = unchecked[key]
  local now = before and agents.identify(pane)
  if not (now and require("internal.agent.profiles").is_agent(now.agent)) then return end
  if not agents.same(before, now) then
    journal.refuse("the agent in pane " .. pane .. " is not in the conversation that the run used")
  end
  unchecked[key] = nil
end

local checked_all = false

---Checks the agents that can be found now. The others are checked when a step asks them.
function agents.check_all()
  if checked_all then return end
  for _, record in pairs(unchecked) do
    local server = record.on and bridge.connect(record.on) or bridge.server
    local found, pane = pcall(server.pane, server, record.target)
    if found then agents.check(pane) end
  end
  checked_all = true
end

return agents
