-- The read guard: input needs a read, and never goes to a dialog that the reader has not seen.
local log = require("lib.log")

local guard = {}

---@param pane bridge.Pane
---@param screen bridge.Screen
---@param changed integer[] the rows that differ from what was read
local function refuse_new_dialog(pane, screen, changed)
  local prompt = #changed > 0 and select(2, pane:state(screen)).prompt
  for _, row in ipairs(prompt and changed or {}) do
    if prompt and row >= prompt.first_row and row <= prompt.last_row then
      bridge.fail(
        "guard",
        "a dialog appeared or changed in pane " .. pane .. " since it was read",
        {
          detail = prompt.text,
          hint = "read the pane again before you answer",
        }
      )
    end
  end
end

---Calls `give` with the screen to pass to `pane:input`, which then uses up the read.
---@param pane bridge.Pane
---@param give fun(screen: bridge.Screen)
function guard.pass(pane, give)
  local screen, changed = pane:recheck()
  if screen.locked then
    return pane:lock(function()
      screen, changed = pane:recheck()
      refuse_new_dialog(pane, screen, changed)
      give(screen)
    end, { timeout = 30 })
  end
  refuse_new_dialog(pane, screen, changed)
  give(screen)
end

---Whether the text must be `quoted`, or a shell would run its lines. Only zsh and fish can be
---trusted to ask for bracketed paste. Raises for a shell that has no line editor.
---@param pane bridge.Pane
---@param text string
---@return boolean
function guard.needs_quoting(pane, text)
  if not text:find("[\n\t]") or pane:agent() ~= "shell" then return false end
  -- That look at the processes has made pane.command the shell inside any wrapper.
  if not pane:line_limit() then return pane.command ~= "zsh" and pane.command ~= "fish" end
  if not text:find("\n", 1, true) then return false end
  return bridge.fail(
    "refused",
    "the shell in pane " .. pane .. " would run each line as it arrives",
    {
      hint = "type one line at a time, or use exec",
    }
  )
end

---Records that input was given, and never what it was: that may be a password.
---@param event "type"|"keys"
---@param pane bridge.Pane
---@param screen bridge.Screen
function guard.log(event, pane, screen)
  local reader = screen.reader or "workflow"
  log.record({ event = event, from = reader:gsub("^%d", "%%%0"), to = pane })
end

return guard
