-- Finds a message in an agent's conversation, and the answer to it.
local observer = require("internal.agent.observer")

local turns = {}

---How long a message may be out of sight before the slower witnesses are asked, and how often.
local SLOW_SECONDS = 0.5

---Follows the turn of the message with `id`. The result gives nil until that is stored.
---@param agent bridge.Agent
---@param id string
---@param since number a Unix time before it was sent
---@return fun(): bridge.Turn?
function turns.follow(agent, id, since)
  local conversation = observer.conversation(agent)
  if not conversation then
    return function() end
  end
  local turn = conversation:turn(id, since, function()
    local state = observer.observe(agent.pane).state
    return state == "idle" or state == "draft"
  end)
  return function() return (observer.consult(turn)) end
end

---@param agent bridge.Agent
---@return boolean
function turns.are_stored(agent) return agent.profile.records ~= nil end

---Whether an answer could be read: from records that this user can read, or else from the screen.
---@param agent bridge.Agent
---@return boolean
function turns.can_read_answers(agent)
  local conversation = observer.conversation(agent)
  return agent.profile.answer ~= nil or conversation ~= nil and conversation:agent() ~= nil
end

---The answer as the profile reads it from the scrollback, for an agent that stores none.
---@param agent bridge.Agent
---@param id string
---@return string?
function turns.answer_on_screen(agent, id)
  local shown = agent.profile.answer and agent.pane:read({ all = true })
  return shown and shown:find(id, 1, true) and agent.profile.answer(shown, id) or nil
end

---Where a message is, once it is not in the input box.
---@alias bridge.Arrival
---| "shown" # in the transcript
---| "stored" # in the agent's records
---| "missing" # not in the records, which can be read
---| "nowhere" # in neither the records nor the whole scrollback
---| "unread" # not on screen, and the pane's records have not been found
---| "untraceable" # not on screen, and the agent keeps no records

---@param text string
---@param id string
---@return boolean
local function holds(text, id) return text:gsub("%s+", ""):find(id, 1, true) ~= nil end

---@param agent bridge.Agent
---@param screen bridge.Screen
---@param id string
---@return bridge.Arrival
local function search_further(agent, screen, id)
  local pane, conversation = agent.pane, assert(observer.conversation(agent))
  local current = observer.consult(conversation.current, conversation)
  local scrollback = not screen.alternate
    and pane.server:tmux("capture-pane", "-p", "-S", "-", "-t", pane.id)
  if scrollback and holds(scrollback, id) then return "shown" end
  if not (current and current.path) then return "unread" end
  return scrollback and "nowhere" or "missing"
end

---Makes a function that says where the message with `id` is.
---@param agent bridge.Agent
---@param id string
---@param since number a Unix time before it was sent
---@return fun(screen: bridge.Screen, seen: bridge.Observation): bridge.Arrival
function turns.tracer(agent, id, since)
  local turn, last, due = nil, "missing", bridge.now() + SLOW_SECONDS
  return function(screen, seen)
    local shown = holds(table.concat(screen.lines), id)
    if shown and seen.composer == "" then return "shown" end
    turn = turn or turns.follow(agent, id, since)
    if turn() then return "stored" end
    if shown or not turns.are_stored(agent) then return shown and "shown" or "untraceable" end
    if bridge.now() >= due then
      last, due = search_further(agent, screen, id), bridge.now() + SLOW_SECONDS
    end
    return last
  end
end

return turns
