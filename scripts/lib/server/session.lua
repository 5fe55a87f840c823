local layout = require("lib.layout")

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

local own = "name: string, width: count, height: count, "
return bridge.define("bridge.session(self: server, {" .. own .. layout.OPTIONS .. "})", session)
