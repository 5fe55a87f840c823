-- Members' panes. Each begins as a placeholder whose command line says whose it is, and gets its
-- program last. So whenever `up` is killed, the next one knows every pane, and a program starts at
-- its final size in a pane that will keep its last words.
local option = require("internal.options")
local labels, layout, hash =
  require("internal.layout.labels"), require("internal.layout.create"), bridge.text.hash

local MARK, PLACEHOLDER = option.member, "bridge-seat="
local MIN_WIDTH, MIN_HEIGHT = 40, 10 -- in less, agents' dialogs cannot be read

local seats = {}

---A pane option that lasts until start-up is over. It holds the id of the first message.
seats.STARTING = option.starting

---@class bridge.Seat
---@field pane bridge.Pane
---@field member string A hash of the label that it was made with.
---@field vacant boolean Its program has exited, or was never started.
---@field alone boolean It was given a window of its own.

---@param team string?
---@param member bridge.Plan
---@return string
local function mark(team, member)
  return ("%s:%s:%d"):format(hash(team or ""), hash(member.label), member.window and 1 or 0)
end

---The panes that were made for a team, or with nil by `spawn`.
---@param server bridge.Server
---@param team string?
---@return bridge.Seat[]
function seats.list(server, team)
  local all = labels.panes(server)
  if not all[1] then return {} end
  local start = "#{pane_start_command}"
  local format = ("#{pane_id} #{?#{m:*%s*,%s},%s,#{%s}}"):format(PLACEHOLDER, start, start, MARK)
  local marks, found = {}, {}
  for id, text in server:tmux("list-panes", "-a", "-F", format):gmatch("(%%%d+) ([^\n]*)") do
    marks[id] = text
  end
  for _, pane in ipairs(all) do
    local text = marks[pane.id] or ""
    local member, alone = text:match(hash(team or "") .. ":(%x+):(%d)")
    local vacant = pane.dead or text:find(PLACEHOLDER, 1, true) ~= nil
    found[#found + 1] = member
      and { pane = pane, member = member, vacant = vacant, alone = alone == "1" }
  end
  return found
end

---@param taken bridge.Seat[]
---@param member bridge.Plan
---@return bridge.Seat?
function seats.find(taken, member)
  for _, seat in ipairs(taken) do
    if seat.member == hash(member.label) then return seat end
  end
end

---Whether the pane's window, once tiled, has room for one more.
---@param pane bridge.Pane
---@return boolean
local function has_room(pane)
  local format = "#{window_panes} #{window_width} #{window_height}"
  local count, width, height =
    pane.server:tmux("display-message", "-p", "-t", pane.id, format):match("(%d+) (%d+) (%d+)")
  local rows = math.ceil(math.sqrt(count + 1))
  return width / math.ceil((count + 1) / rows) >= MIN_WIDTH and height / rows > MIN_HEIGHT
end

---Makes a member's placeholder: beside the caller if it has no team, else beside its fellows.
---@param server bridge.Server
---@param team bridge.TeamPlan
---@param member bridge.Plan
---@param taken bridge.Seat[]
---@return bridge.Seat
function seats.add(server, team, member, taken)
  local command = { "/bin/sh", "-c", "sleep 60", PLACEHOLDER .. mark(team.id, member) }
  local beside = not team.id and server == bridge.server and labels.panes(server)[1]
  local me = beside and bridge.self() or nil
  local neighbours, pane = { me }, nil
  for _, seat in ipairs(taken) do
    local near = not seat.alone and (not me or seat.pane.session_id == me.session_id)
    neighbours[#neighbours + 1] = near and seat.pane or nil
  end
  for _, other in ipairs(member.window and {} or neighbours) do
    if not pane and has_room(other) then
      other:get_window():tile()
      pane = layout.create(server, { "split-window", "-f", "-t", other.id }, { command = command })
      pane:get_window():tile()
    end
  end
  local name = member.window and member.label or team.name
  pane = pane or server:window({ name = name, command = command }).pane
  return { pane = pane, member = hash(member.label), vacant = true, alone = member.window == true }
end

---@param server bridge.Server
---@return string
function seats.socket(server)
  local socket = server.address.socket or server:info().socket
  return (bridge.fs.stat(socket) or { path = socket }).path
end

---Starts the member's program in a vacant pane.
---@param pane bridge.Pane
---@param team string?
---@param member bridge.Plan
function seats.fill(pane, team, member)
  local server = pane.server
  member.env.TMUX_BRIDGE_SOCKET = seats.socket(server)
  pane:set({ [MARK] = mark(team, member), [seats.STARTING] = bridge.text.id() })
  server:tmux("set-option", "-p", "-t", pane.id, "remain-on-exit", "on")
  local program = { command = member.program.argv, cwd = member.cwd, env = member.env }
  server:tmux(unpack(layout.program(server, { "respawn-pane", "-k", "-t", pane.id }, program)))
  pane:refresh()
end

---From now on, the pane closes with its program unless the user has set otherwise.
---@param pane bridge.Pane
function seats.release(pane)
  pcall(pane.server.tmux, pane.server, "set-option", "-pu", "-t", pane.id, "remain-on-exit")
end

return seats
