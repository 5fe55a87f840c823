-- Finds the caller when an agent runs the commands of all its panes in one daemon. There, $TMUX_PANE
-- and the parent processes both lead to whichever pane started the daemon.
local profiles = require("internal.agent.profiles")

local daemon = {}

---@class bridge.Daemon
---@field name string
---@field profile bridge.Profile

---The daemon among this program's ancestors, if there is one.
---@param ancestors bridge.Process[]
---@return bridge.Daemon?
function daemon.among(ancestors)
  for _, name in ipairs(profiles.names()) do
    for _, process in ipairs(ancestors) do
      local profile = (process.argv[1] or ""):find(name, 1, true) and profiles.get(name)
      if profile and profile.daemon and profile.daemon(process) then
        return { name = name, profile = profile }
      end
    end
  end
end

---The panes that may be using it.
---@param found bridge.Daemon
---@return bridge.Pane[]
function daemon.clients(found)
  local panes, clients, apart = bridge.panes(), {}, (found.profile.flags or {})[1]
  for i, processes in ipairs(bridge.processes(panes)) do
    local name, process = profiles.name_of(processes)
    local alone = apart and process and table.concat(process.argv, " "):find(" " .. apart, 1, true)
    if name == found.name and not alone then clients[#clients + 1] = panes[i] end
  end
  return clients
end

---Which of these panes is running this command, if that is certain.
---@param found bridge.Daemon
---@param clients bridge.Pane[]
---@return bridge.Pane?
function daemon.caller(found, clients)
  local ok, caller = pcall(found.profile.caller, clients)
  return ok and caller or nil
end

---Whether a pane shows a call of this MCP tool in flight.
---@param pane bridge.Pane
---@param screen bridge.Screen
---@param tool string
---@return boolean
function daemon.shows_call(pane, screen, tool)
  local state, seen = pane:state(screen)
  local pattern = state == "working" and seen.profile.tool_call
  for _, line in ipairs(pattern and screen.lines or {}) do
    if pattern and line:match(pattern) == tool then return true end
  end
  return false
end

---@param found bridge.Daemon
---@param other_remedy string
function daemon.refuse(found, other_remedy)
  local restart = table.concat({ found.name, unpack(found.profile.flags or {}) }, " ")
  local why = "cannot tell which pane is calling: the panes of " .. found.name .. " share a daemon"
  local hint = "nothing was sent; start it as `" .. restart .. "`, or " .. other_remedy
  bridge.fail("refused", why, { hint = hint })
end

return daemon
