-- Tells an empty input line from a draft, whatever the prompt looks like: a few digits
-- are typed around whatever is there, and taken out again. Digits run nothing, even in
-- vi's command mode.
local probe = {}

local DIGITS = 4
-- Readline rings the bell for Left at the start of a line, and zsh may have no Home.
local HOME, END = { "Escape", "[", "H" }, { "Escape", "[", "F" }

---@param ... string[]
---@return string[]
local function join(...)
  local all = {}
  for _, keys in ipairs({ ... }) do
    for _, key in ipairs(keys) do
      all[#all + 1] = key
    end
  end
  return all
end

---@param key string
---@param count integer
---@return string[]
local function times(key, count)
  local keys = {}
  for i = 1, count do
    keys[i] = key
  end
  return keys
end

local ERASE = times("BSpace", DIGITS)

---Two numbers that are not on the screen.
---@param screen bridge.Screen
---@return string, string
local function sentinels(screen)
  local shown = table.concat(screen.lines)
  while true do
    local digits = bridge.text.id():gsub(".", function(c) return c:byte() % 9 + 1 end)
    local first, last = digits:sub(1, DIGITS), digits:sub(-DIGITS)
    local taken = shown .. first .. last:sub(1, -2)
    if not (shown:find(first) or taken:find(last)) then return first, last end
  end
end

---Presses keys, and returns the cursor's row and the one above once they show `last`.
---@param pane bridge.Pane
---@param before bridge.Screen
---@param keys string[]
---@param last string
---@return string? above nil if nothing was echoed
---@return string row
---@return bridge.Screen
local function press(pane, before, keys, last)
  pane:input({ keys = keys, after = before })
  local ok, above, row, after = pcall(pane.watch, pane, function(screen)
    local above, row = screen.lines[screen.cursor_y] or "", screen.lines[screen.cursor_y + 1]
    if (above .. row):find(last) then return above, row, screen end
  end, { timeout = 3 })
  if ok then return above, row, after end
  if above.kind ~= "timeout" then error(above, 0) end
  return nil, "", before
end

---How many characters lie between the first number and where the cursor was.
---@param after bridge.Screen
---@param first string
---@param before bridge.Screen
---@return integer
local function distance(after, first, before)
  for y, row in ipairs(after.lines) do
    local at = row:find(first)
    if at then
      local _, x = row:sub(1, at - 1):gsub("[^\128-\191]", "")
      return (before.cursor_y + 1 - y) * before.width + before.cursor_x - x
    end
  end
  return 0
end

---For a shell without a line editor. Ctrl-R makes the terminal print the line again.
---@param pane bridge.Pane
---@param before bridge.Screen
---@return "empty"|"draft"|"silent"
function probe.terminal(pane, before)
  local _, last = sentinels(before)
  local above, row = press(pane, before, { "C-r", last }, last)
  pane:input({ keys = ERASE })
  if not above then return "silent" end
  local reprinted = above:find("%^R$") or above == "R"
  return row == last and reprinted and "empty" or "draft"
end

---For a line editor. The two numbers end up side by side only on an empty line.
---@param pane bridge.Pane
---@param before bridge.Screen
---@param readline boolean
---@return "empty"|"draft"|"silent"
function probe.editor(pane, before, readline)
  local first, last = sentinels(before)
  local back, forth = readline and HOME or { "Left" }, readline and END or { "Right" }
  local above, row, after = press(pane, before, join(back, { first }, forth, { last }), last)
  local wraps = before.cursor_x + 2 * DIGITS >= before.width
  if above and (wraps and above .. row or row):find(first .. last) then
    pane:input({ keys = join(ERASE, ERASE) })
    return "empty"
  elseif pane:input_mode() == "lines" then
    -- A command started just then, so the terminal took each key as three characters.
    pane:input({ keys = times("BSpace", 2 * (DIGITS + 3)) })
    return "silent"
  end

  -- The first number is removed with the cursor just after it, wherever that is.
  local to_first = readline and join(HOME, times("Right", DIGITS)) or { "Left" }
  local steps = above and distance(after, first, before) or 0
  pane:input({
    keys = join(ERASE, to_first, ERASE, times("Right", readline and steps or math.min(steps, 1))),
  })
  return above and "draft" or "silent"
end

return probe
