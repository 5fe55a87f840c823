local guard, header = require("internal.input.guard"), require("internal.messaging.header")

---The pane option that counts a message among the round trips. Raises if there are too many.
---@param sender bridge.Pane
---@param pane bridge.Pane
---@return table<string, string|false>
local function count_round_trip(sender, pane)
  local loops = require("internal.messaging.round_trips")
  local length, endless = loops.extend(sender, pane)
  if endless then
    bridge.fail(
      "refused",
      loops.REASON,
      { hint = "nothing was typed; tell the user how far you have come" }
    )
  end
  return loops.option(require("internal.agent.observer").identify(pane).pid, length)
end

---@param pane bridge.Pane
---@param text string
local function message(pane, text)
  local sender = bridge.self()
  text = header(pane, sender) .. "] " .. bridge.text.clean(text)
  local set = sender and bridge.context("counts_round_trips") and count_round_trip(sender, pane)
    or nil
  guard.pass(pane, function(screen)
    local prompt = select(2, pane:state(screen)).prompt
    if prompt then
      bridge.fail(
        "refused",
        "pane " .. pane .. " is asking something, and the text could answer it",
        {
          detail = prompt.text,
          hint = "`tmux-bridge send` holds a message until the way is clear",
        }
      )
    end
    pane:input({ text = text, quoted = guard.needs_quoting(pane, text), after = screen, set = set })
  end)
  require("internal.log.writer").record({
    event = "message",
    from = sender,
    to = pane,
    outcome = "typed",
    text = text,
  })
end

return bridge.define("pane:message(self: pane, text: string)", message)
