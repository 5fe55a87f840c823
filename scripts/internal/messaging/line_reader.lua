-- Gives a message to a program that no profile knows, if it is proven to be reading whole lines.
local line_reader = {}

local READ_SECONDS = 1

---@param condition fun(): boolean?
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
  local process = pane:processes()[1]
  local program = process and require("lib.screens").program(process) or pane.command
  local hint = "nothing was sent. Use `read` and `type`, or `exec` at a shell. If it is an agent, "
    .. "put `return { program = %q }` in ~/.config/tmux-bridge/agents/%s.lua"
  if require("internal.agent.relay").runs_in(pane:processes()) then
    hint = "nothing was sent. Use `read` and `type`, or reach the other host's tmux with --ssh"
  end
  local text = ("%s in pane %s is not a known agent, and %s"):format(program, pane, why)
  bridge.fail("refused", text, { hint = hint:format(program, program) })
end

---Raises if the program takes single keys, so that text would be commands to it.
---@param pane bridge.Pane
function line_reader.check_mode(pane)
  if not pane:line_limit() then
    refuse(pane, "takes single keys, so the text could act as commands")
  end
end

---Types the message and Enter. Nothing confirms what the program does with it.
---@param pane bridge.Pane
---@param screen bridge.Screen
---@param deliveries bridge.Ledger
---@param message bridge.Message
---@param seen bridge.Observation
---@return "sent"
function line_reader.give(pane, screen, deliveries, message, seen)
  local ledger, text = require("internal.messaging.ledger"), message.head .. message.body
  if seen.source.is_relay then refuse(pane, "its screen does not show one") end
  local under_shell = message.process ~= screen.pid
  if under_shell and text:find("\n", 1, true) then
    refuse(pane, "may read one line only, which would leave the rest to its shell")
  end
  -- macOS does not show who is reading. There we check afterwards that the text was read, which is
  -- too late if a shell could have run it.
  local provable_later = not under_shell and not pane.server.address.ssh
  local function is_reading()
    local reading = pane:is_reading()
    return reading or reading == nil and provable_later
  end
  if not soon(is_reading) then refuse(pane, "is not seen to be reading input") end
  line_reader.check_mode(pane) -- It may have been starting.
  ledger.close(deliveries, message.id, "sent", message)
  pane:input({
    text = text,
    keys = { "Enter" },
    after = screen,
    same_program = true,
    set = message.queue and ledger.option(deliveries),
  })
  -- It may have been reading a socket, and not its terminal.
  bridge.sleep(0.005)
  if not soon(function() return pane:unread() == 0 end) and pane:unread({ discard = true }) > 0 then
    if not text:find("\n", 1, true) then refuse(pane, "is not seen to be reading input") end
    bridge.fail("lost", "the program in pane " .. pane .. " did not read every line of the message")
  end
  return "sent"
end

return line_reader
