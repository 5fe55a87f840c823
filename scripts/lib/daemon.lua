-- An agent may run the commands of all its panes in one daemon. Beneath that, $TMUX_PANE and the
-- parent processes both lead to whichever pane started it.
local daemon = {}

---@class bridge.Daemon
---@field name string
---@field profile bridge.Profile

---The daemon among this program's ancestors, if there is one.
---@param ancestors bridge.Process[]
---@return bridge.Daemon?
function daemon.among(ancestors)
  for _, name in ipairs(bridge.scripts("agents")) do
    for _, process in ipairs(ancestors) do
      local profile = (process.argv[1] or ""):find(name, 1, true) and require("agents." .. name)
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
    local name, _, process = require("internal.agent.profiles").of(processes)
    local alone = apart and process and table.concat(process.argv, " "):find(" " .. apart, 1, true)
    if name == found.name and not alone then clients[#clients + 1] = panes[i] end
  end
  return clients
end

---@param found bridge.Daemon
---@param other_remedy string
function daemon.refuse(found, other_remedy)
  local restart = table.concat({ found.name, unpack(found.profile.flags or {}) }, " ")
  bridge.fail(
    "refused",
    "cannot tell which pane is calling: the panes of " .. found.name .. " share a daemon",
    {
      hint = "nothing was sent; start it as `" .. restart .. "`, or " .. other_remedy,
    }
  )
end

return daemon
