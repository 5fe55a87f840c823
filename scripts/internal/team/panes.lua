-- Makes and finds the panes of a team's members.
-- Each starts as a placeholder whose command line names its member, and gets its program last. So
-- if `up` is killed, the next `up` recognises every pane. And a program starts at its final size,
-- in a pane that keeps its output if it exits.
local labels, layout = require("internal.layout.labels"), require("internal.layout.create")
local option, hash = require("internal.options"), bridge.text.hash

local PLACEHOLDER = "bridge-seat="
local MIN_WIDTH, MIN_HEIGHT = 40, 10 -- in a smaller pane, agents' dialogs cannot be read

local panes = {}

---@class bridge.MemberPane
---@field pane bridge.Pane
---@field member string A hash of the label that it was made with.
---@field stopped boolean Its program has exited, or was never started.
---@field own_window? boolean It was given a window of its own.

---@param team string?
---@param member bridge.Plan
---@return string
local function tag(team, member)
  return ("%s:%s:%d"):format(hash(team or ""), hash(member.label), member.window and 1 or 0)
end

---The panes that were made for a team, or by `spawn` if `team` is nil.
---@param server bridge.Server
---@param team string?
---@return bridge.MemberPane[]
function panes.list(server, team)
  local all = labels.panes(server)
  if not all[1] then return {} end
  local start, name = "#{pane_start_command}", option.member
  local format = ("#{pane_id} #{?#{m:*%s*,%s},%s,#{%s}}"):format(PLACEHOLDER, start, start, name)
  local tags, found = {}, {}
  for id, text in server:tmux("list-panes", "-a", "-F", format):gmatch("(%%%d+) ([^\n]*)") do
    tags[id] = text
  end
  for _, pane in ipairs(all) do
    local text = tags[pane.id] or ""
    local member, own_window = text:match(hash(team or "") .. ":(%x+):(%d)")
    local stopped = pane.dead or text:find(PLACEHOLDER, 1, true) ~= nil
    found[#found + 1] = member
      and { pane = pane, member = member, stopped = stopped, own_window = own_window == "1" }
  end
  return found
end

---@param existing bridge.MemberPane[]
---@param member bridge.Plan
---@return bridge.MemberPane?
function panes.find(existing, member)
  for _, other in ipairs(existing) do
    if other.member == hash(member.label) then return other end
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

---Makes a member's placeholder: beside the caller if it has no team, else beside other members.
---@param server bridge.Server
---@param team bridge.TeamPlan
---@param member bridge.Plan
---@param existing bridge.MemberPane[]
---@return bridge.MemberPane
function panes.add(server, team, member, existing)
  local command = { "/bin/sh", "-c", "sleep 60", PLACEHOLDER .. tag(team.id, member) }
  local beside = not team.id and server == bridge.server and labels.panes(server)[1]
  local me = beside and bridge.self() or nil
  local neighbours, pane = { me }, nil
  for _, other in ipairs(existing) do
    local near = not other.own_window and (not me or other.pane.session_id == me.session_id)
    neighbours[#neighbours + 1] = near and other.pane or nil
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
  return { pane = pane, member = hash(member.label), stopped = true, own_window = member.window }
end

---@param server bridge.Server
---@return string
function panes.socket(server)
  local socket = server.address.socket or server:info().socket
  return (bridge.fs.stat(socket) or { path = socket }).path
end

---Starts the member's program in a placeholder or a dead pane.
---@param pane bridge.Pane
---@param team string?
---@param member bridge.Plan
function panes.start_program(pane, team, member)
  local server = pane.server
  member.env.TMUX_BRIDGE_SOCKET = panes.socket(server)
  -- `starting` stays set until start-up is over, and holds the id of the first message.
  pane:set({ [option.member] = tag(team, member), [option.starting] = bridge.text.id() })
  server:tmux("set-option", "-p", "-t", pane.id, "remain-on-exit", "on")
  local program = { command = member.program.argv, cwd = member.cwd, env = member.env }
  server:tmux(unpack(layout.add_program(server, { "respawn-pane", "-k", "-t", pane.id }, program)))
  pane:refresh()
end

---From now on, the pane closes with its program unless the user has set remain-on-exit.
---@param pane bridge.Pane
function panes.close_on_exit(pane)
  pcall(pane.server.tmux, pane.server, "set-option", "-pu", "-t", pane.id, "remain-on-exit")
end

return panes
