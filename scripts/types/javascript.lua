---@meta

-- # Parsing JavaScript

---The module that `require("lib.javascript")` returns.
---@class bridge.JavaScript
local javascript = {}

---Finds every `OBJECT.NAME(...)` call that a script can make. The script is parsed and never run,
---so each call may happen once, many times or not at all.
---@param source string
---@param object string `"tools"` for a Codex script.
---@return bridge.JavaScriptCall[]? calls The calls in source order, or nil if they [cannot all be determined](approvals.md#codexs-scripts).
---@return string? reason Why they cannot be determined.
function javascript.calls(source, object) end

---@class bridge.JavaScriptCall
---@field name string Such as `"exec_command"`.
---@field arguments any[] The values, as `bridge.json.decode` would return them.
