-- Messages that wait on disk for their pane. A folder is one pane's queue, and whoever holds its
-- lock is that pane's courier. docs/formats.md describes the files.
local fs = bridge.fs

local held = {}

---@class bridge.Held: bridge.Message
---@field v integer
---@field to { pane: string, label?: string, server_pid: integer, socket: string, ssh?: string }
---@field from_socket? string
---@field notice? boolean It tells of another message's failure, and its own is not told.

---@return string
function held.root() return fs.state .. "/held" end

---@param pane bridge.Pane
---@return string
local function folder_of(pane)
  local host = pane.server.address.ssh
  local name = pane.server_pid .. "-" .. pane.id:sub(2)
  return held.root() .. "/" .. name .. (host and "-" .. bridge.text.hash(host):sub(-8) or "")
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
---@return string[]
function held.waiting(pane)
  local ok, paths = pcall(function() return held.files(folder_of(pane)) end)
  return ok and paths or {}
end

---Starts a courier for a queue that has none.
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

---Stores a message at the end of its pane's queue.
---@param pane bridge.Pane
---@param message bridge.Message
function held.store(pane, message)
  local record = { v = 1 } ---@type table<string, any>
  for key, value in pairs(message) do
    record[key] = value
  end
  record.body = message.body:sub(1, #message.body - #message.text)
  record.pasted, record.from_socket = nil, message.from and socket_of(bridge.server)
  record.to = {
    pane = pane.id,
    label = pane.label,
    server_pid = pane.server_pid,
    socket = socket_of(pane.server),
    ssh = pane.server.address.ssh,
  }
  local folder = folder_of(pane)
  -- The clock may have been set back since the last one.
  local last = tonumber((table.remove(held.files(folder)) or ""):match("/(%d+)[^/]*$")) or 0
  local order = math.max(bridge.now() * 1e6, last + 1)
  fs.write(("%s/%016.0f-%s.json"):format(folder, order, message.id), bridge.json.encode(record))
  -- It is stored. If no courier can start now, the next command starts one.
  pcall(held.attend, folder)
end

---@param path string
---@return bridge.Held? nil if it is gone
function held.load(path)
  local text = fs.read(path)
  local message = text and bridge.json.decode(text)
  if not message then return end
  if message.v ~= 1 then bridge.fail("version", path .. " was stored by a newer tmux-bridge") end
  message.body = message.body .. message.text
  return message
end

---Prints the notices that are for this caller, or that have waited ten minutes for theirs.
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
