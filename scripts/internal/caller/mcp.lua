-- Who is calling an MCP server that runs beneath an agent's daemon. One server serves all of
-- its sessions, and the processes above it lead to whichever pane started the daemon. A call
-- names its session but not its pane, so the pane is the one whose screen shows that call.
local daemon = require("internal.agent.daemon")

---@class bridge.ToolCall
---@field session string
---@field tool string
---@field rivals fun(): string[] The other sessions that are calling this tool now.
---@field pane? bridge.Pane The caller, once it is found.

---The session that a pane was last found to show.
local OPTION = require("internal.options").session
---Seconds for which a pane must be the only candidate: a screen lags behind its session.
local STEADY, PATIENCE = 0.3, 3

---The session noted on a pane that shows a call of this tool in flight, or "". Nil for other panes.
---@param pane bridge.Pane
---@param tool string
---@return string?
local function calling(pane, tool)
  local screen = pane:screen({ options = { OPTION } })
  return daemon.shows_call(pane, screen, tool) and (screen.options[OPTION] or "") or nil
end

---@param call bridge.ToolCall
---@param panes bridge.Pane[]
---@return bridge.Pane? pane the only one that can be the caller
---@return boolean? known it was found for this session before
local function candidate(call, panes)
  local unplaced, left = {}, {}
  for _, session in ipairs(call.rivals()) do
    unplaced[session] = true
  end
  for _, pane in ipairs(panes) do
    local open, session = pcall(calling, pane, call.tool)
    if open and session == call.session then return pane, true end
    if open and session and unplaced[session] then
      unplaced[session] = nil
    elseif open and session then
      left[#left + 1] = pane
    end
  end
  return #left == 1 and not next(unplaced) and left[1] or nil
end

---@param call bridge.ToolCall
---@param found bridge.Daemon
---@return bridge.Pane?
return function(call, found)
  local panes, start = daemon.clients(found), bridge.now()
  local last, since = nil, start
  while panes[1] and bridge.now() - start < PATIENCE do
    local pane, known = candidate(call, panes)
    if pane ~= last then
      last, since = pane, bridge.now()
    end
    if pane and (known or bridge.now() - since >= STEADY) then
      if not known then pane:set({ [OPTION] = call.session }) end
      return pane
    end
    bridge.sleep(0.03)
  end
  daemon.refuse(found, "try once more")
end
