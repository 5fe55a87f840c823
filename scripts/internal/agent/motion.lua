-- Tells working from idle for an agent whose records cannot be read: a working screen changes
-- several times a second, and an idle one not at all.
local STILL_SECONDS = 0.6
local CHANGES, CHANGE_SECONDS = 3, 0.1 -- this many changes, this far apart, are work

---The screen at which each pane was last found to be still.
---@type table<bridge.Pane, string>
local still = {}

---What a screen shows outside its input box, without blanks and decorative Braille dots.
---@param screen bridge.Screen
---@param box bridge.Box
---@return string
local function picture(screen, box)
  local screens = require("lib.screens")
  local text = screens.join(screen.lines, 1, box.first - 1)
    .. screens.join(screen.lines, box.last + 1, screen.height)
  return bridge.re.gsub(text, [[[\s\x{2800}-\x{28ff}]+]], "") .. screen.title
end

---Watches a screen that looks at rest until it has kept still or keeps changing.
---@param pane bridge.Pane
---@param screen bridge.Screen
---@param seen bridge.Classified
---@param read fun(screen: bridge.Screen): bridge.Classified
---@return bridge.Classified seen of the latest screen
---@return string? finding
return function(pane, screen, seen, read)
  local last = picture(screen, assert(seen.box))
  if still[pane] == last then return seen, "the screen is still" end
  local changed_at, counted_at, changes = bridge.now(), 0, 0
  still[pane] = nil
  return pane:watch(function(later)
    local now, latest = bridge.now(), read(later)
    if later.dead or latest.state ~= "idle" and latest.state ~= "draft" then return latest end
    local shown = picture(later, assert(latest.box))
    if shown ~= last then
      last, changed_at = shown, now
      if now - counted_at >= CHANGE_SECONDS then
        changes, counted_at = changes + 1, now
      end
    end
    if changes >= CHANGES then
      latest.state, latest.rule, latest.recheck = "working", "the screen keeps changing", 0.1
      return latest, latest.rule
    elseif now - changed_at >= STILL_SECONDS then
      still[pane] = last
      return latest, "the screen is still"
    end
  end, { every = 0.05, what = "the screen to keep still" })
end
