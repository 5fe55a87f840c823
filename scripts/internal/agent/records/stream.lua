-- Turns what a profile's reader emits into one well-formed stream of events: every turn has one
-- `turn_start` and at most one `turn_end`, which carries its answer and its usage.
local stream = {}

---Where reading begins. It may begin earlier.
---@class bridge.StreamStart
---@field since? number A Unix time.
---@field bytes? integer At most this far from the end of the conversation.
---@field text? string The first record that holds this text.

---@class bridge.OpenTurn
---@field time number
---@field text? string Absent if the agent began the turn itself, or reading began in the middle of it.
---@field answer string[] The texts of the model's latest response.
---@field response? string
---@field usage? bridge.Usage
---@field ending? bridge.RecordEvent How it ends unless more follows.

---@class bridge.Stream
---@field read function Gives each new record to a function.
---@field visit function
---@field listen function Gets each event.
---@field turn? bridge.OpenTurn
---@field calls table<string, bridge.RecordEvent> The calls without a result, by id.
---@field count integer How many events the reader has emitted.
---@field time? number That of the latest event.
---@field ended? number When a turn last ended, or seemed to.
---@field usage? bridge.RecordEvent Held back, since a later record may correct it.
---@field counted? string The last response whose usage was passed on.
local Stream = {}
Stream.__index = Stream

---@param text any such as 2027-01-02T15:05:59.984Z
---@return number?
local function unix_time(text)
  local year, month, day, hour, minute, second =
    tostring(text):match("^(%d+)-(%d+)-(%d+)T(%d+):(%d+):(%d+%.?%d*)")
  if not year then return end
  -- Years that begin in March have their leap day last.
  local years, months = year - (tonumber(month) < 3 and 1 or 0), (month + 9) % 12
  local leap_days = math.floor(years / 4) - math.floor(years / 100) + math.floor(years / 400)
  local days = years * 365 + leap_days + math.floor((153 * months + 2) / 5) + day - 719469
  return ((days * 24 + hour) * 60 + minute) * 60 + second
end

function Stream:count_usage()
  local event, turn = self.usage, self.turn
  if not event then return end
  self.usage, self.counted = nil, event.response
  self.listen(event)
  if not turn then return end
  local total = turn.usage or {}
  for name, tokens in pairs(event.usage) do
    total[name] = name == "context" and tokens or (total[name] or 0) + tokens
  end
  turn.usage = total
end

---@param time number
---@param text string?
function Stream:start_turn(time, text)
  self:count_usage()
  self.turn = { time = time, text = text, answer = {} }
  self.listen({ type = "turn_start", time = time, text = text })
end

---The open turn, which is seen to go on.
---@param time number
---@return bridge.OpenTurn
function Stream:continue_turn(time)
  if not self.turn then self:start_turn(time) end
  self.turn.ending = nil
  return self.turn
end

---Also for a caller who knows that a turn is over, though nothing says so in the records.
---@param event bridge.RecordEvent
function Stream:end_turn(event)
  self:count_usage()
  local turn = self.turn
  self.turn = nil
  for id, call in pairs(self.calls) do
    self.calls[id] = call.detached and call or nil
  end
  if not turn then return end
  self.listen({
    type = "turn_end",
    time = event.time or self.time,
    status = event.status,
    blocked = event.blocked,
    text = event.text or event.status == "done" and table.concat(turn.answer, "\n\n") or nil,
    usage = turn.usage,
  })
end

---@param event bridge.RecordEvent
function Stream:on_message(event)
  if self.turn and self.turn.ending then self:end_turn(self.turn.ending) end
  if not self.turn then return self:start_turn(event.time, event.text) end
  self.listen(event)
end

---@param event bridge.RecordEvent
function Stream:on_queued(event) self.listen(event) end

---@param event bridge.RecordEvent
function Stream:on_text(event)
  if event.text == "" then return end
  local turn = self:continue_turn(event.time)
  if not event.response or event.response ~= turn.response then turn.answer = {} end
  turn.answer[#turn.answer + 1], turn.response = event.text, event.response
  self.listen(event)
end

---@param event bridge.RecordEvent
function Stream:on_call(event)
  local is_new = not self.calls[event.id]
  self.calls[event.id] = event
  if not is_new then return end
  self:continue_turn(event.time).answer = {}
  self.listen(event)
end

---@param event bridge.RecordEvent
function Stream:on_result(event)
  self.calls[event.id] = nil
  self.listen(event)
end

---@param event bridge.RecordEvent
function Stream:on_usage(event)
  if event.response and event.response == self.counted then return end
  if self.usage and (not event.response or event.response ~= self.usage.response) then
    self:count_usage()
  end
  self.usage = event
end

---@param event bridge.RecordEvent
function Stream:on_turn_end(event)
  self.ended = event.time
  if not event.after_rest then return self:end_turn(event) end
  if self.turn then self.turn.ending = event end
end

---Reads what is new. False if the conversation was rewritten, and needs a new stream.
---@return boolean
function Stream:update() return self.read(self.visit) end

---@param conversation bridge.Conversation
---@param source bridge.Source
---@param from bridge.StreamStart
---@param listen? fun(event: bridge.RecordEvent)
---@return bridge.Stream
function stream.open(conversation, source, from, listen)
  local records = conversation.records
  local self = setmetatable({ calls = {}, count = 0, listen = listen or function() end }, Stream)
  local timestamp
  local read_record = records.reader(function(type, event)
    event.type, event.time = type, event.time or unix_time(timestamp) or self.time or bridge.now()
    self.count, self.time = self.count + 1, event.time
    self["on_" .. type](self, event)
  end, source)
  function self.visit(record)
    timestamp = record.timestamp
    read_record(record)
  end
  if records.rows then
    local rows =
      records.rows(assert(conversation:agent()), source, not from.bytes and from.since or nil)
    function self.read(visit)
      for _, row in ipairs(rows()) do
        visit(row)
      end
      return true
    end
  else
    self.read = require("internal.agent.records.json_lines")(conversation.pane, source.path, from)
  end
  return self
end

return stream
