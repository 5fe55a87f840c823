-- Installs and removes an agent's SKILL.md. A hash on its last line reveals a user's edits.
local fs, text = bridge.fs, require("internal.setup.skill_text")

local skill = {}

local KEPT = "it has been edited; delete it if you do not need it"

---@param body string
---@return string
local function with_hash(body)
  return body .. "<!-- tmux-bridge setup " .. bridge.text.hash(body):sub(-12) .. " -->\n"
end

---@param agent bridge.Installable
---@return "absent"|"current"|"outdated"|"edited"
---@return string path
function skill.state(agent)
  local path = agent.skills .. "/tmux-bridge/SKILL.md"
  local found = fs.read(path)
  if not found then return "absent", path end
  found = found:gsub("^\239\187\191", ""):gsub("\r\n", "\n")
  if found == text or found == with_hash(text) then return "current", path end
  return found == with_hash(found:match("^(.*\n).*\n$") or "") and "outdated" or "edited", path
end

---@param agent bridge.Installable
---@return bridge.Change
function skill.install(agent)
  local state, path = skill.state(agent)
  if state == "current" then return { outcome = "unchanged", path = path } end
  if state == "edited" then return { outcome = "kept", path = path, note = KEPT } end
  require("internal.setup.files").write(path, with_hash(text))
  return { outcome = state == "absent" and "added" or "updated", path = path }
end

---@param agent bridge.Installable
---@return bridge.Change
function skill.remove(agent)
  local state, path = skill.state(agent)
  if state == "absent" then return { outcome = "absent", path = path } end
  if state == "edited" then return { outcome = "kept", path = path, note = KEPT } end
  local removed, why = os.remove(path)
  if not removed then bridge.fail("system", tostring(why)) end
  fs.remove(agent.skills .. "/tmux-bridge") -- unless the user keeps more there
  return { outcome = "removed", path = path }
end

return skill
