local dialogs = require("lib.approval.dialogs")

-- A dialog must stay as it is for this long, on top of the time in which it ignores keys.
local STEADY_SECONDS = 0.15
local ECHO_SECONDS = 0.3

---Gives the keys. A program that reads single keys would take an Enter for its next answer, so it
---gets one only if it has shown the word and is still reading.
---@param pane bridge.Pane
---@param now bridge.Sighting
---@param keys string[]
local function give(pane, now, keys)
  local screen, set = now.screen, dialogs.option(now.book.count + 1, now.mark)
  local split = now.prompt.kind == "confirm" and keys[2] and not pane:line_limit()
  pane:input({
    keys = split and { keys[1] } or keys,
    after = screen,
    same_program = true,
    set = set,
  })
  if not split then return end
  bridge.sleep(ECHO_SECONDS)
  local later, row = pane:screen(), screen.cursor_y + 1
  local typed = screen.lines[row]:gsub(" ", "") .. keys[1]
  local editing = later.cursor_y == screen.cursor_y and later.lines[row]:gsub(" ", "") == typed
  if editing and not pane:line_limit() then
    pane:input({ keys = { unpack(keys, 2) }, after = screen, same_program = true })
  end
end

---Raises unless the dialog in sight is the one judged, and can take this answer.
---@param pane bridge.Pane
---@param judged bridge.Sighting
---@param now bridge.Sighting
---@param answer "yes"|"no"
local function check(pane, judged, now, answer)
  local dialog = "the dialog in pane " .. pane
  if now.key ~= judged.key then bridge.fail("changed", dialog .. " has changed or gone") end
  if dialogs.answered(pane, now) then
    bridge.fail("refused", dialog .. " was already answered, and has not gone")
  elseif now.prompt.kind == "trust" then
    bridge.fail("refused", dialog .. " asks for trust, which only a person gives")
  elseif not now.seen.prompt[answer] then
    bridge.fail("refused", dialog .. " has no key that safely means " .. answer)
  elseif now.prompt.kind == "confirm" and pane:unread() > 0 then
    bridge.fail("refused", "the program in pane " .. pane .. " is not reading its input")
  end
end

---Answers the dialog of a sighting, once, and waits for it to go.
---@param pane bridge.Pane
---@param judged bridge.Sighting
---@param answer "yes"|"no"
---@param timeout? number
return function(pane, judged, answer, timeout)
  local delay = STEADY_SECONDS + (judged.seen.profile.submit.dialog_delay or 0)
  bridge.sleep(math.max(judged.time + delay - bridge.now(), 0))
  pane:lock(function()
    local now = dialogs.look(pane)
    check(pane, judged, now, answer)
    -- Reading the stored calls takes time, in which a person may have answered.
    local last = pane:screen()
    local drawn = now.seen.profile.classify(last).prompt
    if bridge.json.encode(drawn) ~= bridge.json.encode(now.seen.prompt) then
      bridge.fail("changed", "the dialog in pane " .. pane .. " has changed or gone")
    end
    local given, failure = pcall(give, pane, now, now.seen.prompt[answer])
    local kind = not given and failure.kind
    if kind == "changed" or kind == "busy" or kind == "refused" then error(failure, 0) end
    local went = given
      and pcall(
        pane.watch,
        pane,
        function(screen) return dialogs.gone(pane, now.mark, dialogs.look(pane, screen)) end,
        { timeout = timeout or 10, every = 0.2, options = dialogs.OPTIONS }
      )
    if went then return pcall(pane.set, pane, dialogs.option(now.book.count + 1)) end
    local there, screen = pcall(pane.screen, pane)
    if there and screen.dead or not there and screen.kind == "dead" then return end -- it ended there
    bridge.fail("unconfirmed", "the dialog in pane " .. pane .. " did not go after " .. answer, {
      hint = "look at the pane: the key may yet be taken, so it is not pressed again",
    })
  end)
end
