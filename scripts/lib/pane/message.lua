local guard, header = require("lib.guard"), require("lib.header")

---@param pane bridge.Pane
---@param text string
local function message(pane, text)
  local sender = bridge.self()
  text = header(pane, sender) .. "] " .. bridge.text.clean(text)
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
    pane:input({ text = text, quoted = guard.needs_quoting(pane, text), after = screen })
  end)
  require("lib.log").record({
    event = "message",
    from = sender,
    to = pane,
    outcome = "typed",
    text = text,
  })
end

return bridge.define("pane:message(self: pane, text: string)", message)
