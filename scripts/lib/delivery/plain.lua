local ledger = require("lib.delivery.ledger")

local READ_SECONDS = 1

---@param condition fun(): boolean
---@return boolean
local function soon(condition)
  local deadline = bridge.now() + READ_SECONDS
  while not condition() do
    if bridge.now() > deadline then return false end
    bridge.sleep(0.005)
  end
  return true
end

---@param pane bridge.Pane
---@param why string
local function refuse(pane, why)
  local text = "%s in pane %s %s, and its shell would run what it leaves"
  bridge.fail("shell", text:format(pane.command, pane, why), {
    hint = "nothing was sent; use `exec` once the pane is at its prompt, or `read` and `type`",
  })
end

---Gives a message to a program that no profile knows. Nothing shows whether it took it.
---@param pane bridge.Pane
---@param screen bridge.Screen
---@param book bridge.Ledger
---@param message bridge.Message
---@param seen bridge.Observation
---@return "sent"
return function(pane, screen, book, message, seen)
  local text = message.head .. message.body
  -- A job that has left its terminal in line mode may not read at all.
  local in_doubt = message.process ~= screen.pid and pane:line_limit()
  if in_doubt and text:find("\n", 1, true) then refuse(pane, "may read one line only") end
  if in_doubt and not soon(function() return pane:is_reading() end) then
    refuse(pane, "is not reading input")
  end
  ledger.close(book, message.id, "sent", message)
  pane:input({
    text = text,
    keys = require("internal.agent.input").keys(seen),
    after = screen,
    same_program = true,
    set = message.queue and ledger.option(book),
  })
  if not in_doubt then return "sent" end
  -- What it was reading may have been a socket.
  bridge.sleep(0.01)
  if not soon(function() return pane:unread() == 0 end) and pane:unread({ discard = true }) > 0 then
    refuse(pane, "is not reading input")
  end
  return "sent"
end
