-- `bridge.self`: finds the pane that this process was called from.
local caller = {}

---The MCP call that this process is serving, if its client names a session.
local tool_call ---@type bridge.ToolCall?

---@param call bridge.ToolCall
function caller.serve(call) tool_call = call end

---@return bridge.Pane?
function caller.pane()
  if tool_call and tool_call.pane then return tool_call.pane end
  local pane, detached = bridge.caller()
  local daemon = detached[1] and require("internal.agent.daemon")
  local found = daemon and daemon.among(detached)
  if not found then return pane end
  if tool_call then
    tool_call.pane = require("internal.caller.mcp")(tool_call, found)
    return tool_call.pane
  end
  local clients = daemon.clients(found)
  if not clients[1] then return end
  -- A screen lags behind its session.
  for _ = 1, 10 do
    pane = daemon.caller(found, clients)
    if pane then return pane end
    bridge.sleep(0.1)
  end
  daemon.refuse(found, "set TMUX_BRIDGE_PANE to your pane's id or label")
end

return caller
