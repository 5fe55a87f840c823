-- Follows the turn of one message, which its id finds in any of the agent's conversations.
local stream = require("internal.agent.records.stream")

local SKEW_SECONDS = 120 -- by which the host's clock may be behind ours
local SILENT_SECONDS = 2 -- at rest with no ending stored, after which a turn counts as interrupted

---One conversation, and what it holds of the message.
---@class bridge.TurnSearch
---@field source bridge.Source
---@field stream bridge.Stream
---@field stored? number The message's time.
---@field running? boolean
---@field replied? boolean
---@field outcome? bridge.Turn

---@param conversation bridge.Conversation
---@param source bridge.Source
---@param id string
---@param since number
---@return bridge.TurnSearch
local function search_in(conversation, source, id, since)
  local search = { source = source }
  search.stream = stream.open(conversation, source, { since = since, text = id }, function(event)
    local type = event.type
    if type == "turn_end" and search.running then
      search.replied = search.replied or not search.outcome and event.status == "done"
      search.outcome = search.outcome
        or { status = event.status, text = event.text, blocked = event.blocked }
    elseif (type == "text" or type == "call") and search.running and not search.outcome then
      search.replied = true
    elseif type == "turn_start" or type == "message" or type == "queued" then
      if not (event.text or ""):find(id, 1, true) then return end
      -- A person may submit again what the agent has given back.
      local given_back = search.outcome and search.outcome.status == "interrupted"
      if given_back and not search.replied then search.outcome = nil end
      -- One that joins a turn is not given back.
      search.replied = search.replied or type == "message" and not search.running
      search.stored = search.stored or event.time
      search.running = search.running or type ~= "queued"
    end
  end)
  return search
end

---Any message that quotes the id comes later, so the earliest is the one.
---@param conversation bridge.Conversation
---@param id string
---@param since number
---@return fun(): bridge.TurnSearch?
local function finder(conversation, id, since)
  local searches, next_listing = {}, 0
  return function()
    local agent, now = conversation:agent(), bridge.now()
    if agent and now >= next_listing then
      for _, source in ipairs(conversation.records.list(agent, since)) do
        local key = source.id .. "\0" .. source.path
        if not (source.parent or searches[key]) then
          searches[key] = search_in(conversation, source, id, since)
        end
      end
      -- A queued message can take minutes to show, so a slow listing is repeated less often.
      local took = bridge.now() - now
      next_listing = took > 0.005 and now + math.min(10 * took, 1) or 0
    end
    local first
    for key, search in pairs(searches) do
      if not search.stream:update() then searches[key] = nil end
      if search.stored and not (first and first.stored <= search.stored) then first = search end
    end
    return first
  end
end

---Whether the records contradict a pane at rest, which may be showing another conversation.
---@param conversation bridge.Conversation
---@param source bridge.Source
---@param since number
---@return boolean
local function is_known_to_run(conversation, source, since)
  local named = conversation:named()
  if named and named.id == source.id and named.note then return named.note.activity ~= "idle" end
  if source.running == nil then return false end
  for _, listed in ipairs(conversation.records.list(assert(conversation:agent()), since)) do
    if listed.id == source.id then return listed.running == true end
  end
  return false
end

---Ends a turn whose ending the agent does not store, once it has rested for long enough.
---@param conversation bridge.Conversation
---@param search bridge.TurnSearch
---@param since number
---@param seconds number
local function end_if_rested(conversation, search, since, seconds)
  if not search.running then return end
  local ending = search.stream.turn.ending
  if seconds < (ending and ending.after_rest or SILENT_SECONDS) then return end
  if is_known_to_run(conversation, search.source, since) then return end
  search.stream:end_turn(ending or { status = "interrupted" })
end

---@param conversation bridge.Conversation
---@param id string
---@param since number
---@param is_resting fun(): boolean?
---@return fun(): bridge.Turn?, boolean?
return function(conversation, id, since, is_resting)
  since = since - SKEW_SECONDS
  local find, rest_began, rest_count = finder(conversation, id, since), nil, nil
  local search ---@type bridge.TurnSearch

  local function update()
    if search.stream:update() then return end
    local again = search_in(conversation, search.source, id, since)
    again.stream:update()
    -- An agent that takes a message back may remove its record.
    again.outcome = again.outcome or not again.stored and { status = "interrupted" } or nil
    search = again
  end

  local function as_it_stands() return search.outcome or { status = "working" }, search.replied end

  return function()
    if not search then
      local found = find()
      if not found then return end
      search = found
    elseif not search.outcome then
      update()
    end
    if search.outcome or conversation.records.stores_every_ending then return as_it_stands() end
    local count = search.stream.count
    rest_began = is_resting() and (count == rest_count and rest_began or bridge.now()) or nil
    rest_count = count
    -- The agent may have written while the screen was read.
    if rest_began then update() end
    if rest_began and not search.outcome and search.stream.count == count then
      end_if_rested(conversation, search, since, bridge.now() - rest_began)
    end
    return as_it_stands()
  end
end
