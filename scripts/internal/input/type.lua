-- `pane:type`: types text, under the read guard.
local guard = require("internal.input.guard")

---@param pane bridge.Pane
---@param text string
---@param options { enter?: boolean }
local function type_text(pane, text, options)
  guard.pass(pane, function(screen)
    local quoted, keys = guard.needs_quoting(pane, text), { options.enter and "Enter" or nil }
    pane:input({ text = text, quoted = quoted, keys = keys, after = screen })
    guard.log("type", pane, screen)
  end)
end

return bridge.define("pane:type(self: pane, text: string, {enter: boolean})", type_text)
