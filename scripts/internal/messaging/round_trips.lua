-- Counts the round trips between agents, so that they do not answer each other for ever.
-- A message from an agent continues the chain of
-- the last message that this agent was given, and a pane option holds that chain's length.
local observer, profiles = require("internal.agent.observer"), require("internal.agent.profiles")

local round_trips = {}

local OPTION = require("internal.options").chain
local ROUND_TRIPS = 50
local RECENT_BYTES = 8 * 1024 * 1024

round_trips.REASON = "agents have answered each other "
  .. ROUND_TRIPS
  .. " times with no turn by a person"

---How many messages from panes the agent has had since a person's last, as far as its records tell.
---@param agent bridge.Agent
---@return number
local function since_a_person(agent)
  local conversation, count = observer.conversation(agent), math.huge
  local texts = conversation and observer.consult(conversation.messages, conversation, RECENT_BYTES)
  for _, text in ipairs(texts or {}) do
    local from_pane = select(2, text:gsub("%[tmux%-bridge from:[^%]]* pane:", ""))
    count = text:find("[tmux-bridge from:", 1, true) and count + from_pane or 0
  end
  return count
end

---The length of the chain that a message from `sender` ends, and whether that is too long. It is 0
---for a person's message.
---@param sender bridge.Pane?
---@param receiver bridge.Pane
---@return integer
---@return boolean
function round_trips.extend(sender, receiver)
  local agent = sender and observer.identify(sender)
  if not (sender and agent and profiles.is_agent(agent.name)) then return 0, false end
  local other = observer.identify(receiver)
  if not profiles.is_agent(other.name) then return 0, false end
  local note = sender:screen({ options = { OPTION } }).options[OPTION] or ""
  local length = tonumber(note:match("^" .. agent.pid .. " (%d+)") or "") or 0
  if length >= 2 * ROUND_TRIPS then
    local trips = math.min(since_a_person(agent), since_a_person(other))
    length = math.min(length, 2 * trips)
  end
  return length + 1, length >= 2 * ROUND_TRIPS
end

---The pane option for an agent that has been given a message.
---@param pid integer the agent's
---@param length integer the chain's
---@return table<string, string|false>
function round_trips.option(pid, length) return { [OPTION] = length > 0 and pid .. " " .. length } end

return round_trips
