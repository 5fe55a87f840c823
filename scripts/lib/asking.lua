-- Two agents that each wait for the other's answer would wait for ever. An asker says whom it
-- waits for in an option of its own pane, and keeps that fresh.
local OPTION, FRESH_SECONDS = "@bridge-asking", 6

---@param asker bridge.Pane
---@param pane bridge.Pane
local function refuse_circle(asker, pane)
  local at, visited = pane, {}
  while at and not visited[at] do
    if at == asker then
      bridge.fail("deadlock", "pane " .. pane .. " is itself waiting for an answer from this one", {
        hint = "finish your turn first, or use `tmux-bridge send`, which does not wait",
      })
    end
    visited[at] = true
    local awaited = at:screen({ options = { OPTION } }).options[OPTION] or ""
    local id, time = awaited:match("(%S+) (%d+)")
    if not id or bridge.now() - time > FRESH_SECONDS then return end
    at = pane.server:panes(id, { lenient = true })[1]
  end
end

---Calls `fn` as `asker` waiting for `pane`.
---@param asker bridge.Pane?
---@param pane bridge.Pane
---@param fn fun(): string
---@return string
return function(asker, pane, fn)
  if asker == pane then bridge.fail("deadlock", "a pane cannot wait for its own answer") end
  if
    not (
      asker
      and asker.server == pane.server
      and require("lib.profiles").is_agent((asker:agent()))
    )
  then
    return fn()
  end
  local function announce() asker:set({ [OPTION] = pane.id .. " " .. os.time() }) end
  local function keep_fresh()
    while true do
      bridge.sleep(FRESH_SECONDS / 3)
      pcall(announce)
    end
  end
  return bridge.ensure(function()
    announce()
    refuse_circle(asker, pane)
    return (bridge.race({ fn, keep_fresh }))
  end, function() pcall(asker.set, asker, { [OPTION] = false }) end)
end
