local held = require("lib.held")

---@param pane bridge.Pane
---@return string[]
local function held_ids(pane)
  local ids = {}
  for _, paths in ipairs({ held.waiting(pane), held.waiting(pane, "paused") }) do
    for _, path in ipairs(paths) do
      ids[#ids + 1] = path:match("(%w+)%.json$")
    end
  end
  return ids
end

return bridge.define("pane:held(self: pane)", held_ids)
