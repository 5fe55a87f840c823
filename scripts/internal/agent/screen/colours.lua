-- Tells faint text, such as a placeholder, from ordinary text in any theme.
local colours = {}

---@class bridge.Shade
---@field light number From 0 for black to 1 for white.
---@field tint number From 0 for a grey to 1 for a pure colour.

---The highest tint of a faint colour, a text colour and a grey. Accent colours have more.
local FAINT_TINT, TEXT_TINT, GREY_TINT = 0.3, 0.25, 0.1
---A colour is weaker than another if it has at most this fraction of its contrast.
local WEAKER = 0.85

---The usual red, green and blue of an entry in the 256-colour palette.
---@param index number
---@return number, number, number
local function palette(index)
  if index >= 232 or index == 7 or index == 8 then
    local grey = index == 7 and 208 or index == 8 and 128 or 8 + 10 * (index - 232)
    return grey, grey, grey
  end
  ---@param step number
  local function part(step)
    if index < 16 then return math.floor(index / 2 ^ step) % 2 * (index < 8 and 205 or 255) end
    local level = math.floor((index - 16) / 6 ^ (2 - step)) % 6
    return level > 0 and 55 + 40 * level or 0
  end
  return part(0), part(1), part(2)
end

---@param code string SGR parameters, such as "90", "38;5;246" or "48;2;1;2;3"
---@return bridge.Shade
local function shade(code)
  local r, g, b = code:match("^%d8;2;(%d+);(%d+);(%d+)")
  if not r then
    local basic = tonumber(code) or 0
    r, g, b = palette(tonumber(code:match("^%d8;5;(%d+)")) or basic % 10 + (basic >= 90 and 8 or 0))
  end
  r, g, b = r / 255, g / 255, b / 255
  return { light = 0.3 * r + 0.59 * g + 0.11 * b, tint = math.max(r, g, b) - math.min(r, g, b) }
end

---Makes a function that says whether a word is faint beside the text in rows `first` to `last`.
---@param rows table<integer, bridge.Row>
---@param first integer
---@param last integer
---@return fun(word: bridge.ScreenWord): boolean
function colours.faintness(rows, first, last)
  local nearby ---@type table<string, bridge.Shade>?
  local function survey()
    local found = {}
    for row = first, last do
      for _, word in ipairs(rows[row].words) do
        if word.fg and not (found[word.fg] or word.dim) and word.text:find("%w") then
          found[word.fg] = shade(word.fg)
        end
      end
    end
    return found
  end

  return function(word)
    if word.dim or not word.fg then return word.dim end
    local own = shade(word.fg)
    if own.tint > FAINT_TINT then return false end
    nearby = nearby or survey()
    -- The terminal's own background may be dark or light, so contrast is taken from mid grey.
    local ground, least_gap = word.bg and shade(word.bg).light or 0.5, word.bg and 0 or 0.15
    local contrast, has_weaker = math.abs(own.light - ground), false
    for _, other in pairs(nearby) do
      local others = math.abs(other.light - ground)
      local neutral = other.tint <= TEXT_TINT
      if neutral and contrast < others * WEAKER and others - contrast > least_gap then
        return true
      end
      has_weaker = has_weaker or word.bg ~= nil and others < contrast * WEAKER
    end
    return not has_weaker and own.tint <= GREY_TINT and own.light > 0.3 and own.light < 0.72
  end
end

return colours
