-- Claude Code. Its transcript is indented, so only its own frame reaches the first column.
local screens = require("lib.screens")
local starts, has, find = screens.starts, screens.has, screens.find

local RULE, DASHES = "^───", "^╌╌╌"
local SIGN = "❯\194\160" -- with a plain space, it is the list of sessions or the transcript
local EDITS = { ["Create file"] = true, ["Edit file"] = true, ["Overwrite file"] = true }
local SPINNER = { "· ", "✢ ", "✳ ", "✶ ", "✻ ", "✽ ", "* " }

---The text between the two rules that surround the cursor, and their rows.
---@param screen bridge.Screen
---@return string?, integer, integer
local function composer(screen)
  local lines, at = screen.lines, screen.cursor_y + 1
  local top, bottom = find(lines, RULE, at, 1, -1), find(lines, RULE, at, #lines, 1)
  if not top or not bottom or top == bottom then return nil, 0, 0 end
  local first, rows = lines[top + 1], {}
  if starts(first, SIGN) then
    rows[1] = first:sub(#SIGN + 1)
  elseif starts(first, "!") then
    rows[1] = "!" .. first:sub(4) -- shell mode is as much in the way as a draft
  elseif lines[top]:find("↑ %d") then
    rows[1] = first:sub(3)
  else
    return nil, 0, 0
  end
  for row = top + 2, bottom - 1 do
    if lines[row]:find("^%S") then return nil, 0, 0 end
    rows[#rows + 1] = lines[row]:sub(3)
  end
  local spans = screen:spans(top + 1)
  for i = 2, #spans do
    if spans[i].dim and spans[i].text:find("%S") and at == top + 1 and screen.cursor_x == 2 then
      rows = {} -- a placeholder
    end
  end
  return screens.draft(rows, screen.cursor_x - 2), top, bottom
end

---@param screen bridge.Screen
---@param top integer
---@param bottom integer
---@return string?
local function working(screen, top, bottom)
  local lines = screen.lines
  if find(lines, "esc to int", bottom + 1, #lines, 1) then return "interrupt hint in the footer" end
  local status = lines[find(lines, "^%S", top - 1, 1, -1) or 0]
  for _, glyph in ipairs(SPINNER) do
    if starts(status, glyph) and has(status, "…") and not status:find(" for %d") then
      return "spinner line"
    end
  end
  -- While an answer streams, a draft leaves no other sign.
  local sign = screen:spans(top + 1)[1]
  if sign and starts(sign.text, "❯") and (sign.fg or sign.dim) then
    return "greyed prompt sign"
  end
end

---The rows from `first` to `last` without their gutter, and whether they are one plain row.
---@param lines string[]
---@param first integer
---@param last integer
---@param separator string
---@return string, boolean
local function subject(lines, first, last, separator)
  local rows = {}
  for row = first, last do
    rows[#rows + 1] = lines[row]:match("^ │ ?(.*)") or lines[row]:sub(2)
  end
  -- Text that wraps or has several lines always gets the gutter.
  local plain = #rows == 1 and not starts(lines[first], " │") and not has(rows[1], "…")
  return table.concat(rows, separator), plain
end

---Fills in what a dialog asks for when it is so tall that its title has scrolled off.
---@param prompt bridge.Prompt
---@param lines string[]
---@param open integer the rows around its subject
---@param close integer
---@param ask integer the row of its question
local function read_untitled(prompt, lines, open, close, ask)
  local question = screens.join(lines, ask, find(lines, "%?$", ask, #lines, 1) or ask, "")
  local file = question:match("^ Do you want to create (.*)%?$")
    or question:match("^ Do you want to overwrite (.*)%?$")
    or question:match("^ Do you want to make this edit to (.*)%?$")
  if file then
    prompt.kind, prompt.path, prompt.untitled = "edit", file, true
  elseif question == " Do you want to proceed?" and close > open + 1 then
    prompt.kind, prompt.untitled = "command", true
    prompt.command = subject(lines, open + 1, close - 1, "\n")
  end
end

---@param lines string[]
---@param last integer the row of the dialog's hints
---@param answerable boolean
---@return bridge.Classified
local function dialog(lines, last, answerable)
  local top = find(lines, RULE, last, 1, -1) or find(lines, "^▔▔▔", last, 1, -1)
  local prompt = screens.prompt(lines, top or 1, last)
  local title = lines[(top or 0) + 1]:match("^ *(.*)")
  local close = find(lines, DASHES, last, top or 1, -1)
  if
    not close and (title:find("^Trust this folder") or has(prompt.text, "I trust this folder"))
  then
    prompt.kind = "trust"
    return { state = "starting", rule = "trust dialog", prompt = prompt }
  elseif title:find("^Make auto mode your default") then
    return { state = "starting", rule = "start-up offer", prompt = prompt }
  end
  local ask = find(lines, "^ Do you want to", last, close or top or 1, -1)
  if not ask then return { state = "asking", rule = "menu or question", prompt = prompt } end

  local open = close and find(lines, DASHES, close - 1, top or 1, -1)
  if open and close and starts(title, "Bash command") then
    prompt.kind, prompt.command, prompt.whole = "command", subject(lines, open + 1, close - 1, "\n")
    prompt.whole = prompt.whole and top ~= nil
  elseif open and top and EDITS[title:match("^%a+ file") or ""] then
    local path_end = screens.last(lines, open - 1)
    prompt.kind, prompt.path, prompt.whole = "edit", subject(lines, top + 2, path_end, "")
  elseif close and not top then
    read_untitled(prompt, lines, open or 0, close, ask)
  end
  if answerable then
    prompt.no = { "Escape" }
    -- Tab turns the chosen option into a text field, which would take the digit.
    local plain = find(lines, "^ ❯ 1%. Yes$", ask, last, 1)
    prompt.yes = plain and { "1" }
  end
  return { state = "asking", rule = "permission dialog", prompt = prompt }
end

---@param screen bridge.Screen
---@return bridge.Classified
local function classify(screen)
  local lines = screen.lines
  local text, top, bottom = composer(screen)
  if text then
    local above = screens.last(lines, top - 1)
    local note = find(lines, "^ +Send or clear your", above, above - 2, -1)
    if not note then
      if starts(lines[top + 1], SIGN .. "Message @") and text == "" then
        return { state = "unknown", rule = "the composer belongs to a subagent" }
      end
      return screens.composing(text, working(screen, top, bottom))
    end
    local asking = dialog(lines, note, false)
    asking.composer = text
    return asking
  end
  local last = screens.last(lines)
  local hints = screens.join(lines, last - 1, last, " "):gsub(" +", " ")
  if not hints:find("[Ee]sc to [cd]") then return screens.unrecognised(screen) end
  return dialog(lines, last, true)
end

---A paste of four lines or 801 characters reaches the model as quoted material, not as a request.
---One that holds an image's name is handled late and lands out of order, so it is cut at the dot.
---@param header string
---@param text string
---@return string[]
local function pieces(header, text)
  local list, at = {}, 1
  text = header .. text
  while at <= #text do
    local piece = text:sub(at, at + 799)
    if at + 800 <= #text then piece = piece:match("^(.+)[^\128-\191]") or piece end
    piece = piece:match("^[^\n]*\n[^\n]*\n") or piece
    for _, image in ipairs({ ".png", ".jpg", ".jpeg", ".gif", ".webp" }) do
      piece = piece:sub(1, (piece:lower():find(image, 1, true)) or -1)
    end
    list[#list + 1], at = piece, at + #piece
  end
  return list
end

---@param process bridge.Process
---@return boolean
local function matches(process)
  local name, path = screens.program(process)
  return name == "claude" or has(path, "/claude/versions/") or has(path, "/claude-code/cli.js")
end

---Its folder, and what it notes there about the process in this pane.
---@param pane bridge.Pane
---@return bridge.Launch?, string, fun(): table
local function locate(pane)
  local stored = require("lib.stored")
  local launch, process = stored.agent(pane, matches)
  local folder = launch and stored.folder(launch, "CLAUDE_CONFIG_DIR", "/.claude") or ""
  local note = process and ("%s/sessions/%d.json"):format(folder, process.pid) or ""
  return launch, folder, function() return stored.decode(pane:read_file(note, 0, 65536)) end
end

---@param pane bridge.Pane
---@param id string
---@param since number
---@return fun(): bridge.Turn?
local function turn(pane, id, since)
  local stored = require("lib.stored")
  local launch, folder, session = locate(pane)
  local get = stored.get
  local chain, answer, message, ended, background = nil, {}, nil, false, false

  local function said(r)
    local queued = get("string", r, "attachment", "type") == "queued_command"
    local origin = get("string", queued and r.attachment or r, "origin", "kind") or "human"
    if r.isSidechain or r.isMeta or r.isCompactSummary or origin ~= "human" then return end
    if queued then return stored.text(r.attachment.prompt) end
    local text = r.type == "user" and stored.text(get("table", r, "message") and r.message.content)
    if text and text ~= "" and not text:sub(1, 30):find("^<[%a-]+%-std%a+>") then return text end
  end
  local function done() return { status = "done", text = table.concat(answer, "\n\n") } end

  local function step(r)
    if not r.uuid or r.isSidechain then return end
    local text = chain and r.type == "user" and said(r)
    if text and starts(text, "[Request interrupted") then return { status = "interrupted" } end
    if text and ended then return done() end
    -- Esc before the first token takes the message back, and the next one has another parent.
    if text and chain and not chain[r.parentUuid or ""] then return { status = "interrupted" } end
    chain = chain or {}
    chain[r.uuid] = true
    if r.type == "assistant" and get("table", r, "message") then
      local part = stored.text(r.message.content)
      if r.isApiErrorMessage then return { status = "error", text = part } end
      if r.message.id ~= message then answer = {} end -- each block has a record of its own
      answer[#answer + 1] = part ~= "" and part or nil
      message, ended = r.message.id, r.message.stop_reason == "end_turn"
    elseif r.subtype == "turn_duration" and message then
      background = (get("number", r, "pendingBackgroundAgentCount") or 0) > 0
      if not background then return done() end
    end
  end

  return stored.follow(pane, id, since, launch and {
    folder = folder .. "/projects",
    files = "%.jsonl$",
    said = said,
    step = step,
    resting = function(seconds)
      if seconds < 2 or background or (session().status or "idle") ~= "idle" then return end
      return ended and done() or { status = "interrupted" }
    end,
  })
end

---@param pane bridge.Pane
---@return bridge.Call[]
local function pending(pane)
  local stored = require("lib.stored")
  local get = stored.get
  local launch, folder, session = locate(pane)
  local id = launch and get("string", session(), "sessionId")
  if not launch or not id then return {} end
  local function visit(r, open)
    local cwd = get("string", r, "cwd")
    for _, block in ipairs(cwd and get("table", r, "message", "content") or {}) do
      local name, call = get("string", block, "name"), get("string", block, "id") or ""
      local command = name == "Bash" and get("string", block, "input", "command")
      local path = (name == "Write" or name == "Edit")
        and get("string", block, "input", "file_path")
      if name and name ~= "Agent" and name ~= "Task" then open[call] = { kind = "tool" } end
      if command then open[call] = { kind = "command", command = command, cwd = cwd } end
      if path then open[call] = stored.edit(cwd, { path }) end
      open[get("string", block, "tool_use_id") or ""] = nil
    end
  end
  return stored.pending(pane, launch, folder .. "/projects", { '"tool_use' }, function(path)
    if has(path, "/" .. id) then return visit end -- the session's subagents too
  end)
end

---@type bridge.Profile
return {
  matches = matches,
  classify = classify,
  submit = {
    key = "Enter",
    queue_key = "Enter",
    placeholder = "%[Pasted text #%d+[^%]]*%]",
    pieces = pieces,
    dialog_delay = 0.15,
  },
  turn = turn,
  pending = pending,
  setup = {
    skills = "${CLAUDE_CONFIG_DIR:-~/.claude}/skills",
    config = { "${CLAUDE_CONFIG_DIR:-~}/.claude.json" },
    servers = "mcpServers",
    add = { "claude", "mcp", "add", "--scope", "user", "tmux-bridge", "--" },
    remove = { "claude", "mcp", "remove", "--scope", "user", "tmux-bridge" },
  },
}
