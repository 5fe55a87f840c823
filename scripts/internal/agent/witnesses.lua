-- Weighs what an agent's screen, pane title and records say about its state.
local screens = require("lib.screens")

local witnesses = {}

---How soon to look again when the state rests on something that changes without a redraw.
local RECHECK_SECONDS = 0.1

---What the shared screen reader adds for the observer.
---@class bridge.Classified
---@field box? bridge.Box
---@field body? string[] A dialog's rows above its choices.
---@field recheck? number The state may change with no redraw: look again after this many seconds.

---@class bridge.Claim
---@field state string
---@field reason string

---The prompt for a dialog whose outline is not known.
---@param screen bridge.Screen
---@return bridge.Prompt
local function last_rows(screen)
  local last = screens.last(screen.lines)
  return screens.prompt(screen.lines, last - 9, last)
end

---What the screen alone says, by the profile's own rules if it has them.
---@param name string
---@param profile bridge.Profile
---@param screen bridge.Screen
---@return bridge.Classified
function witnesses.screen(name, profile, screen)
  if not profile.classify then
    return require("internal.agent.screen.reader").read(screen, profile)
  end
  local given = profile.classify(screen)
  local is_own = require("internal.agent.profiles").is_own(name)
  local problem = is_own and require("internal.agent.check").classified(given)
  if problem then error(problem, 0) end
  return {
    state = given.state,
    rule = given.rule or "its profile",
    composer = given.composer or given.state == "idle" and "" or nil,
    prompt = given.prompt or given.state == "asking" and last_rows(screen) or nil,
  }
end

---@param profile bridge.Profile
---@param screen bridge.Screen
---@return bridge.Claim?
function witnesses.title(profile, screen)
  for _, state in ipairs({ "asking", "working" }) do
    for _, pattern in ipairs(profile.titles and profile.titles[state] or {}) do
      if screen.title:find(pattern) then return { state = state, reason = "the title" } end
    end
  end
  local spins = not profile.classify and screen.title:find("^\226[\160-\163]")
  return spins and { state = "working", reason = "spinner in the title" } or nil
end

---@param profile bridge.Profile
---@param screen bridge.Screen
---@param box bridge.Box?
---@return bridge.Claim?
function witnesses.clue(profile, screen, box)
  if not profile.clue then return nil end
  local state, reason = profile.clue(screen, box)
  if not state then return nil end
  if state == "idle" then error("`clue` cannot make a pane idle", 0) end
  local problem = state ~= "working" and require("internal.agent.check").state(state)
  if problem then error(problem, 0) end
  return { state = state, reason = tostring(reason or "its profile") }
end

---@param reason string
---@param seen bridge.Classified
---@return bridge.Classified
local function disagreement(reason, seen)
  local rule = ("the screen says %s, but %s"):format(seen.state, reason)
  return { state = "unknown", rule = rule, composer = seen.composer, recheck = RECHECK_SECONDS }
end

---@param screen bridge.Screen
---@param seen bridge.Classified one with no dialog
---@param claim bridge.Claim
---@return bridge.Classified
local function with_unseen_dialog(screen, seen, claim)
  local found = require("internal.agent.screen.reader").dialog_above(screen, seen.box)
    or not seen.composer and { state = "asking", prompt = last_rows(screen) }
  if not found then return disagreement("a dialog is reported by " .. claim.reason, seen) end
  found.rule, found.composer, found.recheck = claim.reason, seen.composer, RECHECK_SECONDS
  return found
end

---@class bridge.Claims
---@field title? bridge.Claim
---@field records? bridge.Claim
---@field clue? bridge.Claim

---The state that follows from all witnesses. A screen with no sign of work does not prove that the
---agent is idle, since its wording may have changed.
---@param screen bridge.Screen
---@param seen bridge.Classified what the screen says
---@param claims bridge.Claims
---@return bridge.Classified
function witnesses.weigh(screen, seen, claims)
  ---@param state string
  local function claimed(state)
    for _, witness in ipairs({ "records", "title", "clue" }) do
      if claims[witness] and claims[witness].state == state then return claims[witness] end
    end
  end
  local clue, asking, idle = claims.clue, claimed("asking"), claimed("idle")
  if seen.prompt then return seen end
  if asking then return with_unseen_dialog(screen, seen, asking) end
  if clue and clue.state ~= "working" then
    return { state = clue.state, rule = clue.reason, composer = seen.composer }
  end
  if seen.state == "working" and idle then return disagreement(idle.reason, seen) end
  local working = (seen.state == "idle" or seen.state == "draft") and claimed("working")
  if not working or working == clue and idle then return seen end -- records outrank a clue
  if idle then return disagreement("the title and the records disagree", seen) end
  local recheck = working ~= clue and RECHECK_SECONDS or nil
  return { state = "working", rule = working.reason, composer = seen.composer, recheck = recheck }
end

return witnesses
