-- `pane:keys`: presses keys, and translates their common names to tmux's.
local guard = require("internal.input.guard")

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
local PLAIN = " enter tab space up down left right home end pageup pagedown insert "
local MODIFIERS = { ctrl = "C-", control = "C-", alt = "M-", meta = "M-", shift = "S-" }
-- Seconds to wait after Escape, or a program would read it and the next key as Alt plus that key.
local ESCAPE_PAUSE = 0.12

---Translates a combination such as Ctrl-C to tmux's C-c. Nil for any other word.
---@param word string
---@return string?
local function chord(word)
  local modifier, key = word:lower():match("^(%a+)[-+](.+)$")
  if not MODIFIERS[modifier] then return end
  if modifier == "shift" and key == "tab" then return "BTab" end
  if modifier == "shift" and key:find("^%a$") then return key:upper() end
  local plain = #key == 1 or key:find("^f%d+$") or PLAIN:find(" " .. key .. " ", 1, true)
  local rest = NAMES[key] or plain and key or chord(key)
  return rest and MODIFIERS[modifier] .. rest
end

---@param pane bridge.Pane
---@param ... string
local function keys(pane, ...)
  local groups = { {} }
  for i, word in ipairs({ ... }) do
    local key = NAMES[word:lower()] or chord(word) or word
    table.insert(groups[#groups], key)
    if key == "Escape" and i < select("#", ...) then groups[#groups + 1] = {} end
  end
  guard.pass(pane, function(screen)
    local read = #groups > 1 and select(2, pane:state(screen)).prompt or {}
    pane:input({ keys = groups[1], after = screen })
    guard.log("keys", pane, screen)
    for i = 2, #groups do
      bridge.sleep(ESCAPE_PAUSE)
      local prompt = select(2, pane:state()).prompt
      if prompt and prompt.text ~= read.text then
        local why = "a dialog appeared in pane %s after Escape; the keys after that were not sent"
        bridge.fail("guard", why:format(pane), { detail = prompt.text })
      end
      pane:input({ keys = groups[i] })
    end
  end)
end

return bridge.define("pane:keys(self: pane, key: string, ...more: string)", keys)
