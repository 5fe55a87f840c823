-- The functions that make, find, label and close sessions, windows and panes.
local option = require("internal.options")
local layout = require("internal.layout.create")
local labels = require("internal.layout.labels")

local methods = {}

---@param server bridge.Server
---@param options bridge.NewSession
---@return bridge.Session
local function session(server, options)
  local words = { "new-session", "-x", options.width or 120, "-y", options.height or 40 }
  if options.name then
    words[6], words[7] = "-s", layout.name(options.name, "session")
  end
  return layout.handle("session", layout.create(server, words, options))
end

local SESSION = "name: string, width: count, height: count, "
methods.session =
  bridge.define("bridge.session(self: server, {" .. SESSION .. layout.OPTIONS .. "})", session)

---The id of the session that was asked for, else the caller's, else the first one.
---@param server bridge.Server
---@param session string|bridge.Session|nil
---@return string?
local function session_id(server, session)
  if type(session) == "table" then return session.id end
  if session then return server:pane(session .. ":").session_id end
  local running, panes = pcall(server.panes, server)
  local pane = running and (server == bridge.server and bridge.self() or panes[1])
  return pane and pane.session_id or nil
end

---@param server bridge.Server
---@param options bridge.NewWindow
---@return bridge.Window
local function window(server, options)
  local id = session_id(server, options.session)
  local words = id and { "new-window", "-t", id .. ":" }
    or { "new-session", "-x", "120", "-y", "40" }
  if options.name then
    words[#words + 1] = "-n"
    words[#words + 1] = layout.name(options.name, "window")
  end
  return layout.handle("window", layout.create(server, words, options))
end

local WINDOW = "name: string, session: string|table, "
methods.window =
  bridge.define("bridge.window(self: server, {" .. WINDOW .. layout.OPTIONS .. "})", window)

local DIRECTIONS = { below = "-v", right = "-h", above = "-vb", left = "-hb" }

---@param pane bridge.Pane
---@param options bridge.Split
---@return bridge.Pane
local function split(pane, options)
  local direction = DIRECTIONS[options.direction or "below"]
  if not direction then
    bridge.fail("argument", "pane:split: the direction must be below, right, above or left")
  end
  local words = { "split-window", direction, "-t", pane.id, options.size and "-l", options.size }
  local new = layout.create(pane.server, words, options)
  if options.tile then
    pane:get_window():tile()
    new:refresh()
  end
  return new
end

local SPLIT = "direction: string, size: string, tile: boolean, "
methods.split = bridge.define("pane:split(self: pane, {" .. SPLIT .. layout.OPTIONS .. "})", split)

---@param pane bridge.Pane
---@return bridge.Session
local function get_session(pane) return layout.handle("session", pane:refresh()) end

methods.get_session = bridge.define("pane:get_session(self: pane)", get_session)

---@param pane bridge.Pane
---@return bridge.Window
local function get_window(pane) return layout.handle("window", pane:refresh()) end

methods.get_window = bridge.define("pane:get_window(self: pane)", get_window)

---@param pane bridge.Pane
local function kill(pane)
  -- After a restart of the server, the id may be another pane's.
  local exists, err = pcall(pane.refresh, pane)
  if exists then return layout.kill(pane.server, "pane", pane.id) end
  if not bridge.is(err, "dead") then error(err, 0) end
end

methods.kill = bridge.define("pane:kill(self: pane)", kill)

---@param pane bridge.Pane
---@param label string
---@return bridge.Pane
local function name(pane, label)
  labels.check(pane.server, label, pane)
  local old = pane.label
  pane:set({ [option.label] = label, [option.own_label] = label })
  -- Another process may have taken it at the same moment.
  local free, clash = pcall(labels.check, pane.server, label, pane)
  if not free then
    pane:set({ [option.label] = old or false, [option.own_label] = false })
    error(clash, 0)
  end
  labels.show(pane)
  return pane
end

methods.name = bridge.define("pane:name(self: pane, label: string)", name)

return methods
