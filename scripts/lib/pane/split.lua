local layout = require("lib.layout")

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

local own = "direction: string, size: string, tile: boolean, "
return bridge.define("pane:split(self: pane, {" .. own .. layout.OPTIONS .. "})", split)
