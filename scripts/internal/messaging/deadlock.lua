-- Two agents that each wait for the other's answer would wait for ever. A pane that asks lists
-- the panes that it waits for in a pane option, and renews that while it waits.
local OPTION, FRESH_SECONDS = require("internal.options").asking, 6

---How many of this process's questions wait for each pane id.
local awaited = {}

---Whether `pane` waits for `asker`, directly or through others.
---@param pane bridge.Pane
---@param asker bridge.Pane
---@param visited table<bridge.Pane, boolean>
---@return boolean
local function waits_for(pane, asker, visited)
  if pane == asker or visited[pane] then return pane == asker end
  visited[pane] = true
  local note = pane:screen({ options = { OPTION } }).options[OPTION] or ""
  local time, ids = note:match("(%d+) (%S+)")
  if not time or bridge.now() - time > FRESH_SECONDS then return false end
  for _, other in ipairs(pane.server:panes(ids, { lenient = true })) do
    if waits_for(other, asker, visited) then return true end
  end
  return false
end

---@param asker bridge.Pane
local function announce(asker)
  local ids = {}
  for id, count in pairs(awaited) do
    ids[#ids + 1] = count > 0 and id or nil
  end
  asker:set({ [OPTION] = ids[1] and os.time() .. " " .. table.concat(ids, ",") or false })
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
      and require("internal.agent.profiles").is_agent((asker:agent()))
    )
  then
    return fn()
  end
  local function keep_fresh()
    while true do
      bridge.sleep(FRESH_SECONDS / 3)
      pcall(announce, asker)
    end
  end
  awaited[pane.id] = (awaited[pane.id] or 0) + 1
  return bridge.ensure(function()
    announce(asker)
    if waits_for(pane, asker, {}) then
      bridge.fail("deadlock", "pane " .. pane .. " is itself waiting for an answer from this one", {
        hint = "finish your turn first, or use `tmux-bridge send`, which does not wait",
      })
    end
    return (bridge.race({ fn, keep_fresh }))
  end, function()
    awaited[pane.id] = awaited[pane.id] - 1
    pcall(announce, asker)
  end)
end
