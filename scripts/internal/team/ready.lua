-- Waits until a new pane's program is ready for input.
local profiles = require("internal.agent.profiles")

---Seconds for which a state must last. An agent may draw its input box and then a dialog, and one
---that was given a task on its command line may not be idle for a long time.
local STEADY = { idle = 0.25, draft = 2, working = 2, shell = 0.25, blocked = 0.25 }
---A program with no profile counts as ready after this many seconds of quiet, or of running.
local QUIET, RUNNING = 1, 3
local LINES_SHOWN = 20

---@param pane bridge.Pane
---@param member bridge.Plan
---@param screen bridge.Screen
local function fail_exited(pane, member, screen)
  local code, lines = require("internal.layout.exit_code")(pane, screen), {}
  for line in pane:read(nil, { all = true }):gmatch("[^\n]+") do
    lines[#lines + 1] = not line:find("^Pane is dead") and "| " .. line or nil
  end
  local how = (code and " with code " .. code or "") .. (lines[1] and "" or ", and left no output")
  bridge.fail("dead", "the command of '" .. member.label .. "' exited as it started" .. how, {
    detail = lines[1] and table.concat(lines, "\n", math.max(#lines - LINES_SHOWN + 1, 1)),
  })
end

---Why a program that no profile knows is not ready, if it is not.
---@param pane bridge.Pane
---@param member bridge.Plan
---@param settled boolean
---@return string?
local function why_not_ready(pane, member, settled)
  if member.program.agent then return member.program.agent .. " is not running yet" end
  if member.ready then return nil end
  -- It may be a script that goes on to start an agent, which would drop what was typed ahead.
  if member.prompt and pane:input_mode() == "lines" then
    return "it is not a known agent, so a prompt needs a `ready` pattern"
  end
  return not settled and "it has only just started" or nil
end

---Returns once the program is ready, or else the dialog that is in the way.
---@param pane bridge.Pane
---@param member bridge.Plan
---@param timeout number
---@return bridge.Prompt?
return function(pane, member, timeout)
  local began, shown, since, last = bridge.now(), not member.ready, 0, nil
  ---@param screen bridge.Screen
  local function step(screen)
    if screen.dead then fail_exited(pane, member, screen) end
    local state, seen = pane:state(screen)
    local now, text = bridge.now(), table.concat(screen.lines, "\n")
    local phase = seen.prompt and "blocked" or state
    local look = profiles.is_agent(seen.agent) and phase or phase .. text
    since, last = look == last and since or now, look
    local blank, lasted = not text:find("%S"), now - since
    if phase == "blocked" then return lasted >= STEADY.blocked and seen, "it shows a dialog" end
    shown = shown or bridge.re.match(pane:read(nil, { all = true }), member.ready) ~= nil
    if not shown then return nil, "nothing matches /" .. member.ready .. "/" end
    if seen.agent == "generic" then
      local settled = not blank and lasted >= QUIET or now - began >= RUNNING
      local why = why_not_ready(pane, member, settled)
      return not why and seen, why
    end
    local steady = lasted >= (STEADY[state] or math.huge) and not blank
    return (steady or state == "shell" and now - began >= RUNNING) and seen,
      "it is " .. state .. " (" .. seen.rule .. ")"
  end
  return pane:watch(step, { timeout = timeout, what = "the start-up", every = 0.1 }).prompt
end
