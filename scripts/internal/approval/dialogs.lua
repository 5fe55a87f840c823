-- Tells one dialog from the next, also when they look alike. A pane option counts the answers
-- given, and describes the last dialog until it is known to have gone. It changes only under the
-- pane's lock and in the same step as the key, so no process presses a second time.
local dialogs = {}

local OPTION = require("internal.options").answers
dialogs.OPTIONS = { OPTION }
-- The time that an agent gets to draw a dialog and store its call, or to take one off the screen.
dialogs.GRACE_SECONDS = 1.5

---@class bridge.DialogMark
---@field process integer
---@field calls string[] The ids of the stored calls that it could be about.
---@field look string A hash of how it is drawn.
---@field size string The pane's, since a resize redraws it.
---@field pressed? number When it was answered.

---@class bridge.Sighting
---@field screen bridge.Screen
---@field seen bridge.Observation
---@field time number
---@field book { count: integer, open?: bridge.DialogMark }
---@field prompt? bridge.Request
---@field mark? bridge.DialogMark
---@field key? string Equal for two sightings of one unchanged dialog.

---The sighting behind each prompt is kept where JSON and `pairs` do not find it.
---@param prompt bridge.Request
---@return bridge.Sighting?
function dialogs.sighting(prompt) return (getmetatable(prompt) or {}).sighting end

---@param screen bridge.Screen one with `dialogs.OPTIONS`
---@return { count: integer, open?: bridge.DialogMark }
function dialogs.book(screen)
  local book = require("lib.stored").decode(screen.options[OPTION] or "{}")
  return { count = tonumber(book.count) or 0, open = book.open }
end

---@param pane bridge.Pane
---@param screen? bridge.Screen one with `dialogs.OPTIONS`
---@return bridge.Sighting
function dialogs.look(pane, screen)
  screen = screen or pane:screen({ options = dialogs.OPTIONS })
  local _, seen = pane:state(screen)
  local book = dialogs.book(screen)
  local now = { screen = screen, seen = seen, book = book, time = bridge.now() }
  if not seen.prompt then return now end

  local prompt = require("internal.approval.requests").read(pane, screen, seen)
  local calls, asked, look = {}, {}, seen.prompt.text
  for i, request in ipairs(prompt.candidates) do
    calls[#calls + 1], asked[i] =
      request.id, { request.command or request.paths or request.arguments or "", request.cwd or "" }
  end
  if prompt.kind == "confirm" then -- the same question again is further down
    look = table.concat(screen.lines, "\n", 1, screen.cursor_y + 1)
      .. pane.server:tmux("display-message", "-p", "-t", pane.id, "#{history_size}")
  end
  local process = seen.source.process
  now.prompt = setmetatable(prompt, { sighting = now })
  now.mark = {
    process = process and process.pid or screen.pid,
    calls = calls,
    look = bridge.text.hash(look),
    size = screen.width .. "x" .. screen.height,
  }
  now.key = bridge.json.encode({ book.count, now.mark, asked, prompt.question or "" })
  return now
end

---Whether a later look is unlikely to know more.
---@param now bridge.Sighting one with a prompt
---@return boolean
function dialogs.ripe(now)
  local request = now.prompt.candidates[1]
  if not (now.prompt.whole and now.seen.prompt.yes) then return false end
  if not require("internal.agent.turns").are_stored(now.seen.source) then return true end
  return request ~= nil and request.id ~= nil
end

---How many of the calls of one mark another has as well.
---@param old bridge.DialogMark
---@param new bridge.DialogMark
---@return integer
function dialogs.shared(old, new)
  local count = 0
  for _, id in ipairs(old.calls) do
    for _, other in ipairs(new.calls) do
      count = count + (id == other and 1 or 0)
    end
  end
  return count
end

---Whether the answered dialog with this mark has certainly gone.
---@param pane bridge.Pane
---@param mark bridge.DialogMark
---@param now bridge.Sighting
---@return boolean
function dialogs.gone(pane, mark, now)
  if not now.mark then -- an agent's unknown screen may be the dialog, half drawn
    return now.seen.state ~= "unknown" or now.seen.agent == "generic"
  end
  if now.mark.process ~= mark.process then return true end
  if pane:unread() > 0 then return false end
  local redrawn = now.mark.size == mark.size and now.mark.look ~= mark.look
  if not mark.calls[1] then return redrawn end
  local shared, listed = dialogs.shared(mark, now.mark), now.mark.calls[1] ~= nil
  if listed and shared == 0 then return true end
  -- A call that ended may be another agent's, and a frame may be on its way out.
  local rested = now.time > (mark.pressed or 0) + dialogs.GRACE_SECONDS
  return rested and (redrawn or listed and shared < #mark.calls)
end

---Whether an answer was given that the dialog in sight may have yet to take.
---@param pane bridge.Pane
---@param now bridge.Sighting
---@return boolean
function dialogs.answered(pane, now)
  return now.book.open ~= nil and not dialogs.gone(pane, now.book.open, now)
end

---The pane option for `pane:set` or `pane:input`.
---@param count integer
---@param open? bridge.DialogMark
---@return table<string, string>
function dialogs.option(count, open)
  return { [OPTION] = bridge.json.encode({ count = count, open = open }) }
end

---Notes that the last dialog has gone, if it has, for an answerer that did not see it go.
---@param pane bridge.Pane
function dialogs.close(pane)
  pane:lock(function()
    local now = dialogs.look(pane)
    if now.book.open and not dialogs.answered(pane, now) then
      pane:set(dialogs.option(now.book.count))
    end
  end)
end

return dialogs
