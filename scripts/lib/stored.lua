-- Helpers that read the conversations which agents store, mostly as JSON Lines.
local stored = {}

local CHUNK = 256 * 1024
local TAIL = 4 * 1024 * 1024 -- how far from a file's end an unfinished call may be
local SKEW = 120 -- seconds by which the host's clock may be behind ours

---The agent's own process, with its environment and start time. Nil if they cannot be read.
---@param pane bridge.Pane
---@param matches fun(process: bridge.Process): boolean
---@return bridge.Launch?
---@return bridge.Process?
function stored.agent(pane, matches)
  for _, process in ipairs(pane:processes()) do
    local launch = matches(process) and pane:launch(process.pid)
    if launch and launch.env.HOME then return launch, process end
  end
end

---The value of an environment variable that names a folder, or else a folder under HOME.
---@param launch bridge.Launch
---@param variable string
---@param default string
---@return string
function stored.folder(launch, variable, default)
  local value = launch.env[variable]
  return value ~= "" and value or launch.env.HOME .. default
end

---@param path string
---@param cwd string
---@return string
function stored.absolute(path, cwd) return path:sub(1, 1) == "/" and path or cwd .. "/" .. path end

---@param cwd string
---@param paths string[]
---@return bridge.Call
function stored.edit(cwd, paths)
  for i, path in ipairs(paths) do
    paths[i] = stored.absolute(path, cwd)
  end
  return { kind = "edit", paths = paths, path = #paths == 1 and paths[1] or nil, cwd = cwd }
end

---The edit that a patch in the format of the apply_patch tool makes.
---@param cwd string
---@param patch string
---@return bridge.Call
function stored.patch(cwd, patch)
  local paths = {}
  for verb, path in patch:gmatch("%*%*%* (%a+ %a+):([^\n]*)") do
    if verb == "Move to" or verb:find(" File$") then
      paths[#paths + 1] = path:match("^%s*(.-)%s*$")
    end
  end
  return stored.edit(cwd, paths)
end

---The value at a path of keys, if it is there and has the wanted type.
---@param wanted type
---@param value any
---@param ... string|integer
---@return any
function stored.get(wanted, value, ...)
  for i = 1, select("#", ...) do
    if type(value) ~= "table" then return nil end
    value = value[select(i, ...)]
  end
  if type(value) == wanted then return value end
end

---The text of a message's content, which is a string or a list of parts.
---@param content any
---@return string
function stored.text(content)
  if type(content) ~= "table" then return type(content) == "string" and content or "" end
  local texts = {}
  for _, part in ipairs(content) do
    texts[#texts + 1] = stored.get("string", part, "text")
  end
  return table.concat(texts, "\n\n")
end

---A JSON object, or an empty table for anything else, such as a line that was torn.
---@param text string?
---@return table
function stored.decode(text)
  local ok, value = pcall(bridge.json.decode, text)
  return ok and type(value) == "table" and value or {}
end

---@param time number
---@return string
local function iso(time) return tostring(os.date("!%Y-%m-%dT%H:%M:%S", math.floor(time))) end

---An iterator over a file's whole lines. After its nil it goes on with what has been added.
---@param pane bridge.Pane
---@param path string
---@param offset integer
---@return fun(): string?
local function lines_from(pane, path, offset)
  local chunk, at, parts = "", 1, {}
  return function()
    while true do
      local stop = chunk:find("\n", at, true)
      parts[#parts + 1] = at <= #chunk and chunk:sub(at, stop) or nil
      if stop then
        local line = table.concat(parts)
        at, parts = stop + 1, {}
        return line
      end
      chunk, at = pane:read_file(path, offset, CHUNK), 1
      offset = offset + #chunk
      if chunk == "" then return end
    end
  end
end

---An offset before which nothing was written after `since`, found from the file's end.
---@param pane bridge.Pane
---@param file bridge.File
---@param since string
---@return integer
local function offset_at(pane, file, since)
  local offset = file.size - CHUNK
  while offset > 0 do
    local chunk, old = pane:read_file(file.path, offset, CHUNK), false
    local _, at = chunk:find('"timestamp":"', 1, true)
    while at do
      old = chunk:sub(at + 1, at + #since) < since
      if not old then break end
      _, at = chunk:find('"timestamp":"', at, true)
    end
    if old then return offset end
    offset = offset - CHUNK
  end
  return 0
end

---Makes a function that tells for how many seconds the pane has shown no work, or nil if it does.
---Its argument restarts the count.
---@param pane bridge.Pane
---@return fun(restart: boolean): number?
function stored.rest(pane)
  local began
  return function(restart)
    local state = pane:state()
    local resting = state == "idle" or state == "draft"
    began = resting and (not restart and began or bridge.now()) or nil
    return began and bridge.now() - began
  end
end

---@class bridge.TurnReader
---@field folder string
---@field files string A Lua pattern for the paths of conversations.
---@field said fun(record: table): string? The text, if this record is a message from the user.
---@field step fun(record: table): bridge.Turn? Gets the message, then each later record until it returns the outcome.
---@field resting? fun(seconds: number): bridge.Turn? The outcome when nothing is added and the pane shows no work.

---Makes a function that finds the user's message with `id`, and returns its record and the lines
---that follow. Any message that quotes the id comes later, so the earliest is the one.
---@param pane bridge.Pane
---@param id string
---@param since number
---@param reader bridge.TurnReader
---@return fun(): table?, (fun(): string?)?
local function searcher(pane, id, since, reader)
  local open, next_listing = {}, 0
  return function()
    local now = bridge.now()
    if now >= next_listing then
      for _, file in ipairs(pane:files(reader.folder, since - SKEW)) do
        if not open[file.path] and file.path:find(reader.files) then
          open[file.path] = lines_from(pane, file.path, offset_at(pane, file, iso(since - SKEW)))
        end
      end
      -- A queued message can take minutes to show, so a slow listing is repeated less often.
      local took = bridge.now() - now
      next_listing = took > 0.005 and now + math.min(10 * took, 1) or 0
    end
    local first, rest
    for _, lines in pairs(open) do
      for line in lines do
        local record = line:find(id, 1, true) and stored.decode(line)
        if record and (reader.said(record) or ""):find(id, 1, true) then
          if not first or tostring(record.timestamp) < tostring(first.timestamp) then
            first, rest = record, lines
          end
          break
        end
      end
    end
    return first, rest
  end
end

---Implements a profile's `turn` for JSON Lines files whose records have an ISO `timestamp`.
---@param pane bridge.Pane
---@param id string
---@param since number
---@param reader bridge.TurnReader? nil when the agent's folder is unknown
---@return fun(): bridge.Turn?
function stored.follow(pane, id, since, reader)
  if not reader then
    return function() end
  end
  local search, rest, lines, outcome =
    searcher(pane, id, since, reader), stored.rest(pane), nil, nil
  local function read_news()
    local news = false
    while lines and not outcome do
      local line = lines()
      if not line then break end
      news, outcome = true, reader.step(stored.decode(line))
    end
    return news
  end
  return function()
    if not lines then
      local message
      message, lines = search()
      if not message then return end
      reader.step(message)
    end
    local news = read_news()
    if not outcome and reader.resting then
      -- The file is read once more, as the agent may have written while the screen was read.
      local seconds = rest(news)
      if seconds and not read_news() then outcome = reader.resting(seconds) end
    end
    return outcome or { status = "working" }
  end
end

---Implements a profile's `pending`. `visit` gets the records near each file's end that hold one of
---`words` and are no older than the agent's process, and keeps the file's open calls by their ids.
---@param pane bridge.Pane
---@param launch bridge.Launch
---@param folder string
---@param words string[]
---@param visitor fun(path: string): fun(record: table, open: table<any, bridge.Call>)? nil skips a file
---@return bridge.Call[]
function stored.pending(pane, launch, folder, words, visitor)
  local calls, started = {}, iso(launch.time - 1)
  for _, file in ipairs(pane:files(folder, launch.time - 1)) do
    local visit, open = file.path:sub(-6) == ".jsonl" and visitor(file.path), {}
    if visit then
      for line in lines_from(pane, file.path, math.max(file.size - TAIL, 0)) do
        for _, word in ipairs(words) do
          if line:find(word, 1, true) then
            local record = stored.decode(line)
            if tostring(record.timestamp) >= started then visit(record, open) end
            break
          end
        end
      end
    end
    for id, call in pairs(open) do
      calls[#calls + 1], call.id = call, file.path:match("[^/]*$") .. "#" .. id
    end
  end
  return calls
end

return stored
