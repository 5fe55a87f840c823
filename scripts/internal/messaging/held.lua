-- Messages that wait on disk. A pane has a folder for its queue, one for the messages that its agent
-- has yet to read, and one for paused ones. Whoever holds a folder's lock is its courier.
-- docs/formats.md describes the files.
local fs = bridge.fs

local held = {}

---@class bridge.Held: bridge.Message
---@field v integer
---@field to { pane: string, label?: string, server_pid: integer, socket: string, ssh?: string }
---@field from_socket? string
---@field notice? boolean A failure notice. If it cannot be delivered, no further notice is sent.
---@field outcome? "delivered"|"queued"|"paused" Absent while it is in the queue.

local SUFFIXES = { delivered = ".sent", queued = ".sent", paused = ".paused" }

---@return string
function held.root() return fs.state .. "/held" end

---@param pane bridge.Pane
---@param outcome? string
---@return string
local function folder_of(pane, outcome)
  local host = pane.server.address.ssh
  local name = pane.server_pid .. "-" .. pane.id:sub(2)
  name = name .. (host and "-" .. bridge.text.hash(host):sub(-8) or "")
  return held.root() .. "/" .. name .. (SUFFIXES[outcome or ""] or "")
end

---The paths in a queue, oldest first.
---@param folder string
---@return string[]
function held.files(folder)
  local paths = {}
  for _, name in ipairs(fs.list(folder)) do
    if name:find("^%d.*%.json$") then paths[#paths + 1] = folder .. "/" .. name end
  end
  return paths
end

---The paths of the messages that wait for a pane. A state folder that cannot be read has none.
---@param pane bridge.Pane
---@param outcome? "queued"|"paused" those with this outcome, in place of the queue
---@return string[]
function held.waiting(pane, outcome)
  local ok, paths = pcall(function() return held.files(folder_of(pane, outcome)) end)
  return ok and paths or {}
end

---@param pane bridge.Pane
---@return string[]
local function ids(pane)
  local found, listed, queues = {}, pcall(fs.list, held.root())
  if not (listed and queues[1]) then return found end
  for _, paths in ipairs({ held.waiting(pane), held.waiting(pane, "paused") }) do
    for _, path in ipairs(paths) do
      found[#found + 1] = path:match("(%w+)%.json$")
    end
  end
  return found
end

held.method = bridge.define("pane:held(self: pane)", ids)

---Starts a courier, the process that delivers or follows a folder's messages, unless one is running.
---@param folder string
function held.attend(folder)
  if fs.lock(folder, function() end) then bridge.detach({ fs.program, "courier", folder }) end
end

---@param server bridge.Server
---@return string
local function socket_of(server)
  local address = server.address
  local found = address.socket and not address.ssh and fs.stat(address.socket)
  return found and found.path or address.socket or server:info().socket
end

---Adds a record to the end of a folder, unless it is there already.
---@param folder string
---@param record table
local function add(folder, record)
  local last = table.remove(held.files(folder)) or ""
  if last:find(record.id, -#record.id - #".json", true) then return end
  -- The clock may have been set back since the last one.
  local order = math.max(bridge.now() * 1e6, (tonumber(last:match("/(%d+)[^/]*$")) or 0) + 1)
  fs.write(("%s/%016.0f-%s.json"):format(folder, order, record.id), bridge.json.encode(record))
  -- It is stored. If no courier can start now, the next command starts one.
  pcall(held.attend, folder)
end

---Stores a message at the end of its pane's queue, or with an outcome so that it is followed.
---@param pane bridge.Pane
---@param message bridge.Message
---@param outcome? string
function held.store(pane, message, outcome)
  local record = { v = 1 } ---@type table<string, any>
  for key, value in pairs(message) do
    record[key] = value
  end
  record.body = message.body:sub(1, #message.body - #message.text)
  record.pasted, record.queue, record.endless, record.outcome = nil, nil, nil, outcome
  if not record.to then record.from_socket = message.from and socket_of(bridge.server) end
  record.to = {
    pane = pane.id,
    label = pane.label,
    server_pid = pane.server_pid,
    socket = socket_of(pane.server),
    ssh = pane.server.address.ssh,
  }
  add(folder_of(pane, outcome), record)
end

---@param path string
---@return bridge.Held?
local function load(path)
  local text = fs.read(path)
  local message = text and bridge.json.decode(text)
  if not message then return end
  if message.v ~= 1 then bridge.fail("version", path .. " was stored by a newer tmux-bridge") end
  message.body = message.body .. message.text
  return message
end

---A stored message. There is none if it is gone, or is damaged and has been moved aside.
---@param path string
---@return bridge.Held?
function held.open(path)
  local readable, message = pcall(load, path)
  if readable then return message end
  if not bridge.is(message, "invalid") then error(message, 0) end
  fs.rename(path, fs.state .. "/undelivered/" .. path:match("[^/]*$"))
end

---@param path string
function held.remove(path)
  if not fs.remove(path) and fs.stat(path) then bridge.fail("system", "cannot remove " .. path) end
end

---@param message bridge.Held
---@return bridge.Pane
function held.pane_of(message)
  local to = message.to
  local pane = bridge.connect({ socket = to.socket, ssh = to.ssh }):pane(to.pane)
  if pane.server_pid ~= to.server_pid then bridge.fail("dead", "its tmux server has ended") end
  return pane
end

---Moves a paused message to its pane's queue, as the first of a new chain.
---@param pane bridge.Pane
---@param path string
---@param message bridge.Held
function held.release(pane, path, message)
  pane:lock(function()
    if not fs.stat(path) then return end
    message.chain = 1
    held.store(pane, message)
    held.remove(path)
  end)
end

---Tells a person about a message: on the status line, and by the next command of a caller.
---@param server bridge.Server
---@param message bridge.Message
---@param caller string? a pane's id, or none for a caller outside tmux
---@param text string
function held.notify(server, message, caller, text)
  local path = ("%s/notices/%.0f-%s.json"):format(held.root(), message.time, message.id)
  fs.write(path, bridge.json.encode({ v = 1, time = bridge.now(), from = caller, text = text }))
  pcall(server.notify, server, "tmux-bridge: " .. text)
end

---Prints the notices that are for this caller, or that have waited ten minutes for their own caller.
---@param folder string
local function tell(folder)
  local told, me = pcall(bridge.self)
  for _, path in ipairs(held.files(folder)) do
    local notice = bridge.json.decode(fs.read(path) or "{}")
    local mine = told and notice.from == (me and me.id)
    if notice.text and (mine or bridge.now() - notice.time > 600) and fs.remove(path) then
      io.stderr:write("warning: " .. bridge.text.printable(notice.text) .. "\n")
    end
  end
  fs.remove(folder)
end

---What every command does first while anything is held.
function held.revive()
  for _, name in ipairs(fs.list(held.root())) do
    pcall(name == "notices" and tell or held.attend, held.root() .. "/" .. name)
  end
end

return held
