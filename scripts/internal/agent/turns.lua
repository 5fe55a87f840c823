-- Finds a message in an agent's conversation, and the answer to it.
local observer = require("internal.agent.observer")

local turns = {}

---Follows the turn of the message with `id`. The result gives nil until that is stored.
---@param agent bridge.Agent
---@param id string
---@param since number a Unix time before it was sent
---@param is_resting? fun(): boolean? whether the pane shows no work, if the caller has just looked
---@return fun(): bridge.Turn?, boolean?
function turns.follow(agent, id, since, is_resting)
  local conversation = observer.conversation(agent)
  if not conversation then
    return function() end
  end
  local turn = conversation:turn(id, since, is_resting or function()
    local state = observer.observe(agent.pane).state
    return state == "idle" or state == "draft"
  end)
  return function() return observer.consult(turn) end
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

return turns
