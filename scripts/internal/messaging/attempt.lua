-- Makes one attempt to deliver a message, under the pane's lock.
local input_box, ledger =
  require("internal.messaging.input_box"), require("internal.messaging.ledger")
local input, observer = require("internal.agent.input"), require("internal.agent.observer")
local plan, submit = require("internal.messaging.plan"), require("internal.messaging.submit")

local attempt = {}

attempt.OPTIONS = { ledger.OPTION }

local MOST_PASTES, LEAST_LOCK_SECONDS = 3, 0.1

---Observes a screen, and raises unless the program that the message is for is still there.
---@param pane bridge.Pane
---@param screen bridge.Screen
---@param message bridge.Message
---@param open? bridge.OpenDelivery
---@return bridge.Observation
function attempt.look(pane, screen, message, open)
  if screen.dead then bridge.fail("dead", "pane " .. pane .. " is dead: its program has exited") end
  local seen = observer.observe(pane, screen, open and open.agent)
  local name, process = seen.source.name, seen.source.pid
  if name == "shell" or seen.state == "shell" then
    local text = "pane %s is at a shell, which would run the text; any agent there has exited"
    local target = bridge.text.shell(pane.label or pane.id)
    bridge.fail("shell", text:format(pane), {
      hint = "to run a command: tmux-bridge exec " .. target .. " COMMAND",
    })
  elseif name ~= message.agent or process ~= message.process then
    bridge.fail("dead", "the program in pane " .. pane .. " that the message was for has exited")
  end
  return seen
end

---Why the message cannot be pasted now, or nil if it can.
---@param seen bridge.Observation
---@param message bridge.Message
---@return string?
function attempt.obstacle(seen, message)
  if seen.problem then return seen.problem end
  if seen.agent == "generic" then
    local obstacle = seen.state ~= "unknown" and plan.OBSTACLES[seen.state] or nil
    -- Behind a relay, the input box that identifies an agent comes back after a dialog.
    local pane = not seen.source.is_relay and seen.source.pane
    if pane then require("internal.messaging.line_reader").check_mode(pane) end
    return obstacle
  end
  local facts = {
    state = seen.state,
    box = seen.composer == "" and "empty" or "other",
    keys = input.keys(seen, message.head == ""),
  }
  return plan.next({ phase = "waiting", when_idle = message.when_idle }, facts, bridge.now()).reason
end

---@param pane bridge.Pane
---@param screen bridge.Screen
---@param deliveries bridge.Ledger
---@param message bridge.Message
---@param seen bridge.Observation
---@param pasted bridge.Pasted
local function paste(pane, screen, deliveries, message, seen, pasted)
  deliveries.open = {
    id = message.id,
    time = bridge.now(),
    process = message.process,
    agent = seen.agent,
    head = pasted.head,
    working = seen.state == "working" or nil,
    bytes = #pasted.text,
    fingerprint = pasted.fingerprint,
  }
  local set = message.chain
      and require("internal.messaging.round_trips").option(message.process, message.chain)
    or {}
  set[ledger.OPTION] = ledger.option(deliveries)[ledger.OPTION]
  local pastes = input.pastes(seen, pasted.head, pasted.text:sub(#pasted.head + 1))
  message.pasted = true
  local ok, err =
    pcall(pane.input, pane, { pastes = pastes, after = screen, same_program = true, set = set })
  if ok then return end
  message.pasted = bridge.is(err, "timeout", "unreachable") or nil
  error(err, 0)
end

local EXITED = { step = "failed", kind = "lost", reason = "the agent exited before it took it" }
local FAILED_EARLIER = { step = "failed", kind = "lost", reason = "the agent did not confirm it" }

---Finishes the delivery of the open message, whichever sender pasted it.
---@param pane bridge.Pane
---@param deliveries bridge.Ledger
---@param message bridge.Message
---@param pasted bridge.Pasted what is known of the open message
---@return bridge.Action
local function finish(pane, deliveries, message, pasted)
  local open, action = assert(deliveries.open), EXITED
  if open.process == message.process then
    local function look(screen) return attempt.look(pane, screen, message, open) end
    local ok, result = pcall(submit, pane, deliveries, pasted, look)
    -- A command such as /exit ends the agent that takes it.
    local is_own_command = open.head == "" and open.id == message.id
    if is_own_command and open.pressed and bridge.is(result, "dead", "shell") then
      return { step = "done", outcome = open.pressed }
    end
    action = ok and result or error(result, 0)
  end
  if action.step == "hold" then return action end
  open.reported = action.starting
  if not action.starting then
    ledger.close(deliveries, open.id, action.outcome or action.step, message)
  end
  -- A failure to store the outcome, as when the pane has just closed, does not change it.
  pcall(pane.set, pane, ledger.option(deliveries))
  return action
end

---@param pane bridge.Pane
---@param screen bridge.Screen
---@param deliveries bridge.Ledger
---@param message bridge.Message
---@param seen bridge.Observation
---@return bridge.Action
local function paste_and_finish(pane, screen, deliveries, message, seen)
  local pasted = input_box.describe(input.literal(seen, message))
  pasted.fresh = true
  return bridge.ensure(function()
    paste(pane, screen, deliveries, message, seen, pasted)
    return finish(pane, deliveries, message, pasted)
  end, function(err)
    if err == nil then return end
    -- A cancelled sender does not leave its text in the input box.
    pcall(function()
      deliveries, pasted.fresh = ledger.read(pane:screen({ options = attempt.OPTIONS })), nil
      if deliveries.open and deliveries.open.id == message.id then
        finish(pane, deliveries, message, pasted)
      end
    end)
  end)
end

---@param pane bridge.Pane
---@param message bridge.Message
---@param ended? fun(): string?
---@return bridge.Action
local function locked(pane, message, ended)
  local screen = pane:screen({ options = attempt.OPTIONS })
  local deliveries = ledger.read(screen)
  local earlier, open = ledger.outcome(deliveries, message.id), deliveries.open
  if earlier == "failed" then return FAILED_EARLIER end
  if earlier then return { step = "done", outcome = earlier, follow = earlier ~= "sent" } end
  local seen = attempt.look(pane, screen, message, open)
  if open then
    local mine = open.id == message.id
    local pasted = { head = open.head, fingerprint = open.fingerprint }
    if mine then pasted = input_box.describe(input.literal(seen, message)) end
    local action = finish(pane, deliveries, message, pasted)
    return (mine or action.step == "hold") and action or locked(pane, message, ended)
  end

  local obstacle = attempt.obstacle(seen, message)
  if obstacle then return { step = "hold", reason = obstacle } end
  local outcome = ended and ended()
    or seen.agent == "generic"
      and require("internal.messaging.line_reader").give(pane, screen, deliveries, message, seen)
  return outcome and { step = "done", outcome = outcome }
    or paste_and_finish(pane, screen, deliveries, message, seen)
end

---Returns an outcome, or nil and the obstacle. The message may then be in the input box, and the next
---attempt continues from there. It is submitted once, however many attempts are made.
---@param pane bridge.Pane
---@param message bridge.Message
---@param patience number? seconds to wait for other senders
---@param ended? fun(): string? the outcome, if the message needs no delivery after all
---@return string? outcome
---@return string? obstacle
function attempt.make(pane, message, patience, ended)
  for _ = 1, MOST_PASTES do
    local entered, deadline = false, bridge.now() + (patience or math.huge)
    local ok, action = pcall(pane.lock, pane, function()
      entered = true
      return locked(pane, message, ended)
    end, { timeout = patience and math.max(patience, LEAST_LOCK_SECONDS) })
    if not ok then
      local waited = not entered and bridge.is(action, "timeout") and bridge.now() >= deadline
      if waited or bridge.is(action, "busy") then return nil, "another sender has the pane" end
      error(action, 0)
    elseif action.step == "done" or action.step == "hold" then
      -- The agent has the message, so a failure to store it for the follower is no error.
      if action.follow then
        pcall(require("internal.messaging.held").store, pane, message, action.outcome)
      end
      return action.outcome, action.reason
    end
    message.pasted = nil
    if action.step == "failed" then
      local text = ("message %s to pane %s failed: %s"):format(message.id, pane, action.reason)
      local hint = action.kind == "lost" and "read the pane before you send it again" or nil
      bridge.fail(action.kind, text, { hint = hint })
    end
  end
  local text = "the agent in pane %s dropped the paste %d times; it was not submitted"
  return bridge.fail("lost", text:format(pane, MOST_PASTES))
end

return attempt
