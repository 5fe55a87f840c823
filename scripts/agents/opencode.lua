-- OpenCode. The composer and the dialogs are blocks of rows behind a bar, at the screen's foot.
local screens = require("lib.screens")
local starts, has, find = screens.starts, screens.has, screens.find

local BAR = "^ *┃"

---The text behind a row's bar, without the sidebar.
---@param screen bridge.Screen
---@param row integer
---@return string
local function content(screen, row)
  local spans, text = screen:spans(row), ""
  local page, panel = spans[1].bg, false
  for _, span in ipairs(spans) do
    if panel and span.bg == page and starts(span.text, " ") then break end
    panel = panel or span.bg ~= page
    text = text .. span.text
  end
  text = text:match("┃(.*%S)") or ""
  return text:sub(3)
end

---The first and last rows of the block that holds `row`.
---@param lines string[]
---@param row integer
---@return integer, integer
local function block(lines, row)
  local first, last = row, row
  -- A pop-up sits right on top, with its text one column further left.
  while first > 1 and lines[first - 1]:find(BAR) and not lines[first - 1]:find(BAR .. " %S") do
    first = first - 1
  end
  while lines[last + 1] and lines[last + 1]:find(BAR) do
    last = last + 1
  end
  return first, last
end

---@param screen bridge.Screen
---@param row integer
---@param text string
---@return bridge.Span?
local function span_with(screen, row, text)
  for _, span in ipairs(screen:spans(row)) do
    if has(span.text, text) then return span end
  end
end

---@param screen bridge.Screen
---@return bridge.Classified?
local function composing(screen)
  local lines, at = screen.lines, screen.cursor_y + 1
  local margin = screen.cursor_visible and (lines[at] or ""):match("^( *)┃")
  if not margin then return end
  local first, last = block(lines, at)
  local edge = find(lines, "▀▀▀▀", last + 1, last + 2, 1)
  -- Blank rows pad the text, and the name of the model comes below them.
  local pad = last
  while pad > at and content(screen, pad) ~= "" do
    pad = pad - 1
  end
  if not edge or at == first or at >= pad then return end
  local rows = {}
  for row = first + 1, pad - 1 do
    rows[#rows + 1] = content(screen, row)
  end
  local offset = screen.cursor_x - #margin - 3
  if offset < 0 then return end
  if offset == 0 and at == first + 1 and starts(rows[1], "Ask anything") then
    local hint, muted = span_with(screen, at, "Ask"), span_with(screen, last, "·")
    if hint and (not muted or hint.fg == muted.fg) then rows = {} end
  end
  local text, footer = screens.draft(rows, offset), lines[edge + 1] or ""
  -- Shell mode is as much in the way as a draft.
  if pad < last and content(screen, last) == "Shell" then text = "!" .. text end
  local busy = has(footer, "⬝") or has(footer, "■") or has(footer, "[⋯]")
  if not busy and not footer:find("%S") then return end -- not drawn yet
  return screens.composing(text, busy and "progress bar in the footer")
end

---OpenCode cuts a request off with no marker, even after blank rows, so the screen never proves it
---whole.
---@param screen bridge.Screen
---@return bridge.Classified?
local function dialog(screen)
  local lines = screen.lines
  local foot = screens.last(lines)
  if not find(lines, BAR, foot, foot, 1) then return end
  local first, last = block(lines, foot)
  local rows = {}
  for row = first, last do
    rows[#rows + 1] = content(screen, row)
  end
  if not find(rows, "enter", #rows, #rows - 2, -1) then return end
  local prompt = screens.prompt(lines, first, last)
  prompt.text = table.concat(rows, "\n")
  local buttons = find(rows, "^ Allow once   ", #rows, #rows - 3, -1)
  if rows[2] ~= "△ Permission required" or not buttons then
    return { state = "asking", rule = "menu or question", prompt = prompt }
  end
  if rows[3] == "  # Shell command" then
    local row = find(rows, "^%$ ", 4, buttons, 1)
    prompt.kind = "command"
    prompt.command = row and screens.join(rows, row, screens.last(rows, buttons - 1)):sub(3)
  elseif starts(rows[3], "  → Edit") then
    local title_end = (find(rows, "^$", 4, buttons, 1) or 4) - 1
    prompt.kind = "edit"
    prompt.path = screens.join(rows, 3, title_end):gsub("\n +", ""):match("Edit ?(.*)")
  end
  -- Enter presses the chosen button, which is the one with a colour of its own.
  local row = first + buttons - 1
  local once, always = span_with(screen, row, "Allow once"), span_with(screen, row, "Allow always")
  local reject = span_with(screen, row, "Reject")
  if once and always and reject and once.bg ~= always.bg and always.bg == reject.bg then
    prompt.yes = { "Enter" }
  end
  prompt.no = { "Escape" }
  return { state = "asking", rule = "permission dialog", prompt = prompt }
end

---@type bridge.Profile
return {
  matches = function(process)
    local name = screens.program(process)
    return name == "opencode" or name == ".opencode"
  end,
  classify = function(screen)
    return dialog(screen) or composing(screen) or screens.unrecognised(screen)
  end,
  submit = { key = "Enter", queue_key = "Enter", placeholder = "%[Pasted ~%d+ lines%]" },
}
