---@return bridge.Pane?
return function()
  local pane, detached = bridge.caller()
  local daemon = detached[1] and require("internal.agent.daemon")
  local found = daemon and daemon.among(detached)
  if not found then return pane end
  local clients = daemon.clients(found)
  if not clients[1] then return end
  -- A screen lags behind its session.
  for _ = 1, 10 do
    local caller = daemon.caller(found, clients)
    if caller then return caller end
    bridge.sleep(0.1)
  end
  daemon.refuse(found, "set TMUX_BRIDGE_PANE to your pane's id or label")
end
