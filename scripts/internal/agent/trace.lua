-- Finds where a message is once it has been submitted: on screen, in the records, or nowhere.
local observer, turns = require("internal.agent.observer"), require("internal.agent.turns")

local trace = {}

---How long a message may be out of sight before the slower witnesses are asked, and how often.
local SLOW_SECONDS = 0.5

---@alias bridge.Arrival
---| "answered" # in the agent's records, and the model has begun to answer it
---| "stored" # in the records
---| "shown" # on screen or in the scrollback, and not in the records
---| "missing" # not in the records, which can be read
---| "nowhere" # in neither the records nor the whole scrollback
---| "unread" # not on screen, and the pane's records have not been found
---| "untraceable" # not on screen, and the agent keeps no records or the message has no id

---@class bridge.MessageTrace
---@field agent bridge.Agent
---@field id? string
---@field has_records boolean
---@field follow fun(): bridge.Turn?, boolean?
---@field turn? bridge.Turn As of the last look.
---@field replied? boolean
---@field resting? boolean
---@field further bridge.Arrival What the slower witnesses last said.
---@field due number When to ask them again.
local Trace = {}
Trace.__index = Trace

---@param agent bridge.Agent
---@param id string? the one in its header
---@param since number a Unix time before it was sent
---@return bridge.MessageTrace
function trace.of(agent, id, since)
  local conversation = id and observer.conversation(agent)
  local self = setmetatable({ agent = agent, id = id, further = "missing" }, Trace)
  self.has_records = conversation and conversation:agent() ~= nil or false
  self.follow = id and turns.follow(agent, id, since, function() return self.resting end)
    or function() end
  self.due = bridge.now() + SLOW_SECONDS
  return self
end

---@param text string
---@param id string
---@return boolean
local function holds(text, id) return text:gsub("%s+", ""):find(id, 1, true) ~= nil end

---@param screen bridge.Screen
---@return bridge.Arrival
function Trace:search_further(screen)
  local pane, conversation = self.agent.pane, assert(observer.conversation(self.agent))
  local current = observer.consult(conversation.current, conversation)
  local scrollback = not screen.alternate
    and pane.server:tmux("capture-pane", "-p", "-S", "-", "-t", pane.id)
  if scrollback and holds(scrollback, self.id) then return "shown" end
  if not (current and current.path) then return "unread" end
  return scrollback and "nowhere" or "missing"
end

---The reason in the notice with which a hook blocked the message, which is the last on screen.
---@param screen bridge.Screen
---@param seen bridge.Observation
---@return string?
function Trace:blocked_on_screen(screen, seen)
  local pattern, reason = (seen.profile.submit or {}).blocked, nil
  if not (pattern and self.id and self.resting) then return nil end
  local text = table.concat(screen.lines, "\n")
  local own = text:find(self.id, 1, true)
  -- With its id out of sight, a notice is its own only if no other message is in sight either.
  if not own and (self.further == "nowhere" or text:find("[tmux-bridge ", 1, true)) then
    return nil
  end
  for found in bridge.re.gmatch(text:sub(own or 1), pattern) do
    reason = found:gsub("%s+", " ")
  end
  return reason
end

---Looks at the records alone.
---@param seen? bridge.Observation none if the agent has exited
---@return bridge.Turn?
function Trace:look_up(seen)
  self.resting = seen and (seen.state == "idle" or seen.state == "draft")
  self.turn, self.replied = self.follow()
  return self.turn
end

---@param screen bridge.Screen
---@param seen bridge.Observation
---@return bridge.Arrival
---@return string? blocked why a hook has blocked it
function Trace:find(screen, seen)
  local turn = self:look_up(seen)
  if turn and turn.blocked then return "missing", turn.text or "" end
  if turn then return self.replied and "answered" or "stored" end
  if not self.id then return "untraceable" end
  local place = holds(table.concat(screen.lines), self.id) and "shown" or nil
  if not place and self.has_records and bridge.now() >= self.due then
    self.further, self.due = self:search_further(screen), bridge.now() + SLOW_SECONDS
  end
  place = place or self.has_records and self.further or "untraceable"
  return place, self:blocked_on_screen(screen, seen)
end

return trace
