-- Handles for sessions and windows, and closing those and panes.
local groups = {}

---tmux's own words for a target that no longer exists.
local GONE = "can't find|no current target|server exited"

---Checks the name of a session or window, and escapes it for tmux.
---@param name string
---@param kind "session"|"window"
---@return string
function groups.name(name, kind)
  if name == "" or name:find("%c") or kind == "session" and name:find("[:.]") then
    local rule = kind == "session" and "control characters, ':' or '.'" or "control characters"
    local problem = ("%q cannot name a %s: it must have text, and no %s"):format(name, kind, rule)
    bridge.fail("invalid", problem)
  end
  return bridge.text.tmux(name)
end

---Closes a session, window or pane. One that is already gone is no error.
---@param server bridge.Server
---@param kind string
---@param id string
local function kill(server, kind, id)
  local ok, err = pcall(server.tmux, server, "kill-" .. kind, "-t", id)
  if not (ok or bridge.is(err, "no_server") or bridge.re.match(tostring(err), GONE)) then
    error(err, 0)
  end
end

---The methods of a handle. types/layout.lua describes them.
---@type table<string, fun(group: bridge.Group, ...): any>
local methods = {}

function methods.panes(group)
  local panes = {}
  for _, pane in ipairs(group.server:panes()) do
    if pane[group.kind .. "_id"] == group.id then panes[#panes + 1] = pane end
  end
  return panes
end

function methods.split(group, options)
  local active = group.server:tmux("display-message", "-p", "-t", group.id, "#{pane_id}")
  return group.server:pane(active):split(options)
end

function methods.tile(group) group.server:tmux("select-layout", "-t", group.id, "tiled") end

function methods.rename(group, name)
  group.server:tmux("rename-" .. group.kind, "-t", group.id, "--", groups.name(name, group.kind))
  group.name = name
end

function methods.kill(group) kill(group.server, group.kind, group.id) end

local MEMBERS = { "id", "name", "pane", "panes", "split", "tile", "rename", "kill" }

local metatable = {
  __metatable = "group",
  __index = function(group, key)
    if methods[key] then return methods[key] end
    bridge.fail("argument", ("%s has no '%s'"):format(group.kind, tostring(key)), {
      hint = bridge.text.suggest(tostring(key), MEMBERS) or "its first pane is .pane",
    })
  end,
}

---The session or window that a pane is in.
---@param kind "session"|"window"
---@param pane bridge.Pane
---@return table
function groups.of(kind, pane)
  local name = kind == "session" and pane.session or pane.window_name
  local group =
    { kind = kind, id = pane[kind .. "_id"], name = name, pane = pane, server = pane.server }
  return setmetatable(group, metatable)
end

groups.get_session = bridge.define(
  "pane:get_session(self: pane)",
  function(pane) return groups.of("session", pane:refresh()) end
)

groups.get_window = bridge.define(
  "pane:get_window(self: pane)",
  function(pane) return groups.of("window", pane:refresh()) end
)

groups.kill_pane = bridge.define("pane:kill(self: pane)", function(pane)
  -- After a restart of the server, the id may be another pane's.
  local exists, err = pcall(pane.refresh, pane)
  if exists then return kill(pane.server, "pane", pane.id) end
  if not bridge.is(err, "dead") then error(err, 0) end
end)

return groups
