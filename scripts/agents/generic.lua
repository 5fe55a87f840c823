-- Any program that no other profile knows. These rules can only hold a message back.
local screens = require("lib.screens")

local SHELL_PROMPTS = { "[$#] $", "[^%d]%% $", "^%S+@%S+.*[$#%%] ", "^[$#] " }
local DRAFTS = { "^%S*> +(%S.*)", "^%s*❯ +(%S.*)", "^In %[%d+%]: +(%S.*)", "^%(%a+%) +(%S.*)" }
local CHOSEN = { "^[%s│┃]*> %d+%. ", "❯ %d+%. ", "› %d+%. ", "● %d+%. " }

---@param lines string[]
---@param first integer
---@param last integer
---@param rule string
---@return bridge.Classified
local function asking(lines, first, last, rule)
  return { state = "asking", rule = rule, prompt = screens.prompt(lines, first, last) }
end

---@param screen bridge.Screen
---@return bridge.Classified?
local function at_the_cursor(screen)
  local lines, row = screen.lines, screen.cursor_y + 1
  local line = lines[row] or ""
  if line:lower():find("pass[wp][oh]r.*:$") then
    return asking(lines, row, row, "a password prompt")
  end
  if line:find("%?$") and not screen.alternate then
    return asking(lines, row, row, "a question at the cursor")
  end
  local last = screens.last(lines)
  for _, pattern in ipairs(CHOSEN) do
    local chosen = screens.find(lines, pattern, last, last - 8, -1)
    if chosen then return asking(lines, chosen - 3, last, "a menu with a chosen option") end
  end
  if screen.alternate or screen.cursor_x == 0 then return end
  local spaced = screen.cursor_x > #line:gsub("[\128-\191]", "") and line .. " " or line
  for _, pattern in ipairs(SHELL_PROMPTS) do
    if spaced:find(pattern) then return { state = "shell", rule = "a prompt like a shell's" } end
  end
  for _, pattern in ipairs(DRAFTS) do
    local typed = line:match(pattern)
    if typed then
      return { state = "draft", rule = "text after a prompt sign", composer = typed }
    end
  end
end

---@type bridge.Profile
return {
  classify = function(screen)
    return screens.question(screen)
      or at_the_cursor(screen)
      or { state = "unknown", rule = "not a known agent" }
  end,
}
