-- What an agent's own records say about its pane. Each method loads only the modules that it needs.
local conversation = {}

local MAX_PANES = 200
local RECENT_BYTES = 32 * 1024 -- how much of a file's end the first `activity` reads
local RECENT_SECONDS = 30 -- a turn that is silent for longer may have been killed

---@class bridge.Conversation
---@field pane bridge.Pane
---@field process bridge.Process
---@field name string
---@field records bridge.Records
---@field launched? bridge.RecordsAgent
---@field streams table<string, table<string, bridge.Stream>> By purpose, then by conversation.
---@field located table<string, bridge.Source> By id.
local Conversation = {}
Conversation.__index = Conversation

---@type table<bridge.Pane, bridge.Conversation>
local by_pane, pane_count = {}, 0

---@param agent { pane: bridge.Pane, name: string, profile: bridge.Profile, process: bridge.Process? }
---@return bridge.Conversation?
function conversation.of(agent)
  local pane, process, records = agent.pane, agent.process, agent.profile.records
  if not (records and process) then return end
  local known = by_pane[pane]
  -- A wrapper script keeps its pid when it becomes the agent, but may change the environment.
  if known and known.process.pid == process.pid and known.process.argv[1] == process.argv[1] then
    return known
  end
  if pane_count >= MAX_PANES then
    by_pane, pane_count = {}, 0
  end
  pane_count = pane_count + 1
  by_pane[pane] = setmetatable({
    pane = pane,
    process = process,
    name = agent.name,
    records = records,
    streams = { activity = {}, calls = {} },
    located = {},
  }, Conversation)
  return by_pane[pane]
end

---What a profile's functions get. Nil while the process's environment cannot be read.
---@return bridge.RecordsAgent?
function Conversation:agent()
  local launch = not self.launched and self.process.pid > 0 and self.pane:launch(self.process.pid)
  if launch and launch.env.HOME then
    self.launched = {
      pane = self.pane,
      name = self.name,
      process = self.process,
      env = launch.env,
      started = launch.time,
      cache = {},
    }
  end
  return self.launched
end

---The conversation that the process itself names.
---@return bridge.Source?
function Conversation:named()
  local agent = self.records.current and self:agent()
  return agent and self.records.current(agent) or nil
end

---A named conversation as it is stored, which may be elsewhere than the profile expects.
---@param source bridge.Source
---@return bridge.Source?
function Conversation:locate(source)
  local known = self.located[source.id] or source
  if known.path and self.pane:files(known.path, 0)[1] then return known end
  local agent = assert(self:agent())
  for _, listed in ipairs(self.records.list(agent, agent.started - 1)) do
    if listed.id == source.id then
      self.located[source.id] = listed
      return listed
    end
  end
end

---The conversations that the pane could show, if the process does not name one.
---@return bridge.Source[]
function Conversation:candidates()
  local agent = self:agent()
  if not agent then return {} end
  local loaded = self.records.loaded and self.records.loaded(agent) or {}
  return loaded[1] and loaded or self.records.list(agent, agent.started - 1)
end

---A stream that is kept between calls, brought up to date.
---@param purpose "activity"|"calls"
---@param source bridge.Source
---@param from bridge.StreamStart
---@return bridge.Stream
function Conversation:stream(purpose, source, from)
  local streams, key = self.streams[purpose], source.id .. "\0" .. source.path
  local stream = streams[key]
  -- The stream leaves the cache while it is read, so no other task uses it and a cancelled read drops it.
  streams[key] = nil
  if not (stream and stream:update()) then
    stream = require("internal.agent.records.stream").open(self, source, from)
    stream:update()
  end
  streams[key] = stream
  return stream
end

---The conversation that the pane shows now. It has no path until something is stored.
---@return { id: string, path: string? }?
function Conversation:current()
  local source = self:named()
  if source then return { id = source.id, path = (self:locate(source) or {}).path } end
  source = require("internal.agent.records.on_screen")(self, self:candidates())
  return source and { id = source.id, path = source.path }
end

---@return "working"|"asking"|"idle"|nil activity nil if the records cannot tell
---@return string reason
function Conversation:activity()
  local source = self:named()
  if not source then return nil, "the process names no conversation" end
  local note = source.note
  if note and note.activity ~= "working" then return note.activity, note.reason end
  local stored = source.path and self:locate(source)
  if not stored then return nil, "nothing is stored yet" end
  local stream = self:stream("activity", stored, { bytes = RECENT_BYTES })
  if note then
    -- A note also says so while background tasks run and the agent takes input.
    if stream.time and (stream.ended or 0) < note.time then return "working", note.reason end
    return nil, "it may only be running background tasks"
  end
  local turn = stream.turn
  if not (turn and turn.text) or turn.ending then return nil, "no turn is seen to be running" end
  if next(stream.calls) then return nil, "a call may be waiting for permission" end
  if turn.time < self:agent().started - 1 or bridge.now() - stream.time > RECENT_SECONDS then
    return nil, "the last turn has no recent record"
  end
  return "working", "a stored turn has not ended"
end

---The unfinished calls that a dialog in this pane could be about.
---@return bridge.Call[]
function Conversation:calls() return require("internal.agent.records.calls")(self) end

---The user's messages near the end of the pane's conversation, oldest first.
---@param bytes integer how far back to read
---@return string[]
function Conversation:messages(bytes)
  local source, texts = self:current(), {}
  if not (source and source.path) then return texts end
  local from = self.records.rows and { since = 0 } or { bytes = bytes }
  require("internal.agent.records.stream")
    .open(self, source, from, function(event)
      local from_user = event.type == "turn_start" or event.type == "message"
      texts[#texts + 1] = from_user and event.text or nil
    end)
    :update()
  return texts
end

---Follows the turn of the message that holds `id`. The result gives nil until that is stored, and
---then the turn and whether the model has begun to answer.
---@param id string
---@param since number a Unix time before the message was sent
---@param is_resting fun(): boolean? whether the pane shows no work
---@return fun(): bridge.Turn?, boolean?
function Conversation:turn(id, since, is_resting)
  return require("internal.agent.records.turn")(self, id, since, is_resting)
end

return conversation
