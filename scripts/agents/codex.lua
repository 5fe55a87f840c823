-- Codex CLI. The cursor shows only while the composer takes keys.
local screens = require("lib.screens")
local starts, has, find = screens.starts, screens.has, screens.find

local RULE, SIGN = "^───", "›"

---The text between the two rules that surround the cursor, and their rows.
---@param screen bridge.Screen
---@return string?, integer, integer
local function composer(screen)
  local lines, at = screen.lines, screen.cursor_y + 1
  local top, bottom = find(lines, RULE, at, 1, -1), find(lines, RULE, at, #lines, 1)
  if not (screen.cursor_visible and top and bottom) or top == bottom then return nil, 0, 0 end
  local first = lines[top + 1]
  if not starts(first, SIGN) and not starts(first, "!") then return nil, 0, 0 end
  -- Shell mode is as much in the way as a draft, so its sign stays.
  local rows = { starts(first, SIGN) and first:sub(#SIGN + 2) or first }
  for row = top + 2, bottom - 1 do
    if lines[row]:find("^%S") then return nil, 0, 0 end
    rows[#rows + 1] = lines[row]:sub(3)
  end
  for i, row in ipairs(rows) do -- arrows in the margin mark a draft that scrolls
    rows[i] = row:match("^(.-) +↑$") or row:match("^(.-) +↓$") or row
  end
  for _, span in ipairs(screen:spans(top + 1)) do
    if span.dim and span.text:find("%w") and screen.cursor_x == 2 and #rows == 1 then
      rows = {} -- a placeholder
    end
  end
  return screens.draft(rows, screen.cursor_x - 2), top, bottom
end

---@param screen bridge.Screen
---@param top integer
---@param footer string
---@return string?
local function working(screen, top, footer)
  if screen.title:find("^\226[\160-\163]") then return "spinner in the title" end
  if has(footer, "to interrupt") or has(footer, "to queue") then return "hint in the footer" end
  for row = top - 1, 1, -1 do
    if has(screen.lines[row], "s • esc") then
      for _, span in ipairs(screen:spans(row)) do -- an answer that quotes the line is not dim
        if span.dim and has(span.text, "s • ") then return "status line" end
      end
    end
  end
end

---Fills in what a permission dialog asks for. Codex drops tabs and control characters from what
---it shows, so the screen never proves a command or a path whole.
---@param prompt bridge.Prompt
---@param lines string[]
---@param options integer the row of the first option
local function read_request(prompt, lines, options)
  local first, last = prompt.first_row, screens.last(lines, options - 1)
  local title = screens.join(lines, first, first + 1, " "):gsub(" +", " ")
  if has(title, "run the following command") then
    local row = find(lines, "^  %$ ", first, last, 1)
    prompt.kind = "command"
    prompt.command = row and screens.join(lines, row, last):sub(5):gsub("\n  ", "\n")
  elseif has(title, "make the following edits") then
    prompt.kind, prompt.paths = "edit", {}
    for row = find(lines, "^  Destination:", first, last, 1) or options, last do
      local path, count = lines[row]:match("^  Destination: ?(.*)"), #prompt.paths
      prompt.paths[path and count + 1 or count] = path or prompt.paths[count] .. lines[row]:sub(3)
    end
    prompt.path = #prompt.paths == 1 and prompt.paths[1] or nil
  end
end

---@param screen bridge.Screen
---@return bridge.Classified?
local function dialog(screen)
  local lines = screen.lines
  local last = screens.last(lines)
  local chosen = find(lines, "^› %d+%. ", last, 1, -1)
  if not chosen or not has(screens.join(lines, last - 1, last), "esc") then return end
  local options = find(lines, "^%S* +1%. ", chosen, 1, -1) or chosen
  -- A command may quote the title, so the topmost one below the transcript counts.
  local floor = find(lines, "^%S", options - 1, 1, -1) or 0
  local title = find(lines, "^  Would you like to", floor + 1, options, 1)
  local prompt = screens.prompt(lines, title or floor + 1, last)
  if has(lines[options], "1. Trust and continue") then
    prompt.kind = "trust"
    return { state = "starting", rule = "trust dialog", prompt = prompt }
  elseif not title then
    return { state = "asking", rule = "menu or question", prompt = prompt }
  end
  read_request(prompt, lines, options)
  prompt.yes, prompt.no = lines[options]:find(" 1%. Yes, proceed %(y%)$") and { "y" }, { "Escape" }
  return { state = "asking", rule = "permission dialog", prompt = prompt }
end

---@param screen bridge.Screen
---@return bridge.Classified
local function classify(screen)
  local text, top, bottom = composer(screen)
  local asks, last = screen.title:find("^%[ . %] Action Required"), screens.last(screen.lines)
  if not text then
    local other = asks
      and { state = "asking", rule = "title", prompt = screens.prompt(screen.lines, last - 9, last) }
    return dialog(screen) or other or screens.unrecognised(screen)
  end
  local footer = screens.join(screen.lines, bottom + 1, last)
  if asks then
    return { state = "unknown", rule = "a dialog is about to show", composer = text }
  elseif footer == "  ? for shortcuts" then -- the trust dialog may still follow
    return { state = "starting", rule = "composer without a session", composer = text }
  end
  local busy = working(screen, top, footer)
  if not busy and text == "" and footer == "" then return screens.unrecognised(screen) end -- half drawn
  return screens.composing(text, busy)
end

---@param process bridge.Process
---@return boolean
local function matches(process) return screens.program(process) == "codex" end

---@param pane bridge.Pane
---@param id string
---@param since number
---@return fun(): bridge.Turn?
local function turn(pane, id, since)
  local stored = require("lib.stored")
  local launch, get = stored.agent(pane, matches), stored.get
  return stored.follow(pane, id, since, launch and {
    folder = stored.folder(launch, "CODEX_HOME", "/.codex") .. "/sessions",
    files = "%.jsonl$",
    said = function(r)
      local item = get("table", r, "payload", "item")
      if item and item.type == "UserMessage" then return stored.text(item.content) end
    end,
    step = function(r)
      local event = r.type == "event_msg" and get("string", r, "payload", "type")
      if event == "turn_aborted" or event == "task_started" then
        return { status = "interrupted" }
      end
      if event ~= "task_complete" then return end
      local failure = get("string", r, "payload", "error", "message")
      if failure then return { status = "error", text = failure } end
      return { status = "done", text = get("string", r, "payload", "last_agent_message") or "" }
    end,
  })
end

---@param call table a stored tool call
---@param cwd string
---@return bridge.Call?
local function read_call(call, cwd)
  local stored = require("lib.stored")
  local args = stored.decode(call.arguments)
  local command = stored.get("string", args, "cmd") or stored.get("string", args, "command")
  local workdir = stored.get("string", args, "workdir")
  cwd = workdir and stored.absolute(workdir, cwd) or cwd
  local patch = call.name == "apply_patch" and stored.get("string", call, "input")
  patch = patch or command and command:match("^apply_patch <<'EOF'(\n.*\n)EOF%s*$")
  if patch and not has(patch, "\nEOF\n") then return stored.patch(cwd, patch) end
  -- With a shell of the model's choice, the command's text says nothing about what runs. Nor is
  -- it certain which files a patch changes when there is more shell code around it.
  local shell = stored.get("string", args, "shell") or "sh"
  local usual = bridge.re.match(shell, [[\A(/bin/|/usr/bin/)?(ba|z|da)?sh\z]])
  if not usual or call.name == "shell" or patch or (command or ""):find("apply_?patch%s*<<") then
    return { kind = "other" }
  end
  if command and (call.name == "exec_command" or call.name == "shell_command") then
    return { kind = "command", command = command, cwd = cwd }
  end
end

---@param pane bridge.Pane
---@return bridge.Call[]
local function pending(pane)
  local stored = require("lib.stored")
  local launch, process = stored.agent(pane, matches)
  if not (launch and process) then return {} end
  local args = table.concat(process.argv, " ")
  local anywhere = has(args, " -C") or has(args, " --cd") or has(args, " resume")
  local folder = stored.folder(launch, "CODEX_HOME", "/.codex") .. "/sessions"
  local words = { '"call_id"', '"turn_context"', '"turn_aborted"', '"task_started"' }
  return stored.pending(pane, launch, folder, words, function(path)
    local head = pane:read_file(path, 0, 262144)
    local meta = stored.decode(head:sub(1, head:find("\n", 1, true)))
    local cwd = stored.get("string", meta, "payload", "cwd")
    if not cwd or cwd ~= pane.cwd and not anywhere then return end
    return function(r, open)
      local item = stored.get("table", r, "payload") or {}
      if r.type == "turn_context" then cwd = stored.get("string", item, "cwd") or cwd end
      if r.type == "response_item" and item.call_id then
        open[item.call_id] = read_call(item, cwd)
      end
      if item.type == "turn_aborted" or item.type == "task_started" then
        for call in pairs(open) do
          open[call] = nil
        end
      end
    end
  end)
end

-- The calling session, and how many others could look the same on screen.
local SESSION = [[select t.name, t.title, t.cwd, o.id other from threads t
  left join threads o on o.id != t.id and o.cwd = t.cwd
    and (o.name = t.name or substr(o.title, 1, 40) = substr(t.title, 1, 40))
  where t.id = ?1]]

---A command knows its session but not its pane. A pane's title names its session.
---@param panes bridge.Pane[]
---@return bridge.Pane?
local function caller(panes)
  local id, home = os.getenv("CODEX_THREAD_ID"), os.getenv("CODEX_HOME")
  if not id then return end
  home = home or os.getenv("HOME") .. "/.codex"
  local rows, busy = panes[1]:query(home .. "/state_5.sqlite", SESSION, id), {}
  local turns = "select thread_id from thread_turns where status = 'inProgress'"
  for _, row in ipairs(panes[1]:query(home .. "/thread_history_1.sqlite", turns)) do
    busy[row.thread_id] = true
  end
  for _, row in ipairs(rows) do
    if row.other and (busy[row.other] or not busy[id]) then return end
  end
  local session, found = rows[1], {}
  for _, pane in ipairs(session and panes or {}) do
    local screen = pane:screen()
    local state = classify(screen).state
    local shown = screen.title:gsub("^\226.. ", ""):gsub("^%[ . %] Action Required | ", "")
    shown = shown:match("^(.-)%.?%.?%.? | [^|]*$") or ""
    local named = shown ~= "" and (starts(session.name, shown) or starts(session.title, shown))
    local resting = state == "idle" or state == "draft"
    if named and pane.cwd == session.cwd and not (busy[id] and resting) then
      found[#found + 1] = pane
    end
  end
  return #found == 1 and found[1] or nil
end

---@type bridge.Profile
return {
  matches = matches,
  daemon = function(process) return matches(process) and process.argv[2] == "app-server" end,
  caller = caller,
  tool_call = "^%s*%S+ Calling [%w_-]+%.([%w_-]+)",
  classify = classify,
  -- Enter abandons a request in flight. Tab queues, and submits at once when Codex is idle.
  submit = {
    key = "Enter",
    queue_key = "Tab",
    always_queue = true,
    placeholder = "%[Pasted Content %d+ chars%]",
  },
  -- The daemon that panes share would run commands with another pane's $TMUX_PANE.
  flags = { "--no-daemon" },
  turn = turn,
  pending = pending,
  setup = {
    skills = "${CODEX_HOME:-~/.codex}/skills",
    config = { "${CODEX_HOME:-~/.codex}/config.toml" },
    servers = "mcp_servers",
    add = { "codex", "mcp", "add", "tmux-bridge", "--" },
    remove = { "codex", "mcp", "remove", "tmux-bridge" },
  },
}
