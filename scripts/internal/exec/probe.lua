-- Proves that the shell's input line is empty by typing a marker, and then enters exec's line.
-- A person may type at any moment. So a probe is one burst of keys that leaves the cursor where
-- their next key belongs, and its marker does nothing if they press Enter.
local line = require("internal.exec.cursor_line")

local probe = {}

local ECHO_SECONDS = 3

---@alias bridge.ProbeVerdict "empty"|"draft"|"unseen" The last: no marker has appeared.

---@class bridge.Probe
---@field keys string[]
---@field judge fun(before: bridge.Screen, now: bridge.Screen): bridge.ProbeVerdict?
---@field removal fun(before: bridge.Screen, now: bridge.Screen): string[]? nil if no marker shows

---@param names string
---@return string[]
local function keys(names)
  local list = {}
  for name in names:gsub("Home", "Escape [ H"):gsub("End", "Escape [ F"):gmatch("%S+") do
    list[#list + 1] = name
  end
  return list
end

-- Leaves vi's command mode, and changes nothing in any other.
local INSERT = "a BSpace "

---@param screen bridge.Screen
---@return string
local function all_text(screen) return line.without_blanks(table.concat(screen.lines)) end

---Whether the text before the cursor is what it was, followed by `added`.
---@param before bridge.Screen
---@param now bridge.Screen
---@param added string
---@return boolean
local function has_added(before, now, added)
  local expected = line.without_blanks(line.split(before) .. added)
  return now.cursor_x % now.width == (before.cursor_x + #added) % now.width
    and line.ends_with(line.without_blanks((line.around(now))), expected)
end

---@param screen bridge.Screen
---@return integer
local function markers_in_line(screen)
  return select(2, table.concat({ line.around(screen) }):gsub(":;", ""))
end

-- Readline: the no-op `:;` goes to the start of the line. Arrow keys would ring the bell there.
---@type bridge.Probe
local readline = {
  keys = keys(INSERT .. "Home :; End"),
  judge = function(before, now)
    if has_added(before, now, ":;") then
      local was, after = select(2, line.split(before)), select(2, line.split(now))
      -- A right prompt stays where it is, and a draft is pushed along.
      local stayed = was:sub(3) == after
      return (stayed or not after:find("%S")) and "empty" or "draft"
    end
  end,
  removal = function(before, now)
    local text = all_text(now)
    local on_earlier_row = text:gsub("^(.*):;", "%1") == all_text(before)
      and text ~= all_text(before)
    if on_earlier_row or markers_in_line(now) > markers_in_line(before) then
      return keys("Home Right Right BSpace BSpace End")
    end
  end,
}

-- zsh and fish, which may have no Home key. Left stops at the start of a line and Right at its
-- end, so the cursor ends up before " ;" on an empty line, and before "; " after other text.
---@type bridge.Probe
local arrows = {
  keys = keys(INSERT .. "Space Left Left Right ; Right Left Left"),
  judge = function(before, now)
    local _, after = line.around(now)
    if after:find("^ ;") and has_added(before, now, "") then return "empty" end
    -- The keys pass through this state, and end in it if the text is all after the cursor.
    if after:find("^;") and has_added(before, now, " ") then return "unseen" end
  end,
  removal = function(before, now)
    local _, after = line.around(now)
    if after:find("^;") and has_added(before, now, " ") then return keys("Right BSpace BSpace") end
    if after:find("^ ?;") then return keys("Right Right BSpace BSpace") end
  end,
}

-- Without a line editor, Ctrl-R makes the terminal print the line again on a new row.
---@type bridge.Probe
local reprint = {
  keys = { "C-r" },
  judge = function(before, now)
    local text = all_text(now)
    if text == all_text(before) or not text:find("^R", 1, true) then return end
    return now.cursor_x == 0 and text:find("%^R$") and "empty" or "draft"
  end,
  removal = function() end,
}

---@param at bridge.ShellPrompt
---@return bridge.Probe
local function probe_for(at)
  if at.mode == "lines" then return reprint end
  return (at.shell == "zsh" or at.shell == "fish") and arrows or readline
end

---@param pane bridge.Pane
---@param fn fun(screen: bridge.Screen): ...
---@return any ... nothing if the screen did not get there in time
local function await(pane, fn)
  local ok, first, second = pcall(pane.watch, pane, fn, { timeout = ECHO_SECONDS })
  if ok then return first, second end
  if first.kind ~= "timeout" then error(first, 0) end
end

---Takes the marker out, if it is seen in the line that is being edited.
---@param pane bridge.Pane
---@param at bridge.ShellPrompt
local function remove_marker(pane, at)
  local method, now = probe_for(at), pane:screen()
  local removal = method.removal(at.screen, now)
  if not removal or pane:input_mode() ~= "editor" then return end
  pane:input({ keys = removal, after = now })
  await(pane, function(screen) return not method.removal(at.screen, screen) end)
end

---Enters a line of text if the input line is empty. The text and Enter replace the marker in one
---step, which tmux runs only if nothing was typed since the marker was seen alone.
---@param pane bridge.Pane
---@param tap bridge.Tap
---@param at bridge.ShellPrompt
---@param prepare fun(): string, table returns the text, and pane options to set in that step
---@return "entered"|"typing"|"draft"|"unseen"
function probe.enter(pane, tap, at, prepare)
  local method = probe_for(at)
  if not tap:press(at.screen, method.keys) then return "typing" end
  local verdict, screen = await(pane, function(now)
    local verdict = method.judge(at.screen, now) or method.removal(at.screen, now) and "draft"
    if verdict and verdict ~= "unseen" then return verdict, now end
  end)
  if verdict == "empty" then
    local ok, text, set = pcall(prepare)
    if not ok then
      remove_marker(pane, at)
      error(text, 0)
    end
    local entry = method.removal(at.screen, screen) or {}
    entry[#entry + 1] = text
    entry[#entry + 1] = "Enter"
    if tap:press(screen, entry, { set = set }) then return "entered" end
    verdict = "typing"
  end
  verdict = verdict or method.removal(at.screen, pane:screen()) and "draft" or "unseen"
  remove_marker(pane, at)
  return verdict
end

return probe
