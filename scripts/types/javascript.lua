---@meta

-- # Primitives

---What `require("lib.javascript")` returns.
---@class bridge.JavaScript
local javascript = {}

---Every call of `tools.NAME(...)` that a script of Codex can make, in source order, where `object`
---is `"tools"`. The script is parsed and never run, so a call may happen once, many times or not at
---all. Returns nil and the reason if the script
---[does not prove its calls](approvals.md#codexs-scripts).
---@param source string
---@param object string
---@return bridge.JavaScriptCall[]?
---@return string?
function javascript.calls(source, object) end

---@class bridge.JavaScriptCall
---@field name string Such as `"exec_command"`.
---@field arguments any[] As `bridge.json.decode` would give them.
