-- Turns the calls that a dialog could be about into requests that a policy can judge.

---The file that a write would change. Nil for a path that an agent may expand or decode first.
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
local function to_request(pane, prompt, call)
  local request = {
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
    request.doubt = call.doubt or "the agent has a call that cannot be read"
  end
  if call.kind == "question" then
    request.doubt = "it may be a question, which only a person answers"
  end
  if call.cwd and not request.cwd then
    request.doubt = "the folder " .. call.cwd .. " is not certain"
  end
  for i, path in ipairs(call.paths or {}) do
    local real = destination(pane, path)
    if not real then request.doubt = "it is not certain where " .. path .. " leads" end
    request.paths = request.paths or {}
    request.paths[i], request.path = real or path, #call.paths == 1 and (real or path) or nil
  end
  request.whole = not request.doubt
  return request
end

---@param pane bridge.Pane
---@param prompt bridge.Request
---@param seen bridge.Observation
---@return bridge.Request[]
---@return string? doubt
local function candidates(pane, prompt, seen)
  local found, drawn = {}, assert(seen.prompt)
  for i, call in ipairs(seen.calls or {}) do
    found[i] = to_request(pane, prompt, call)
  end
  table.sort(found, function(a, b) return tostring(a.id) < tostring(b.id) end)
  if found[1] or not seen.doubt and drawn.kind == "other" then return found end
  if seen.doubt then return {}, seen.doubt end
  local call = drawn.path and require("lib.stored").edit(pane.cwd, { drawn.path })
  return { to_request(pane, prompt, call or { kind = "command", command = drawn.command }) }
end

---The line with the question. Only tmux knows whether it has wrapped from the row above.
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
return function(pane, screen, seen)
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
    prompt.candidates, prompt.doubt = candidates(pane, prompt, seen)
  end
  local only = prompt.candidates[1]
  for _, other in ipairs(prompt.candidates) do
    prompt.doubt = prompt.doubt or other.doubt
    for _, field in ipairs({ "command", "cwd", "tool", "arguments", "paths" }) do
      if bridge.json.encode(other[field]) ~= bridge.json.encode(only[field]) then
        prompt.doubt = prompt.doubt or "it could be about one of several calls"
      end
    end
  end
  prompt.whole = not prompt.doubt
  if only and prompt.whole then
    prompt.command, prompt.path, prompt.paths, prompt.cwd =
      only.command, only.path, only.paths, only.cwd
  end
  return prompt
end
