-- Makes a message with its header, and logs what becomes of it.
local header, log = require("internal.messaging.header"), require("internal.log.writer")

local message = {}

---A message on its way. It is plain data, so that it can be stored.
---@class bridge.Message
---@field id string
---@field time number
---@field head string The header up to the id, or "".
---@field body string The rest of the header, and the text.
---@field text string
---@field agent string The profile of the program that it is for.
---@field process integer That program's pid.
---@field from? string
---@field from_label? string
---@field from_server_pid? integer
---@field when_idle? boolean It waits until the agent is idle, as for `ask`.
---@field chain? integer How many messages between agents have led to it, itself included.
---@field endless? boolean That chain is too long.
---@field pasted? boolean It may have reached the input box.
---@field queue? string The id of the queue that holds it.

---The calling pane. A broadcast looks it up once for all its messages.
---@return bridge.Pane?
function message.sender()
  local known = bridge.context("sender")
  return known == nil and bridge.self() or known or nil
end

---@param pane bridge.Pane
---@param text string
---@param options { raw?: boolean, ask?: boolean, sender?: bridge.Pane|false }
---@return bridge.Message
function message.new(pane, text, options)
  text = bridge.text.clean(text)
  if not text:find("%S") then bridge.fail("invalid", "the message is empty") end
  local sender = options.sender == nil and message.sender() or options.sender
  local new = { id = bridge.text.id(), time = bridge.now(), head = "", body = text, text = text }
  new.from, new.from_label = sender and sender.id or nil, sender and sender.label or nil
  new.from_server_pid = sender and sender.server_pid or nil
  local receiver = require("internal.agent.observer").identify(pane)
  new.agent, new.process = receiver.name, receiver.pid
  new.when_idle = options.ask
  -- Only the commands set this, so a workflow's messages do not count.
  if bridge.context("counts_round_trips") then
    new.chain, new.endless = require("internal.messaging.round_trips").extend(sender or nil, pane)
  end
  if not options.raw then
    local from, reachable = header(pane, sender or nil)
    local reply = options.ask and "; just answer, the sender reads it"
      or reachable and "; to reply: tmux-bridge send " .. new.from .. " 'TEXT'"
      or ""
    new.head, new.body = from .. " id:" .. new.id, reply .. "] " .. text
  end
  bridge.text.clean(new.head .. new.body .. " ") -- With its header it may be over the limit.
  return new
end

---@param pane bridge.Pane|string a pane, or the id of one that is gone
---@param sent bridge.Message
---@param outcome string
---@param reason any
function message.log(pane, sent, outcome, reason)
  log.record({
    event = sent.when_idle and "ask" or "send",
    id = sent.id,
    from = sent.from,
    from_label = sent.from_label,
    to = pane,
    outcome = outcome,
    reason = reason and tostring(reason),
    text = sent.text,
  })
end

---Logs a failure and raises it, saying so if the message may arrive all the same.
---@param pane bridge.Pane
---@param sent bridge.Message
---@param err any
function message.fail(pane, sent, err)
  if sent.pasted and type(err) == "table" then
    err.message = err.message
      .. "; the message may be in the input box, and may or may not be submitted"
  end
  message.log(pane, sent, "failed", err)
  error(err, 0)
end

return message
