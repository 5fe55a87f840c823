-- Finds the pane behind an MCP call, when the MCP server runs under an agent's daemon.
-- The server's parent processes lead only to the pane that started the daemon, and a call names its
-- session but not its pane. So the caller is the pane whose screen shows that call.
local daemon = require("internal.agent.daemon")

---@class bridge.ToolCall
---@field session string
---@field tool string
---@field rivals fun(): string[] The other sessions that are calling this tool now.
---@field pane? bridge.Pane The caller, once it is found.

---The session that a pane was last found to show.
local OPTION = require("internal.options").session
---Seconds for which a pane must be the only candidate: a screen lags behind its session.
local STEADY_SECONDS, TIMEOUT_SECONDS = 0.3, 3

---If the pane shows a running call of this tool: its recorded session, or "". Otherwise nil.
---@param pane bridge.Pane
---@param tool string
---@return string?
local function session_of_call(pane, tool)
  local screen = pane:screen({ options = { OPTION } })
  return daemon.shows_call(pane, screen, tool) and (screen.options[OPTION] or "") or nil
end

---@param call bridge.ToolCall
---@param panes bridge.Pane[]
---@return bridge.Pane? pane the only one that can be the caller
---@return boolean? known it was found for this session before
local function find_caller(call, panes)
  local unmatched, candidates = {}, {}
  for _, session in ipairs(call.rivals()) do
    unmatched[session] = true
  end
  for _, pane in ipairs(panes) do
    local ok, session = pcall(session_of_call, pane, call.tool)
    if ok and session == call.session then return pane, true end
    if ok and session and unmatched[session] then
      unmatched[session] = nil
    elseif ok and session then
      candidates[#candidates + 1] = pane
    end
  end
  return #candidates == 1 and not next(unmatched) and candidates[1] or nil
end

---@param call bridge.ToolCall
---@param found bridge.Daemon
---@return bridge.Pane?
return function(call, found)
  local panes, start = daemon.clients(found), bridge.now()
  local last, since = nil, start
  while panes[1] and bridge.now() - start < TIMEOUT_SECONDS do
    local pane, known = find_caller(call, panes)
    if pane ~= last then
      last, since = pane, bridge.now()
    end
    if pane and (known or bridge.now() - since >= STEADY_SECONDS) then
      if not known then pane:set({ [OPTION] = call.session }) end
      return pane
    end
    bridge.sleep(0.03)
  end
  daemon.refuse(found, "try once more")
end
