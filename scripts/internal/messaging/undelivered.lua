-- Keeps the text of a message that did not arrive, and tells its sender.
local held, messages, fs =
  require("internal.messaging.held"), require("internal.messaging.message"), bridge.fs

---Tells an agent by a message. Anyone else is told on the status line and by their next command.
---@param message bridge.Held
---@param text string
local function tell_sender(message, text)
  local to = message.to
  local server = bridge.connect(
    message.from_socket and { socket = message.from_socket } or { socket = to.socket, ssh = to.ssh }
  )
  local sent, is_agent = pcall(function()
    local sender = server:pane(assert(message.from))
    if sender.server_pid ~= message.from_server_pid then return false end
    local notice = messages.new(sender, text, { sender = false }) --[[@as bridge.Held]]
    if not require("internal.agent.profiles").is_agent(notice.agent) then return false end
    notice.notice = true
    held.store(sender, notice)
    return true
  end)
  if not (sent and is_agent) then held.notify(server, message, message.from, text) end
end

---@param message bridge.Held
---@param reason any
return function(message, reason)
  local kept = fs.state .. "/undelivered/" .. message.id .. ".txt"
  fs.write(kept, message.text)
  messages.log(message.to.pane, message, "undelivered", reason)
  if message.notice then return end
  local text = "message %s to %s was not seen to arrive: %s. Its text is in %s"
  tell_sender(
    message,
    text:format(message.id, message.to.label or message.to.pane, tostring(reason), kept)
  )
end
