-- Lists the unfinished calls that a dialog could be about. Leaving out the right call could get
-- it approved by the rule for another, so a conversation is ruled out only on evidence.
local stored = require("lib.stored")

local TAIL_BYTES = 4 * 1024 * 1024 -- how far from a file's end an unfinished call may be

---Says what a call does, by the profile's table of tools. A script stands for the calls in it.
---@param conversation bridge.Conversation
---@param call bridge.Call its `id`, `tool`, `arguments` and `cwd`
---@param into bridge.Call[]
local function describe(conversation, call, into)
  local tool = (conversation.records.tools or {})[call.tool] or "tool" ---@type any
  if type(tool) == "function" then tool = tool(call, assert(conversation:agent())) end
  if type(tool) == "string" then tool = { kind = tool == "waits" and "tool" or tool } end
  for i, inner in ipairs(tool.calls or {}) do
    inner.id, inner.cwd, inner.elsewhere = call.id .. "." .. i, call.cwd, call.elsewhere
    describe(conversation, inner, into)
  end
  if tool.calls then return end

  local function argument(field)
    return tool[field] and stored.get("string", call.arguments, tool[field])
  end
  local folder = argument("cwd")
  if folder then call.cwd = stored.absolute(folder, call.cwd) end
  local edit = argument("path") and stored.edit(call.cwd, { argument("path") })
    or argument("patch") and stored.patch(call.cwd, argument("patch"))
    or tool.paths and stored.edit(call.cwd, tool.paths)
  if not folder and type(call.arguments[tool.cwd or ""] or "") ~= "string" then
    call.kind, call.doubt = "other", "its folder cannot be read"
  elseif argument("command") then
    call.kind, call.command = "command", argument("command")
  elseif edit and edit.paths[1] then
    call.kind, call.path, call.paths = "edit", edit.path, edit.paths
  elseif tool.kind == "tool" or tool.kind == "question" then
    call.kind = tool.kind
  else
    call.kind, call.doubt = "other", tool.doubt or ("its " .. call.tool .. " call cannot be read")
  end
  into[#into + 1] = call
end

---The sources that are `root` or its subagents, at any depth.
---@param root bridge.Source
---@param sources bridge.Source[]
---@return bridge.Source[]
local function family(root, sources)
  local members, seen = { root }, { [root.id] = true }
  for _, member in ipairs(members) do
    for _, source in ipairs(sources) do
      if source.parent == member.id and not seen[source.id] then
        members[#members + 1], seen[source.id] = source, true
      end
    end
  end
  return members
end

---The open calls of one source that were made since its process started.
---@param conversation bridge.Conversation
---@param source bridge.Source
---@param since number
---@return bridge.RecordEvent[]
local function open_calls(conversation, source, since)
  local events = {}
  if source.running == false or not source.path then return events end
  local stream = conversation:stream("calls", source, { bytes = TAIL_BYTES, since = since })
  for _, event in pairs(stream.calls) do
    events[#events + 1] = event.time >= since and event or nil
  end
  return events
end

---@param conversation bridge.Conversation
---@return bridge.Call[]
return function(conversation)
  local agent, pane = conversation:agent(), conversation.pane
  if not agent then return {} end
  local named, sources = conversation:named(), nil
  local started = named and named.started or agent.started
  if named then
    local listed = conversation.records.list(agent, started - 1)
    sources = family(conversation:locate(named) or named, listed)
  else
    sources = conversation:candidates()
  end

  local open, has_busy_child, busy, in_other_folder = {}, {}, 0, false
  for _, source in ipairs(sources) do
    open[source] = open_calls(conversation, source, (source.started or started) - 1)
    if open[source][1] then
      has_busy_child[source.parent or ""], busy = true, busy + 1
      in_other_folder = in_other_folder or (source.cwd or pane.cwd) ~= pane.cwd
    end
  end
  -- Text on the screen tells which conversation is the pane's. A command could imitate that text, so
  -- it rules out another conversation only if that is of another folder too.
  local shown = not named
    and (busy > 1 or in_other_folder)
    and require("internal.agent.records.on_screen")(conversation, sources)
  local own = {}
  for _, member in ipairs(shown and family(shown, sources) or sources) do
    own[member] = true
  end
  for _, source in ipairs(shown and shown.cwd == pane.cwd and sources or {}) do
    if not own[source] and (source.cwd or pane.cwd) ~= pane.cwd then open[source] = {} end
  end

  local calls, tools = {}, conversation.records.tools or {}
  for _, source in ipairs(sources) do
    local waits_for_others = has_busy_child[source.id]
    for _, event in ipairs(open[source]) do
      waits_for_others = waits_for_others or event.detached
    end
    for _, event in ipairs(open[source]) do
      if not (waits_for_others and tools[event.tool] == "waits") then
        describe(conversation, {
          id = source.id .. "#" .. event.id,
          tool = event.tool,
          arguments = event.arguments or {},
          cwd = event.cwd or source.cwd or pane.cwd,
          elsewhere = not own[source] or nil,
        }, calls)
      end
    end
  end
  table.sort(calls, function(a, b) return a.id < b.id end)
  return calls
end
