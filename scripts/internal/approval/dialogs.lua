-- Reads a pane's dialog, and tells it from the next one even if they look alike.
-- A pane option counts the answers, and describes the last dialog until it is known to have closed.
-- It is set under the pane's lock, in the same step as the key, so no process answers twice.
local dialogs = {}

local OPTION = require("internal.options").answers
dialogs.OPTIONS = { OPTION }
-- How long an agent may take to draw a dialog and store its call, or to close a dialog.
dialogs.GRACE_SECONDS = 1.5

---What identifies a dialog. It is stored in the pane option.
---@class bridge.DialogFingerprint
---@field process integer
---@field calls string[] The ids of the stored calls that it could be about.
---@field look string A hash of its text.
---@field size string The pane's size, since a resize redraws the dialog.
---@field pressed? number When it was answered.

---The pane option. `open` is the last answered dialog, until it is known to have closed.
---@alias bridge.Answers { count: integer, open?: bridge.DialogFingerprint }

---A pane at one moment. The last three fields are set if it shows a dialog.
---@class bridge.Snapshot
---@field screen bridge.Screen
---@field seen bridge.Observation
---@field time number
---@field answers bridge.Answers
---@field prompt? bridge.Request
---@field fingerprint? bridge.DialogFingerprint
---@field key? string Equal for two snapshots of one unchanged dialog.

---The snapshot that a prompt came from. The metatable hides it from JSON and `pairs`.
---@param prompt bridge.Request
---@return bridge.Snapshot?
function dialogs.snapshot_of(prompt) return (getmetatable(prompt) or {}).snapshot end

---@param screen bridge.Screen one with `dialogs.OPTIONS`
---@return bridge.Answers
function dialogs.answers(screen)
  local answers = require("lib.stored").decode(screen.options[OPTION] or "{}")
  return { count = tonumber(answers.count) or 0, open = answers.open }
end

---@param pane bridge.Pane
---@param screen? bridge.Screen one with `dialogs.OPTIONS`
---@return bridge.Snapshot
function dialogs.snapshot(pane, screen)
  screen = screen or pane:screen({ options = dialogs.OPTIONS })
  local _, seen = pane:state(screen)
  local answers = dialogs.answers(screen)
  local now = { screen = screen, seen = seen, answers = answers, time = bridge.now() }
  if not seen.prompt then return now end

  local prompt = require("internal.approval.requests")(pane, screen, seen)
  local calls, requested, look = {}, {}, seen.prompt.text
  for i, request in ipairs(prompt.candidates) do
    calls[#calls + 1], requested[i] =
      request.id, { request.command or request.paths or request.arguments or "", request.cwd or "" }
  end
  if prompt.kind == "confirm" then -- a repeated question differs only by its position
    look = table.concat(screen.lines, "\n", 1, screen.cursor_y + 1)
      .. pane.server:tmux("display-message", "-p", "-t", pane.id, "#{history_size}")
  end
  local process = seen.source.process
  now.prompt = setmetatable(prompt, { snapshot = now })
  now.fingerprint = {
    process = process and process.pid or screen.pid,
    calls = calls,
    look = bridge.text.hash(look),
    size = screen.width .. "x" .. screen.height,
  }
  now.key = bridge.json.encode({ answers.count, now.fingerprint, requested, prompt.question or "" })
  return now
end

---Whether the dialog is fully drawn and its call is stored, so that waiting would add nothing.
---@param now bridge.Snapshot one with a prompt
---@return boolean
function dialogs.is_complete(now)
  local request = now.prompt.candidates[1]
  if not (now.prompt.whole and now.seen.prompt.yes) then return false end
  if not require("internal.agent.turns").are_stored(now.seen.source) then return true end
  return request ~= nil and request.id ~= nil
end

---A new dialog may be half drawn, and its call not yet stored, so this waits until it is complete.
---@param pane bridge.Pane
---@return bridge.Request?
local function complete_prompt(pane)
  local now = dialogs.snapshot(pane)
  local deadline = now.time + dialogs.GRACE_SECONDS
  while now.prompt and now.time < deadline do
    bridge.sleep(0.05)
    local before = now
    now = dialogs.snapshot(pane)
    if now.key == before.key and dialogs.is_complete(now) then break end
  end
  return now.prompt
end

dialogs.prompt = bridge.define("pane:prompt(self: pane)", complete_prompt)

---How many calls two fingerprints have in common.
---@param old bridge.DialogFingerprint
---@param new bridge.DialogFingerprint
---@return integer
function dialogs.shared_calls(old, new)
  local count = 0
  for _, id in ipairs(old.calls) do
    for _, other in ipairs(new.calls) do
      count = count + (id == other and 1 or 0)
    end
  end
  return count
end

---Whether the answered dialog has certainly closed.
---@param pane bridge.Pane
---@param old bridge.DialogFingerprint
---@param now bridge.Snapshot
---@return boolean
function dialogs.has_closed(pane, old, now)
  if not now.fingerprint then -- an agent's unknown screen may be the dialog, half drawn
    return now.seen.state ~= "unknown" or now.seen.agent == "generic"
  end
  if now.fingerprint.process ~= old.process then return true end
  if pane:unread() > 0 then return false end
  local redrawn = now.fingerprint.size == old.size and now.fingerprint.look ~= old.look
  if not old.calls[1] then return redrawn end
  local shared, listed = dialogs.shared_calls(old, now.fingerprint), now.fingerprint.calls[1] ~= nil
  if listed and shared == 0 then return true end
  -- Weaker evidence needs a wait: the ended call may be another agent's, and the screen may lag.
  local waited = now.time > (old.pressed or 0) + dialogs.GRACE_SECONDS
  return waited and (redrawn or listed and shared < #old.calls)
end

---Whether the dialog on screen may be one that was already answered.
---@param pane bridge.Pane
---@param now bridge.Snapshot
---@return boolean
function dialogs.is_answered(pane, now)
  return now.answers.open ~= nil and not dialogs.has_closed(pane, now.answers.open, now)
end

---The pane option for `pane:set` or `pane:input`.
---@param count integer
---@param open? bridge.DialogFingerprint
---@return table<string, string>
function dialogs.option(count, open)
  return { [OPTION] = bridge.json.encode({ count = count, open = open }) }
end

---Records that the last dialog has closed, in case the process that answered did not see that.
---@param pane bridge.Pane
function dialogs.record_closed(pane)
  pane:lock(function()
    local now = dialogs.snapshot(pane)
    if now.answers.open and not dialogs.is_answered(pane, now) then
      pane:set(dialogs.option(now.answers.count))
    end
  end)
end

return dialogs
