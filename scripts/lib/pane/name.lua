local labels = require("lib.labels")

---@param pane bridge.Pane
---@param label string
---@return bridge.Pane
local function name(pane, label)
  labels.check(pane.server, label, pane)
  local old = pane.label
  pane:set({ ["@name"] = label, ["@bridge-label"] = label })
  -- Another process may have taken it at the same moment.
  local free, clash = pcall(labels.check, pane.server, label, pane)
  if not free then
    pane:set({ ["@name"] = old or false, ["@bridge-label"] = false })
    error(clash, 0)
  end
  labels.show(pane)
  return pane
end

return bridge.define("pane:name(self: pane, label: string)", name)
