local guard = require("lib.guard")

-- Names that people and agents write, and that tmux would type as letters.
local NAMES = {
  esc = "Escape",
  escape = "Escape",
  ["return"] = "Enter",
  backspace = "BSpace",
  delete = "DC",
  arrowup = "Up",
  arrowdown = "Down",
  arrowleft = "Left",
  arrowright = "Right",
}
local MODIFIERS = { ctrl = "C-", control = "C-", alt = "M-", meta = "M-", shift = "S-" }
-- A program takes a key that follows Escape sooner than this as Alt and that key.
local ESCAPE_PAUSE = 0.12

---@param word string
---@return string
local function tmux_name(word)
  local modifier, key = word:match("^(%a+)[-+](.+)$")
  modifier = modifier and MODIFIERS[modifier:lower()]
  if not modifier then return NAMES[word:lower()] or word end
  if modifier == "S-" and key:lower() == "tab" then return "BTab" end
  if modifier == "S-" and key:find("^%a$") then return key:upper() end
  return modifier .. (#key == 1 and key:lower() or tmux_name(key))
end

---@param pane bridge.Pane
---@param ... string
local function keys(pane, ...)
  local runs = { {} }
  for i, word in ipairs({ ... }) do
    local key = tmux_name(word)
    table.insert(runs[#runs], key)
    if key == "Escape" and i < select("#", ...) then runs[#runs + 1] = {} end
  end
  guard.pass(pane, function(screen)
    pane:input({ keys = runs[1], after = screen })
    for i = 2, #runs do
      bridge.sleep(ESCAPE_PAUSE)
      pane:input({ keys = runs[i] })
    end
  end)
end

return bridge.define("pane:keys(self: pane, key: string, ...more: string)", keys)
