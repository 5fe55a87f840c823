local dialogs = require("lib.approval.dialogs")

---A dialog that has just come may be half drawn, and its call not yet stored.
---@param pane bridge.Pane
---@return bridge.Request?
local function prompt(pane)
  local now = dialogs.look(pane)
  local deadline = now.time + dialogs.GRACE_SECONDS
  while now.prompt and now.time < deadline do
    bridge.sleep(0.05)
    local before = now
    now = dialogs.look(pane)
    if now.key == before.key and dialogs.ripe(now) then break end
  end
  return now.prompt
end

return bridge.define("pane:prompt(self: pane)", prompt)
