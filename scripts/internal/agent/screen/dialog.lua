-- Finds a dialog: a list of choices, a row of buttons, or at least a hint on how to close it.
local layout, screens = require("internal.agent.screen.rows"), require("lib.screens")

local dialogs = {}

---@class bridge.Choice
---@field label string
---@field row integer
---@field key? string What picks it now, if one key does.
---@field marked? boolean

---The labels that mean "yes, this once". Any other yes may grant more.
local ONCE = [[(?i)\A(yes|allow|approve)(,? (proceed|allow once|once))?\z]]
---No other key is pressed, whatever the screen says, since a command's text can imitate a choice.
local YES_KEYS = { ["1"] = true, y = true, Enter = true }
local KEY_HINT = [[(?i)\b(esc|escape|enter)\b|↵]]
---How many rows of hints and footer may follow the choices.
local HINT_ROWS = 14

---@param row bridge.Row
---@param number integer
---@return bridge.Choice?
---@return integer? position its number in the list
---@return integer? column where that number ends
local function numbered(row, number)
  local spoken = row.left == 0 and row.words[1] and row.words[1].text == "(checked)" -- to a screen reader
  local marker = spoken and row.words[1] or layout.sign(row)
  local words = { unpack(row.words, marker and 2 or 1) }
  local position, label = layout.text(words):match("^(%d%d?)%. +(.+)")
  if not position then return nil end
  label = (label:match("^(.-)  ") or label):gsub(" %(%l%)$", "") -- a description or a key may follow
  local choice = { label = label, row = number, key = position, marked = marker ~= nil }
  return choice, tonumber(position), (spoken and 0 or words[1].x) + #position
end

---The lowest list of numbered choices that ends at or above the row `last`.
---@param rows bridge.Rows
---@param last integer
---@return bridge.Choice[]
local function numbered_list(rows, last)
  local choices, wanted, column = {}, nil, nil
  for number = last, 1, -1 do
    local choice, position, x = numbered(rows[number], number)
    local stray = choice and position == 1 and not (wanted or choice.marked) -- as in a status line
    if choice and not stray and (not wanted or position == wanted and x == column) then
      table.insert(choices, 1, choice)
      wanted, column = position - 1, x
    end
    if wanted == 0 or (choices[1] and choices[1].row or last) - number > HINT_ROWS then break end
  end
  return choices
end

---A row of buttons, of which the chosen one has a background of its own. Enter presses that one.
---@param row bridge.Row
---@param number integer
---@return bridge.Choice[]
local function buttons(row, number)
  local choices, looks, counts = {}, {}, {}
  for i, word in ipairs(row.words) do
    local before = row.words[i - 1]
    if before and word.x - before.stop <= 1 then
      choices[#choices].label = choices[#choices].label .. " " .. word.text
    elseif not word.text:find("^%u%l") or before and word.x - before.stop > 4 then
      break -- key hints follow
    else
      local look = (word.bg or "") .. tostring(word.inverse)
      choices[#choices + 1] = { label = word.text, row = number }
      looks[#choices], counts[look] = look, (counts[look] or 0) + 1
    end
  end
  for i, choice in ipairs(choices) do
    local stands_out = counts[looks[i]] == 1 and counts[looks[i % #looks + 1]] == #looks - 1
    choice.key = stands_out and #looks > 2 and "Enter" or nil
  end
  return choices[2] and choices or {}
end

---A row that names a key for each choice, as in `[y] Approve  [n] Deny` or `y: yes  n: no`.
---@param row bridge.Row
---@param number integer
---@return bridge.Choice[]
local function shortcuts(row, number)
  local choices = {}
  for key, label in
    bridge.re.gmatch(layout.text(row.words), [[(?:^|\s)\[?([a-z])[\]:] ((?:[\w,]+ ?)+)]])
  do
    choices[#choices + 1] = { label = label:match("^(.-) *$"), row = number, key = key }
  end
  return choices[2] and choices or {}
end

---The choices near the row `last`, and whether they show that they are waiting for a key.
---@param screen bridge.Screen
---@param rows bridge.Rows
---@param last integer
---@return bridge.Choice[]
---@return boolean waiting
local function find_choices(screen, rows, last)
  local hint_row
  for number = last, math.max(last - 4, 1), -1 do
    local line = screen.lines[number]
    local about_work = line:find("interrupt") or line:find("%ds%W")
    if not about_work and bridge.re.match(line, KEY_HINT) then hint_row = hint_row or number end
  end
  -- A request can imitate choices, but the real ones are below it.
  local list, marks = numbered_list(rows, last), 0
  for number = last, math.max(last - 8, list[1] and list[#list].row or 0) + 1, -1 do
    local inline = buttons(rows[number], number)
    if not (inline[1] and hint_row) then inline = shortcuts(rows[number], number) end
    if inline[1] then return inline, true end
  end
  for _, choice in ipairs(list) do
    marks = marks + (choice.marked and 1 or 0)
  end
  if marks == 1 and list[2] then return list, true end
  -- A list in the transcript has the dialog's text between it and the hint.
  local near = list[1] and last - list[#list].row <= 5
  return near and list or {}, hint_row ~= nil
end

---The top of the dialog that reaches down to the row `at`: its frame, or the end of the transcript.
---@param rows bridge.Rows
---@param at integer
---@return integer
local function first_row(rows, at)
  local bar, first = rows[at].bar, at
  if bar then
    while rows[first - 1].left == bar.x and not (rows[first].rule and not rows[first].bar) do
      first = first - 1
    end
    return first
  end
  if rows[at].left == 0 and not layout.sign(rows[at]) then -- Nothing sets it off from the transcript.
    while rows[first - 1].words[1] do
      first = first - 1
    end
    return first
  end
  local rule, title
  for number = at - 1, 1, -1 do
    local row = rows[number]
    if row.rule and row.left <= 1 then
      -- The rules between a dialog's parts are alike, and differ from the one above it.
      if rule and row.words[1].text ~= rows[rule].words[1].text then return number end
      rule = number
    elseif row.left == 0 or row.left == 1 and layout.sign(row) and not rule then
      return rule or title or first
    elseif row.words[1] then
      local set_off = number > 2 and not (rows[number - 1].words[1] or rows[number - 2].words[1])
      local asks = (layout.text(row.words) .. layout.text(rows[number + 1].words)):find("?$")
      first, title = number, set_off and asks and number or title
    end
  end
  return not rule and title or 1
end

---@class bridge.Dialog
---@field prompt bridge.Prompt
---@field body string[] Its rows above the choices, without the frame.
---@field choices bridge.Choice[]
---@field waiting boolean A choice is marked, or a hint names a key.

---The dialog that ends at or above the row `last`, if there are signs of one.
---@param screen bridge.Screen
---@param rows bridge.Rows
---@param last integer
---@return bridge.Dialog?
function dialogs.find(screen, rows, last)
  while last > 0 and not rows[last].words[1] do
    last = last - 1
  end
  local choices, waiting = find_choices(screen, rows, last)
  if not (choices[1] or waiting) then return nil end
  local cursor = screen.cursor_y + 1
  local start = choices[1] and choices[1].row or layout.sign(rows[cursor]) and cursor or last
  local first, lines, body = first_row(rows, start), {}, {}
  for number = first, last do
    local line = layout.text(rows[number].words)
    lines[#lines + 1] = (not rows[number].rule or line:find("%w")) and line or nil
    body[#body + 1] = number < start and line or nil
  end
  local prompt = screens.prompt(screen.lines, first, last)
  prompt.text = table.concat(lines, "\n"):match("^%s*(.*)")
  local yes = choices[1] and choices[1].label or ""
  local title = prompt.text:match("^[^\n]*")
  if bridge.re.match(yes .. "\n" .. title, [[(?i)^(do you |yes, I )?trust\b]]) then
    prompt.kind = "trust"
  elseif waiting and choices[2] and bridge.re.match(yes, [[(?i)\A(yes|allow|approve)\b]]) then
    local once = YES_KEYS[choices[1].key or ""] and bridge.re.match(yes, ONCE)
    prompt.yes, prompt.no = once and { choices[1].key } or nil, { "Escape" }
    -- For a screen reader, the number is typed at a prompt below the list.
    local typed = screen.cursor_visible and cursor > choices[#choices].row
    if once and typed and screen.lines[cursor]:find("Then Enter") then prompt.yes[2] = "Enter" end
  end
  return { prompt = prompt, body = body, choices = choices, waiting = waiting }
end

return dialogs
