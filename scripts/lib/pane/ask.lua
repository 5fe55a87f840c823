local ask = require("lib.delivery.ask")

---@param pane bridge.Pane
---@param text string
---@param options { timeout?: number }
---@return string
local function answer(pane, text, options) return (ask(pane, text, options)) end

return bridge.define("pane:ask(self: pane, text: string, {timeout: seconds})", answer)
