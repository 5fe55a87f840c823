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

-- By the status in its note. With "shell", only a background command runs.
local ACTIVITY = { idle = "idle", shell = "idle", busy = "working", waiting = "asking" }

---@param agent bridge.RecordsAgent
---@return string
local function home(agent)
  return require("lib.stored").folder(agent, "CLAUDE_CONFIG_DIR", "/.claude")
end

---The note that Claude keeps about a running process, and the conversation that it names.
---@param agent bridge.RecordsAgent
---@param pid integer
---@param started number when the process started; an older note is another process's
---@return table, bridge.Source?
local function read_note(agent, pid, started)
  local stored, file = require("lib.stored"), ("%s/sessions/%d.json"):format(home(agent), pid)
  local note, get = stored.decode(agent.pane:read_file(file, 0, 65536)), stored.get
  local id, status = get("string", note, "sessionId"), get("string", note, "status") or "unknown"
  if not id or (get("number", note, "startedAt") or math.huge) / 1000 < started - 60 then
    return {}
  end
  local project = (get("string", note, "cwd") or ""):gsub("%W", "-")
  return note,
    {
      id = id,
      path = ("%s/projects/%s/%s.jsonl"):format(home(agent), project, id),
      started = started,
      note = {
        activity = ACTIVITY[status],
        reason = "its session note says " .. (get("string", note, "waitingFor") or status),
        time = (get("number", note, "statusUpdatedAt") or 0) / 1000,
      },
    }
end

---After Left, or with `claude attach`, the pane only displays a background session. That may be
---any of them, and the pane's title has its name.
---@param agent bridge.RecordsAgent
---@return bridge.Source?
local function attached(agent)
  local pane, found, title = agent.pane, {}, nil
  for _, file in ipairs(pane:files(home(agent) .. "/sessions", 0)) do
    local pid = tonumber(file.path:match("/([1-9]%d*)%.json$") or "")
    local note = pid and read_note(agent, pid, 0) or {}
    local launch = pid and note.kind == "bg" and not note.unwatched and pane:launch(pid)
    if pid and launch then
      title = title or pane:screen().title
      if note.name == title or note.name == title:match("^[^%w ]+ (.*)") then
        found[#found + 1] = select(2, read_note(agent, pid, launch.time))
      end
    end
  end
  return not found[2] and found[1] or nil
end

---@param agent bridge.RecordsAgent
---@return bridge.Source?
local function current(agent)
  local note, source = read_note(agent, agent.process.pid, agent.started)
  for _, process in ipairs(source and {} or agent.pane:processes()) do -- below a launcher
    if not source and process.pid > 0 then
      note, source = read_note(agent, process.pid, agent.started)
    end
  end
  if source and not note.parkedJobId then return source end
  return attached(agent)
end

---@param _ bridge.RecordsAgent
---@param path string
---@return bridge.Source
local function describe(_, path)
  return {
    id = path:match("([^/]*)%.jsonl$"),
    path = path,
    parent = path:match("([^/]*)/subagents/"),
  }
end

---Texts that Claude stores as the user's, though they ask the model nothing.
local OWN = [[\A<(command-name|bash-input|task-notification|[a-z-]+-std[a-z]+)>]]

---@param emit bridge.Emit
---@param source bridge.Source
---@return fun(record: table)
local function reader(emit, source)
  local stored = require("lib.stored")
  local get, sum, chain, replied = stored.get, stored.sum, nil, false

  local function read_user(r, queued)
    local origin = get("string", queued or r, "origin", "kind") or "human"
    local text = stored.text(queued and queued.prompt or (get("table", r, "message") or {}).content)
    if r.isMeta or r.isCompactSummary or origin ~= "human" or text == "" then return end
    if starts(text, "[Request interrupted") then
      return emit("turn_end", { status = "interrupted" })
    end
    if bridge.re.match(text:sub(1, 40), OWN) then return end
    if not queued then
      -- Esc before the first token takes a message back, and the next one has another parent.
      if chain and not replied and not chain[r.parentUuid or ""] then
        emit("turn_end", { status = "interrupted" })
      end
      chain, replied = {}, false
    end
    emit("message", { text = text })
  end

  local function read_response(r, message)
    local text, id, usage =
      stored.text(message.content), get("string", message, "id"), message.usage
    replied = true
    if r.isApiErrorMessage then
      return emit(
        "turn_end",
        { status = r.error == "rate_limit" and "limited" or "error", text = text }
      )
    end
    emit("text", { text = text, response = id }) -- each block has a record of its own
    local input =
      sum(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    local output, cached = sum(usage, "output_tokens"), sum(usage, "cache_read_input_tokens")
    if input and output then
      usage = { input = input, output = output, cached = cached, context = input + output }
      emit("usage", { usage = usage, response = id, model = get("string", message, "model") })
    end
    if message.stop_reason == "end_turn" then
      emit("turn_end", { status = "done", after_rest = 2 })
    end
  end

  return function(r)
    if not r.uuid or r.isSidechain and not source.parent then return end
    local message = get("table", r, "message")
    if r.type == "assistant" and message then
      read_response(r, message)
    elseif r.type == "user" then
      read_user(r)
    elseif get("string", r, "attachment", "type") == "queued_command" then
      read_user(r, r.attachment)
    elseif r.subtype == "turn_duration" and (replied or not chain) then
      local waits = (get("number", r, "pendingBackgroundAgentCount") or 0) > 0
      emit("turn_end", { status = "done", after_rest = waits and math.huge or nil })
    end
    for _, block in ipairs(get("table", message, "content") or {}) do
      local id, tool = get("string", block, "id"), get("string", block, "name")
      if id and tool then
        local arguments, cwd = get("table", block, "input"), get("string", r, "cwd")
        emit("call", { id = id, tool = tool, arguments = arguments, cwd = cwd })
      elseif get("string", block, "tool_use_id") then
        emit("result", { id = block.tool_use_id, text = stored.text(block.content) })
      end
    end
    if chain then chain[r.uuid] = true end
  end
end

---@type bridge.Records
local records = {
  current = current,
  list = function(agent, since)
    return require("lib.stored").list(agent, home(agent) .. "/projects", since, describe)
  end,
  reader = reader,
  tools = {
    Bash = { command = "command" },
    Monitor = { command = "command" },
    PowerShell = { doubt = "it is a PowerShell command" },
    Write = { path = "file_path" },
    Edit = { path = "file_path" },
    MultiEdit = { path = "file_path" },
    NotebookEdit = { path = "notebook_path" },
    AskUserQuestion = "question",
    ExitPlanMode = "question",
    Agent = "waits",
    Task = "waits",
  },
}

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
  records = records,
  setup = {
    skills = "${CLAUDE_CONFIG_DIR:-~/.claude}/skills",
    config = { "${CLAUDE_CONFIG_DIR:-~}/.claude.json" },
    servers = "mcpServers",
    add = { "claude", "mcp", "add", "--scope", "user", "tmux-bridge", "--" },
    remove = { "claude", "mcp", "remove", "--scope", "user", "tmux-bridge" },
  },
}
