-- One try at giving a pane a message.
local composer, ledger = require("lib.delivery.composer"), require("lib.delivery.ledger")
local input, observer = require("internal.agent.input"), require("internal.agent.observer")
local plan, submit = require("lib.delivery.plan"), require("lib.delivery.submit")

local attempt = {}

attempt.OPTIONS = { ledger.OPTION }

local PASTES, LEAST_PATIENCE = 3, 0.1

---Observes a screen, and raises unless the program that the message is for is still there.
---@param pane bridge.Pane
---@param screen bridge.Screen
---@param message bridge.Message
---@return bridge.Observation
function attempt.look(pane, screen, message)
  if screen.dead then bridge.fail("dead", "pane " .. pane .. " is dead: its program has exited") end
  local seen = observer.observe(pane, screen)
  local name, process = seen.agent, seen.source.pid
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

---What keeps a new message out of this screen, if anything.
---@param seen bridge.Observation
---@param message bridge.Message
---@return string?
function attempt.obstacle(seen, message)
  if seen.problem then return seen.problem end
  if message.agent == "generic" then
    return seen.state ~= "unknown" and plan.OBSTACLES[seen.state] or nil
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
---@param book bridge.Ledger
---@param message bridge.Message
---@param seen bridge.Observation
local function paste(pane, screen, book, message, seen)
  -- The space keeps a last word such as @file or \ from meaning something.
  local head, body = message.head, message.body .. " "
  local pastes = input.pastes(seen, head, body)
  book.open = {
    id = message.id,
    time = bridge.now(),
    process = message.process,
    head = head,
    working = seen.state == "working" or nil,
    bytes = #head + #body,
    trace = composer.trace(head .. body),
  }
  local step = { pastes = pastes, after = screen, same_program = true, set = ledger.option(book) }
  message.pasted = true
  local ok, err = pcall(pane.input, pane, step)
  if ok then return end
  message.pasted = bridge.is(err, "timeout", "unreachable") or nil
  error(err, 0)
end

---Sees the open message through, whoever pasted it.
---@param pane bridge.Pane
---@param book bridge.Ledger
---@param message bridge.Message
---@param just_pasted boolean
---@return string? outcome
---@return string? obstacle
local function finish(pane, book, message, just_pasted)
  local open = assert(book.open)
  local outcome, obstacle = "lost", nil ---@type string?, string?
  if open.process == message.process then
    local function look(screen) return attempt.look(pane, screen, message) end
    local ok
    ok, outcome, obstacle = pcall(submit, pane, book, look, just_pasted)
    -- A command such as /exit ends the agent that takes it.
    local ended_it = open.head == ""
      and open.id == message.id
      and bridge.is(outcome, "dead", "shell")
    if not ok then return ended_it and open.pressed or error(outcome, 0) end
  end
  if not outcome then return nil, obstacle end
  ledger.close(book, open.id, outcome, message)
  -- The outcome stands, even if the pane has just closed.
  pcall(pane.set, pane, ledger.option(book))
  return outcome
end

---@param pane bridge.Pane
---@param screen bridge.Screen
---@param book bridge.Ledger
---@param message bridge.Message
---@param seen bridge.Observation
---@return string? outcome
---@return string? obstacle
local function paste_and_finish(pane, screen, book, message, seen)
  return bridge.ensure(function()
    paste(pane, screen, book, message, seen)
    return finish(pane, book, message, true)
  end, function(err)
    if err == nil then return end
    -- A cancelled sender does not leave its text in the composer.
    pcall(function()
      book = ledger.read(pane:screen({ options = attempt.OPTIONS }))
      if book.open and book.open.id == message.id then finish(pane, book, message, false) end
    end)
  end)
end

---@param pane bridge.Pane
---@param message bridge.Message
---@param taken? fun(): boolean whether the agent has it from an earlier life of the sender
---@return string? outcome
---@return string? obstacle
local function locked(pane, message, taken)
  local screen = pane:screen({ options = attempt.OPTIONS })
  local book = ledger.read(screen)
  local earlier = ledger.outcome(book, message.id)
  if earlier then return earlier end
  if book.open then
    local mine = book.open.id == message.id
    local outcome, obstacle = finish(pane, book, message, false)
    if mine or not outcome then return outcome, obstacle end
    return locked(pane, message, taken)
  end

  local seen = attempt.look(pane, screen, message)
  local obstacle = attempt.obstacle(seen, message)
  if obstacle then return nil, obstacle end
  if taken and taken() then return "delivered" end
  local give = message.agent == "generic" and require("lib.delivery.plain") or paste_and_finish
  return give(pane, screen, book, message, seen)
end

---Returns an outcome, or nil and what is in the way. Then the message may be in the composer, and
---the next attempt takes it from there: however many are made, it is submitted once.
---@param pane bridge.Pane
---@param message bridge.Message
---@param patience number? seconds to wait for other senders
---@param taken? fun(): boolean
---@return string? outcome
---@return string? obstacle
function attempt.make(pane, message, patience, taken)
  for _ = 1, PASTES do
    local entered = false
    local ok, outcome, obstacle = pcall(pane.lock, pane, function()
      entered = true
      return locked(pane, message, taken)
    end, { timeout = patience and math.max(patience, LEAST_PATIENCE) })
    if not ok then
      local waited = not entered and tostring(outcome):find("^timed out") ~= nil
      if waited or bridge.is(outcome, "busy") then return nil, "another sender has the pane" end
      error(outcome, 0)
    elseif outcome == "lost" then
      local text =
        "message %s left the composer of pane %s, but nothing shows that the agent took it"
      bridge.fail(
        "lost",
        text:format(message.id, pane),
        { hint = "read the pane before you send it again" }
      )
    elseif outcome ~= "again" then
      return outcome, obstacle
    end
    message.pasted = nil
  end
  local text = "the agent in pane %s dropped the paste %d times; it was not submitted"
  return bridge.fail("lost", text:format(pane, PASTES))
end

return attempt
