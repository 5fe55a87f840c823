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
  local home = offset == 0 and at == first + 1 and starts(rows[1], "Ask anything")
  if home then
    local hint, muted = span_with(screen, at, "Ask"), span_with(screen, last, "·")
    if hint and (not muted or hint.fg == muted.fg) then rows = {} end
  end
  local text, footer = screens.draft(rows, offset), lines[edge + 1] or ""
  -- Shell mode is as much in the way as a draft.
  if pad < last and content(screen, last) == "Shell" then text = "!" .. text end
  local busy = has(footer, "⬝") or has(footer, "■") or has(footer, "[⋯]")
  if not busy and not footer:find("%S") then return end -- not drawn yet
  local seen = screens.composing(text, busy and "progress bar in the footer")
  seen.welcome = home or nil
  return seen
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
  local permission = rows[2] == "△ Permission required" and not screen.cursor_visible
  if not permission and not find(rows, "enter", #rows, #rows - 2, -1) then return end
  local prompt = screens.prompt(lines, first, last)
  prompt.text = table.concat(rows, "\n")
  local buttons = find(rows, "^ Allow once   ", #rows, #rows - 3, -1)
  if not permission or not buttons then
    local rule = permission and "permission dialog with no buttons in sight" or "menu or question"
    return { state = "asking", rule = rule, prompt = prompt }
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

---@param process bridge.Process
---@return boolean
local function matches(process)
  local name = screens.program(process)
  return name == "opencode" or name == ".opencode"
end

-- Each query starts from the few sessions and goes on by index, whatever the database's size.
local FIND_MESSAGE = [[
  select m.id, m.session_id, cast(m.time_created as text) as time
  from session s cross join message m cross join part p
  where s.time_updated >= ?1 and s.parent_id is null
    and m.session_id = s.id and m.time_created >= ?1 and m.data ->> 'role' = 'user'
    and p.message_id = m.id and p.data ->> 'type' = 'text' and p.data ->> 'synthetic' is not 1
    and instr(p.data ->> 'text', ?2)
  order by m.time_created limit 1]]
local NEXT_STEPS = [[
  select id, cast(time_created as text) as time, data from message
  where session_id = ?1 and (time_created, id) > (?2, ?3) and data ->> 'role' = 'assistant'
  order by time_created, id]]
local PARTS = [[
  select data ->> 'type' as type, data ->> 'text' as text, data ->> '$.state.error' as error
  from part where message_id = ?1 order by id]]
local RUNNING = [[
  select 1 from message
  where session_id = ?1 and data ->> 'role' = 'assistant' and data ->> '$.time.completed' is null
    and id = (select id from message where session_id = ?1 and data ->> 'role' = 'assistant'
      order by time_created desc limit 1)]]
local OPEN_CALLS = [[
  select s.directory, p.id, p.data from session s cross join message m cross join part p
  where s.time_updated >= ?1 and s.directory = ?2
    and m.session_id = s.id and m.time_created >= ?1 and m.data ->> '$.time.completed' is null
    and p.message_id = m.id and p.data ->> '$.state.status' = 'running']]

---@param launch bridge.Launch
---@return string
local function database(launch)
  local stored = require("lib.stored")
  local folder = stored.folder(launch, "XDG_DATA_HOME", "/.local/share") .. "/opencode"
  return stored.absolute(launch.env.OPENCODE_DB or "opencode.db", folder)
end

---How a finished assistant message ends the turn, if it does.
---@param step table
---@param parts table[]
---@return bridge.Turn?
local function read_step(step, parts)
  local get = require("lib.stored").get
  local failure, texts = get("string", step, "error", "name"), {}
  if failure == "MessageAbortedError" then return { status = "interrupted" } end
  if failure then
    return { status = "error", text = get("string", step, "error", "data", "message") or failure }
  end
  local goes_on = step.summary
    or not step.finish
    or step.finish == "tool-calls"
    or step.finish == "unknown"
  for _, part in ipairs(parts) do
    if has(part.error, "permission to use this specific tool call.") then
      return { status = "interrupted" }
    end
    goes_on = goes_on or part.type == "tool"
    texts[#texts + 1] = part.type == "text" and part.text or nil
  end
  if not goes_on then return { status = "done", text = table.concat(texts, "\n\n") } end
end

---@param pane bridge.Pane
---@param id string
---@param since number
---@return fun(): bridge.Turn?
local function turn(pane, id, since)
  local stored = require("lib.stored")
  local launch, rest = stored.agent(pane, matches), stored.rest(pane)
  local message, last, outcome
  return function()
    if outcome or not launch then return outcome end
    local db = database(launch)
    message = message
      or pane:query(db, FIND_MESSAGE, ("%d000"):format(math.floor(since) - 120), id)[1]
    if not message then return end
    last = last or message
    local before = last
    for _, row in ipairs(pane:query(db, NEXT_STEPS, message.session_id, last.time, last.id)) do
      local step = stored.decode(row.data)
      if not stored.get("number", step, "time", "completed") then return { status = "working" } end
      last, outcome = row, read_step(step, pane:query(db, PARTS, row.id))
      if outcome then return outcome end
    end
    -- Esc during an earlier turn leaves a queued message stored and unanswered.
    local running = pane:query(db, RUNNING, message.session_id)[1] ~= nil
    if (rest(running or last ~= before) or 0) >= 2 then outcome = { status = "interrupted" } end
    return outcome or { status = "working" }
  end
end

---@param pane bridge.Pane
---@return bridge.Call[]
local function pending(pane)
  local stored = require("lib.stored")
  local launch, get, calls = stored.agent(pane, matches), stored.get, {}
  if not launch then return {} end
  local started = ("%d000"):format(math.floor(launch.time) - 1)
  for _, row in ipairs(pane:query(database(launch), OPEN_CALLS, started, pane.cwd)) do
    local part, cwd = stored.decode(row.data), row.directory
    local input = get("table", part, "state", "input")
    local command, path = get("string", input, "command"), get("string", input, "filePath")
    local call
    if part.tool == "bash" and command then
      local workdir = get("string", input, "workdir")
      cwd = workdir and stored.absolute(workdir, cwd) or cwd
      call = { kind = "command", command = command, cwd = cwd }
    elseif (part.tool == "write" or part.tool == "edit") and path then
      call = stored.edit(cwd, { path })
    elseif part.tool == "apply_patch" then
      call = stored.patch(cwd, get("string", input, "patchText") or "")
    end
    if call then
      calls[#calls + 1], call.id = call, row.id
    end
  end
  return calls
end

---@type bridge.Profile
return {
  matches = matches,
  classify = function(screen)
    return dialog(screen) or composing(screen) or screens.unrecognised(screen)
  end,
  submit = { key = "Enter", queue_key = "Enter", placeholder = "%[Pasted ~%d+ lines%]" },
  turn = turn,
  pending = pending,
  setup = {
    skills = "${XDG_CONFIG_HOME:-~/.config}/opencode/skills",
    config = {
      "${XDG_CONFIG_HOME:-~/.config}/opencode/opencode.json",
      "${XDG_CONFIG_HOME:-~/.config}/opencode/opencode.jsonc",
    },
    servers = "mcp",
    add = { "opencode", "mcp", "add", "tmux-bridge", "--" },
  },
}
