-- `pane:message`: types text behind a header that names the sender, under the read guard.
local guard, header = require("internal.input.guard"), require("internal.messaging.header")

---The pane option that counts this message as one more between agents. Raises past the limit.
---@param sender bridge.Pane
---@param pane bridge.Pane
---@return table<string, string|false>
local function count_round_trip(sender, pane)
  local round_trips = require("internal.messaging.round_trips")
  local length, endless = round_trips.extend(sender, pane)
  if endless then
    local hint = "nothing was typed; tell the user what you have done so far"
    bridge.fail("refused", round_trips.REASON, { hint = hint })
  end
  return round_trips.option(require("internal.agent.observer").identify(pane).pid, length)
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
      local problem = "pane " .. pane .. " is asking something, and the text could answer it"
      local hint = "use `tmux-bridge send`, which holds the message until the dialog has closed"
      bridge.fail("refused", problem, { detail = prompt.text, hint = hint })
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
