-- Identifies an agent behind a relay such as ssh or docker, where only its screen can be seen.
local profiles, screens = require("internal.agent.profiles"), require("lib.screens")

local relay = {}

---Programs that pass every key on to a terminal elsewhere.
local RELAYS = " ssh autossh mosh-client et tsh session-manager-plugin socat docker docker-compose "
  .. "podman nerdctl container kubectl oc lxc incus limactl multipass machinectl devcontainer "

---@param processes bridge.Process[]
---@return boolean
function relay.runs_in(processes)
  for _, process in ipairs(processes) do
    local path = process.argv[1] or ""
    local name = path:find("node$") and screens.program(process) or path:match("[^/]*$")
    if name ~= "" and RELAYS:find(" " .. name .. " ", 1, true) then return true end
  end
  return false
end

---The name of the one profile whose agent is on screen.
---@param screen bridge.Screen
---@return string?
function relay.agent_on(screen)
  local box, found = require("internal.agent.screen.reader").read(screen).box, {}
  if not (box and box.enclosed) then return nil end
  local rows = screens.join(screen.lines, box.first - 1, screen.height)
  for _, name in ipairs(profiles.names()) do
    local signature = profiles.get(name).signature
    found[#found + 1] = signature and bridge.re.match(rows, signature) and name or nil
  end
  return not found[2] and found[1] or nil
end

return relay
