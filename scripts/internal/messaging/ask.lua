-- Gives an agent a message in a turn of its own, and waits for the whole answer.
local without_deadlock, await =
  require("internal.messaging.deadlock"), require("internal.messaging.await")
local messages, turns = require("internal.messaging.message"), require("internal.agent.turns")

local ask = {}

local TELL_SECONDS = 0.45
local STORE_SECONDS = 8 -- for an agent at rest to store its turn

---Makes a function that says on stderr when a dialog has stayed open, and so has no approver.
---@param pane bridge.Pane
---@return fun(seen: bridge.Observation)
local function dialog_teller(pane)
  local open, tell_at
  return function(seen)
    local prompt = seen.prompt
    local about = prompt and require("internal.agent.subject")(prompt):gsub("%s+", " ")
    if about ~= open then
      open, tell_at = about, bridge.now() + TELL_SECONDS
    elseif about and bridge.now() >= tell_at then
      bridge.log(pane .. " is waiting for someone to answer a dialog:", about)
      tell_at = math.huge
    end
  end
end

---@param agent bridge.Agent
---@param message bridge.Message
---@return bridge.Turn
local function from_screen(agent, message)
  local pane, text = agent.pane, turns.answer_on_screen(agent, message.id)
  if text then return { status = "done", text = text } end
  local why = "the conversation of pane %s was not found, and the answer on its screen may be cut"
  return bridge.fail("incomplete", why:format(pane), {
    hint = "the message was delivered; see the screen with: tmux-bridge read " .. pane.id,
  })
end

---@param pane bridge.Pane
---@param message bridge.Message
---@param turn fun(): bridge.Turn?
---@param tell fun(seen: bridge.Observation)
---@return bridge.Turn
local function turn_end(pane, message, turn, tell)
  local active_at = bridge.now()
  ---@param screen bridge.Screen
  local function step(screen)
    local state, seen = pane:state(screen)
    local resting, now = state == "idle" or state == "draft", turn()
    -- An agent may store the end of its turn just after it has drawn that.
    while resting and (not now or now.status == "working") and bridge.now() - active_at < 0.5 do
      bridge.sleep(0.01)
      now = turn()
    end
    if now and now.status ~= "working" then return now end
    if seen.agent ~= message.agent or seen.source.pid ~= message.process then
      bridge.fail("dead", message.agent .. " in pane " .. pane .. " exited before it answered")
    end
    if seen.problem then bridge.fail("refused", seen.problem) end
    tell(seen)
    active_at = resting and active_at or bridge.now()
    local late = bridge.now() - active_at > (turns.are_stored(seen.source) and STORE_SECONDS or 1)
    if not now and late then return from_screen(seen.source, message) end
    return nil, "it is " .. state, seen.recheck
  end
  return pane:watch(step, { what = "the answer", every = 0.5 })
end

---@param pane bridge.Pane
---@param message bridge.Message
---@param resumed boolean an earlier run may have sent it
---@return string
local function converse(pane, message, resumed)
  local agent = require("internal.agent.observer").identify(pane)
  local turn = turns.follow(agent, message.id, message.time)
  local tell = dialog_teller(pane)
  local function ended() return resumed and turn() and "delivered" or nil end
  if not ended() then
    messages.log(pane, message, await(pane, message, { ended = ended, on_screen = tell }))
    message.pasted = nil
  end
  local last = turn_end(pane, message, turn, tell)
  if last.blocked then
    bridge.fail("agent", "a hook in pane " .. pane .. " blocked the message: " .. last.text)
  elseif last.status == "interrupted" then
    bridge.fail("interrupted_turn", "the turn in pane " .. pane .. " was interrupted")
  elseif last.status ~= "done" then
    bridge.fail("agent", "the turn in pane " .. pane .. " failed: " .. (last.text or "an error"))
  end
  return last.text or ""
end

---@param agent bridge.Agent
local function refuse_unreadable(agent)
  if agent.name == "shell" or agent.problem or turns.can_read_answers(agent) then return end
  local why = agent.name == "generic" and "is not running a supported agent"
    or turns.are_stored(agent) and "runs an agent whose records this user cannot read"
    or "runs an agent whose profile has neither `records` nor `answer`"
  bridge.fail("refused", ("pane %s %s, so its answer cannot be read"):format(agent.pane, why), {
    hint = "nothing was sent; use `send`, then `wait` and `read`",
  })
end

---@param pane bridge.Pane
---@param text string
---@param options { timeout?: number }
---@return string answer
---@return string id
function ask.with_id(pane, text, options)
  local sender = messages.sender()
  local message = messages.new(pane, text, { ask = true, sender = sender or false })
  refuse_unreadable(require("internal.agent.observer").identify(pane))
  local step = bridge.context("step")
  local note = step and require("internal.runs.steps").question(step, pane, message)
  if note and note.answer then return note.answer, message.id end

  local ok, answer = pcall(without_deadlock, sender, pane, function()
    return bridge.timeout(
      options.timeout or math.huge,
      function() return converse(pane, message, note and note.resumed or false) end
    )
  end)
  if note then note.settle(ok, answer) end
  if not ok then messages.fail(pane, message, answer) end
  messages.log(pane, message, "answered")
  return answer, message.id
end

ask.method = bridge.define(
  "pane:ask(self: pane, text: string, {timeout: seconds})",
  function(...) return (ask.with_id(...)) end
)

return ask
