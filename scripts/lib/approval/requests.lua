-- Finds out what a dialog asks for. The screen only picks among the calls that the agent stored.
local requests = {}

---@param text string
---@return string
local function letters(text) return (text:gsub("%W+", "")) end

---Whether a dialog could make `shown` of `text` by dropping parts of it.
---@param shown string
---@param text string
---@return boolean
local function abridges(shown, text)
  local at = 0 ---@type integer?
  for letter in shown:gmatch("%w") do
    at = text:find(letter, at + 1, true)
    if not at then return false end
  end
  return true
end

---A dialog's command without the rows that only say that something is hidden.
---@param command string
---@return string
local function without_markers(command)
  return (
    command:gsub("[^\n]+", function(row)
      if row:find("^%s*%.%.%. ") or row:find("^%s*%[?…") then return "" end
    end)
  )
end

---Where a write would land. Nil for a spelling that an agent may expand or decode first.
---@param pane bridge.Pane
---@param path string
---@return string?
local function destination(pane, path)
  local rewritten = [=[[\x00-\x1f\\]|/[~\s]|\s$|%[[:xdigit:]]{2}|:/]=]
  return not bridge.re.match(path, rewritten) and pane:real_path(path) or nil
end

---@param pane bridge.Pane
---@param prompt bridge.Request
---@param call bridge.Call
---@return bridge.Request
local function request(pane, prompt, call)
  local made = {
    id = call.id,
    pane = pane,
    agent = prompt.agent,
    text = prompt.text,
    folder = prompt.folder,
    kind = call.kind,
    command = call.command,
    cwd = call.cwd and pane:real_path(call.cwd),
  }
  if call.kind == "other" then made.doubt = "the agent has a call that cannot be read" end
  if call.cwd and not made.cwd then made.doubt = "the folder " .. call.cwd .. " is not certain" end
  for i, path in ipairs(call.paths or {}) do
    local real = destination(pane, path)
    if not real then made.doubt = "it is not certain where " .. path .. " leads" end
    made.paths = made.paths or {}
    made.paths[i], made.path = real or path, #call.paths == 1 and (real or path) or nil
  end
  made.whole = not made.doubt
  return made
end

---The requests that the dialog could be about, if one of them agrees with what it shows.
---@param pane bridge.Pane
---@param prompt bridge.Request
---@param shown string[]
---@param calls bridge.Call[]
---@return bridge.Request[]
local function candidates(pane, prompt, shown, calls)
  local found, agreed = {}, false
  for _, call in ipairs(calls) do
    if call.kind == prompt.kind or call.kind == "other" then
      local made = request(pane, prompt, call)
      local named, real = table.concat(call.paths or {}, " "), table.concat(made.paths or {}, " ")
      local text = call.command or named .. " " .. real
      local agrees = true
      for _, part in ipairs(shown) do
        agrees = agrees and abridges(part, text)
      end
      -- There is no telling how a dialog draws a link, or characters beyond ASCII.
      local plain = made.whole and named == real and not text:find("[^ -~\n]")
      if agrees or not plain then found[#found + 1] = made end
      agreed = agreed or agrees or call.kind == "other"
    end
  end
  table.sort(found, function(a, b) return tostring(a.id) < tostring(b.id) end)
  return agreed and found or {}
end

---@param pane bridge.Pane
---@param prompt bridge.Request
---@param drawn bridge.Prompt
---@param profile bridge.Profile
---@return bridge.Request[]
---@return string? doubt
local function find(pane, prompt, drawn, profile)
  local agent =
    { pane = pane, name = prompt.agent, profile = profile, process = select(3, pane:agent()) }
  local conversation = require("internal.agent.records.conversation").of(agent)
  local calls = conversation and conversation:calls() or {}
  for _, call in ipairs(calls) do
    if drawn.kind == "other" and call.kind ~= "tool" and call.kind ~= "question" then
      return {}, "it may be about a command or an edit that it does not show"
    elseif drawn.untitled and (call.kind == "tool" or call.kind == "question") then
      return {}, "its title is out of sight, and it may be about another tool"
    end
  end
  if drawn.kind == "other" then return {} end
  local shown = drawn.command and { without_markers(drawn.command) }
    or drawn.paths
    or { drawn.path }
  if letters(table.concat(shown)) == "" then
    return {}, "the pane is too small to show the request"
  end
  local found = candidates(pane, prompt, shown, calls)
  if found[1] then return found end
  -- A stored call may be this one, drawn with escapes. And only it has the folder of a path.
  if not drawn.whole or calls[1] or drawn.kind == "edit" and profile.records then
    return {}, "the screen may not show all of it, and the agent has stored no such call"
  end
  local call = drawn.path and require("lib.stored").edit(pane.cwd, { drawn.path })
  return { request(pane, prompt, call or { kind = "command", command = drawn.command }) }
end

---The line that asks. Only tmux knows whether a full row above it is a part of it.
---@param pane bridge.Pane
---@param screen bridge.Screen
---@return string
local function question(pane, screen)
  local rows = pane.server:tmux("capture-pane", "-p", "-J", "-t", pane.id, "-E", screen.cursor_y)
  return rows:match("[^\n]*$"):match("^(.-)%s*$")
end

---@param pane bridge.Pane
---@param screen bridge.Screen
---@param seen bridge.Classified one that has a prompt
---@return bridge.Request
function requests.read(pane, screen, seen)
  local drawn = assert(seen.prompt)
  ---@type bridge.Request
  local prompt = {
    pane = pane,
    agent = seen.agent,
    kind = drawn.kind,
    text = drawn.text,
    command = drawn.command,
    path = drawn.path,
    paths = drawn.paths,
    folder = pane:refresh().cwd,
    candidates = {},
  }
  if drawn.kind == "confirm" then
    prompt.question, prompt.cwd = question(pane, screen), prompt.folder
    prompt.doubt = screen.alternate and "a full-screen program may only be showing that text" or nil
  elseif drawn.kind ~= "trust" then
    prompt.candidates, prompt.doubt = find(pane, prompt, drawn, assert(seen.profile))
  end
  local only = prompt.candidates[1]
  for _, other in ipairs(prompt.candidates) do
    prompt.doubt = prompt.doubt or other.doubt
    local same = other.command == only.command
      and other.cwd == only.cwd
      and table.concat(other.paths or {}, "\0") == table.concat(only.paths or {}, "\0")
    if not same then prompt.doubt = prompt.doubt or "it could be about one of several calls" end
  end
  prompt.whole = not prompt.doubt
  if only and prompt.whole then
    prompt.command, prompt.path, prompt.paths, prompt.cwd =
      only.command, only.path, only.paths, only.cwd
  end
  return prompt
end

return requests
