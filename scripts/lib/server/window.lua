local layout = require("lib.layout")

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

local own = "name: string, session: string|table, "
return bridge.define("bridge.window(self: server, {" .. own .. layout.OPTIONS .. "})", window)
