local ledger = require("lib.delivery.ledger")

local READ_SECONDS = 1
local TERMINAL_BYTES = 1000 -- the least that a terminal holds

---Waits for the pane's program to read, and returns how many bytes it has left.
---@param pane bridge.Pane
---@return integer
local function left_unread(pane)
  local deadline = bridge.now() + READ_SECONDS
  while pane:unread() > 0 and bridge.now() < deadline do
    bridge.sleep(0.005)
  end
  return pane:unread()
end

---@param pane bridge.Pane
local function refuse(pane)
  bridge.fail(
    "shell",
    pane.command
      .. " in pane "
      .. pane
      .. " is not reading input, so the shell would run the text after it",
    {
      hint = "nothing was sent; `tmux-bridge exec` runs a command once the pane is at its prompt",
    }
  )
end

---Gives a message to a program that no profile knows. Nothing shows whether it took it.
---@param pane bridge.Pane
---@param screen bridge.Screen
---@param book bridge.Ledger
---@param message bridge.Message
---@param profile bridge.Profile
---@return "sent"
return function(pane, screen, book, message, profile)
  -- What a job leaves unread, its shell runs.
  local is_job, text = message.process ~= screen.pid, message.head .. message.body
  if is_job and left_unread(pane) > 0 then refuse(pane) end
  ledger.close(book, message.id, "sent", message)
  local set = message.queue and ledger.option(book)
  pane:input({
    text = text,
    keys = { profile.submit.key },
    after = screen,
    same_program = true,
    set = set,
  })
  if not is_job then return "sent" end
  bridge.sleep(0.01)
  local left = left_unread(pane)
  if left > 0 and left >= math.min(#text, TERMINAL_BYTES) then
    -- tmux writes the rest of a long text as room is made.
    repeat
      bridge.sleep(0.02)
    until pane:unread({ discard = true }) == 0
    refuse(pane)
  end
  return "sent"
end
