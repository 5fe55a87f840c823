local guard, header = require("lib.guard"), require("lib.header")

---@param pane bridge.Pane
---@param text string
local function message(pane, text)
  text = header(pane, bridge.self()) .. bridge.text.clean(text)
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
    guard.lines(pane, text)
    pane:input({ text = text, after = screen })
  end)
end

return bridge.define("pane:message(self: pane, text: string)", message)
