---The calling pane beneath a daemon that an agent's panes share, where $TMUX_PANE and the parent
---processes both lead to whichever pane started it.
---@param name string
---@param profile bridge.Profile
---@return bridge.Pane?
local function beneath_daemon(name, profile)
  local panes, own = bridge.panes(), {}
  for i, processes in ipairs(bridge.processes(panes)) do
    if require("lib.profiles").of(processes) == name then own[#own + 1] = panes[i] end
  end
  if not own[1] then return end
  -- A screen lags behind its session.
  for _ = 1, 10 do
    local ok, pane = pcall(profile.caller, own)
    if ok and pane then return pane end
    bridge.sleep(0.1)
  end
  local restart = table.concat({ name, unpack(profile.flags or {}) }, " ")
  return bridge.fail(
    "refused",
    "cannot tell which pane is calling: "
      .. name
      .. " runs commands in a daemon that its panes share",
    {
      hint = "nothing was sent; start it as `"
        .. restart
        .. "`, or set TMUX_BRIDGE_PANE to your pane's id or label",
    }
  )
end

---@return bridge.Pane?
return function()
  local pane, daemons = bridge.caller()
  for _, name in ipairs(daemons[1] and bridge.scripts("agents") or {}) do
    for _, process in ipairs(daemons) do
      local profile = (process.argv[1] or ""):find(name, 1, true) and require("agents." .. name)
      if profile and profile.daemon and profile.daemon(process) then
        return beneath_daemon(name, profile)
      end
    end
  end
  return pane
end
