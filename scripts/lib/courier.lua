-- Delivers one pane's held messages, in order.
local await, held = require("lib.delivery.await"), require("lib.held")
local messages, fs = require("lib.delivery.message"), bridge.fs

---@param message bridge.Held
---@return bridge.Pane
local function find(message)
  local to = message.to
  local pane = bridge.connect({ socket = to.socket, ssh = to.ssh }):pane(to.pane)
  if pane.server_pid ~= to.server_pid then bridge.fail("dead", "its tmux server has ended") end
  return pane
end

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
  if sent and is_agent then return end
  local path = ("%s/notices/%.0f-%s.json"):format(held.root(), message.time, message.id)
  fs.write(
    path,
    bridge.json.encode({ v = 1, time = bridge.now(), from = message.from, text = text })
  )
  pcall(server.notify, server, "tmux-bridge: " .. text)
end

---@param message bridge.Held
---@param reason any
local function give_up(message, reason)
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

---@param path string
---@param queue string
local function deliver(path, queue)
  local readable, message = pcall(held.load, path)
  if not readable and bridge.is(message, "invalid") then
    return fs.rename(path, fs.state .. "/undelivered/" .. path:match("[^/]*$"))
  end
  if not readable then error(message, 0) end
  if not message then return end
  message.queue = queue
  -- A server that is stopped or out of reach may come back.
  for pause = 1, math.huge do
    local ok, err = pcall(function()
      local pane = find(message)
      messages.log(pane, message, await(pane, message, {}))
    end)
    if bridge.is(err, "unreachable") and pause > 10 then error(err, 0) end
    if not bridge.is(err, "timeout", "unreachable") then
      if not ok then give_up(message, err) end
      if not fs.remove(path) and fs.stat(path) then
        bridge.fail("system", "cannot remove " .. path)
      end
      return
    end
    bridge.sleep(math.min(pause / 5, 2))
  end
end

---Returns when the queue is empty, or has another courier.
---@param folder string
return function(folder)
  local function drain()
    local queue = assert(fs.stat(held.root())).id
    for _, path in ipairs(held.files(folder)) do
      deliver(path, queue)
    end
  end
  -- A sender that found the lock taken has stored its message by now.
  while held.files(folder)[1] do
    if not fs.lock(folder, drain) then return end
  end
  for _, name in ipairs(fs.list(folder)) do
    local scrap = fs.stat(folder .. "/" .. name) -- of a sender that was killed as it wrote
    if scrap and name:find("^%.") and bridge.now() - scrap.modified > 60 then
      fs.remove(scrap.path)
    end
  end
  fs.remove(folder)
end
