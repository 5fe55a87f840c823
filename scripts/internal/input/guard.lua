-- The read guard: input needs a read first, and never goes to a dialog that was not read.
local log = require("internal.log.writer")

local guard = {}

---@param rows integer[]
---@param first integer
---@param last integer
---@return boolean
local function any_between(rows, first, last)
  for _, row in ipairs(rows) do
    if row >= first and row <= last then return true end
  end
  return false
end

---@param pane bridge.Pane
---@param screen bridge.Screen
---@param changed integer[] the rows that differ from what was read
---@param unshown integer[] the rows that the read or the wait left out
local function refuse_unread_dialog(pane, screen, changed, unshown)
  local seen = (changed[1] or unshown[1]) and select(2, pane:state(screen))
  local prompt = seen and seen.prompt
  if not prompt then return end
  local first, last = prompt.first_row, prompt.last_row
  -- The rows above a program's yes-or-no question are only its earlier output.
  local one_line = prompt.kind == "confirm" and (seen.agent == "generic" or seen.agent == "shell")
  local problem = any_between(changed, first, last)
      and "a dialog appeared or changed in pane %s since it was read"
    or any_between(unshown, one_line and last or first, last)
      and "pane %s has a dialog that your last read or wait did not show in full"
  if not problem then return end
  bridge.fail("guard", problem:format(tostring(pane)), {
    detail = prompt.text,
    hint = ("read the pane's last %d lines before you answer"):format(screen.height - first + 1),
  })
end

---Calls `give` with the screen to pass to `pane:input`, which then uses up the read.
---@param pane bridge.Pane
---@param give fun(screen: bridge.Screen)
function guard.pass(pane, give)
  local screen, changed, unshown = pane:recheck()
  local function check_and_give()
    refuse_unread_dialog(pane, screen, changed, unshown)
    give(screen)
  end
  if not screen.locked then return check_and_give() end
  pane:lock(function()
    screen, changed, unshown = pane:recheck()
    check_and_give()
  end, { timeout = 30 })
end

---Whether the text must be `quoted`, or a shell would run its lines. Only zsh and fish can be
---trusted to ask for bracketed paste. Raises for a shell that has no line editor.
---@param pane bridge.Pane
---@param text string
---@return boolean
function guard.needs_quoting(pane, text)
  if not text:find("[\n\t]") or pane:agent() ~= "shell" then return false end
  -- After pane:agent(), pane.command names the shell inside any wrapper.
  if not pane:line_limit() then return pane.command ~= "zsh" and pane.command ~= "fish" end
  if not text:find("\n", 1, true) then return false end
  local problem = "the shell in pane " .. pane .. " would run each line as it arrives"
  return bridge.fail("refused", problem, { hint = "type one line at a time, or use exec" })
end

---Logs that input was sent, but not the input itself, which may be a password.
---@param event "type"|"keys"
---@param pane bridge.Pane
---@param screen bridge.Screen
function guard.log(event, pane, screen)
  local reader = screen.reader or "workflow"
  log.record({ event = event, from = reader:gsub("^%d", "%%%0"), to = pane })
end

return guard
