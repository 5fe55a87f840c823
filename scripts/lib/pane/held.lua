local held = require("lib.held")

---@param pane bridge.Pane
---@return string[]
local function held_ids(pane)
  local ids = {}
  for i, path in ipairs(held.waiting(pane)) do
    ids[i] = path:match("(%w+)%.json$")
  end
  return ids
end

return bridge.define("pane:held(self: pane)", held_ids)
