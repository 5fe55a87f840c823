-- Refuses to close a team while a member has unfinished work.
local profiles = require("internal.agent.profiles")

---An agent takes a moment to draw the end of its turn, and a screen may be half drawn.
local SETTLE_SECONDS = 0.5

local REASONS = { working = "is working", draft = "has a draft" }

---Why a pane should not be closed now, or nil.
---@param pane bridge.Pane
---@param is_caller boolean the pane runs this `down`, so it is expected to be working
---@return string?
local function reason_to_stay(pane, is_caller)
  local held = #pane:held()
  if held > 0 then return ("has %d held message%s"):format(held, held > 1 and "s" or "") end
  if is_caller then return nil end
  local ok, state, seen = pcall(pane.state, pane)
  if not ok then return not bridge.is(state, "dead") and error(state, 0) or nil end
  if seen.prompt or state == "asking" then return "has a dialog open" end
  if state == "unknown" and profiles.is_agent(seen.agent) then
    return "may be working: its screen is not recognised"
  end
  return REASONS[state]
end

---@param members bridge.MemberPane[]
---@param caller bridge.Pane?
return function(members, caller)
  local deadline = bridge.now() + SETTLE_SECONDS
  while true do
    local reasons = {}
    for _, member in ipairs(members) do
      local reason = not member.stopped and reason_to_stay(member.pane, member.pane == caller)
      reasons[#reasons + 1] = reason and "pane " .. member.pane .. " " .. reason or nil
    end
    if not reasons[1] then return end
    if bridge.now() > deadline then
      bridge.fail("busy", "nothing was closed: " .. table.concat(reasons, "; "), {
        hint = "let it finish, or add --force (in Lua, { force = true })",
      })
    end
    bridge.sleep(0.1)
  end
end
