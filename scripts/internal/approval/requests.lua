-- Turns the calls that a dialog could be about into requests that a policy can judge.
local requests = {}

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
    kind = (call.kind == "command" or call.kind == "edit") and call.kind or "other",
    tool = call.kind == "tool" and call.tool or nil,
    arguments = call.kind == "tool" and (call.arguments or bridge.json.object({})) or nil,
    command = call.command,
    cwd = call.cwd and pane:real_path(call.cwd),
  }
  if call.kind == "other" then
    made.doubt = call.doubt or "the agent has a call that cannot be read"
  end
  if call.kind == "question" then
    made.doubt = "it may be a question, which only a person answers"
  end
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

---@param pane bridge.Pane
---@param prompt bridge.Request
---@param seen bridge.Observation
---@return bridge.Request[]
---@return string? doubt
local function find(pane, prompt, seen)
  local found, drawn = {}, assert(seen.prompt)
  for i, call in ipairs(seen.calls or {}) do
    found[i] = request(pane, prompt, call)
  end
  table.sort(found, function(a, b) return tostring(a.id) < tostring(b.id) end)
  if found[1] or not seen.doubt and drawn.kind == "other" then return found end
  if seen.doubt then return {}, seen.doubt end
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
---@param seen bridge.Observation one that has a prompt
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
    tool = drawn.tool,
    arguments = drawn.arguments,
    folder = pane:refresh().cwd,
    candidates = {},
  }
  if drawn.kind == "confirm" then
    prompt.question, prompt.cwd = question(pane, screen), prompt.folder
    prompt.doubt = screen.alternate and "a full-screen program may only be showing that text" or nil
  elseif drawn.kind ~= "trust" then
    prompt.candidates, prompt.doubt = find(pane, prompt, seen)
  end
  local only = prompt.candidates[1]
  for _, other in ipairs(prompt.candidates) do
    prompt.doubt = prompt.doubt or other.doubt
    local same = other.command == only.command
      and other.cwd == only.cwd
      and bridge.json.encode({ other.tool, other.arguments }) == bridge.json.encode({
        only.tool,
        only.arguments,
      })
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
