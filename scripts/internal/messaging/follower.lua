-- Follows one pane's messages that are queued, paused or not yet answered, until each is in the
-- conversation or its sender has been told.
local input_box, follow_plan =
  require("internal.messaging.input_box"), require("internal.messaging.follow_plan")
local held, ledger = require("internal.messaging.held"), require("internal.messaging.ledger")
local input, messages = require("internal.agent.input"), require("internal.messaging.message")
local observer, undelivered =
  require("internal.agent.observer"), require("internal.messaging.undelivered")

local LOOK_SECONDS, PAUSED_SECONDS = 0.2, 1
local UNREACHABLE_TRIES = 10

---@class bridge.Followed
---@field path string
---@field message bridge.Held
---@field pasted? bridge.Pasted
---@field trace? bridge.MessageTrace
---@field presses? integer

---@class bridge.FollowerView
---@field pane? bridge.Pane The rest is absent too if the pane is gone.
---@field screen? bridge.Screen
---@field seen? bridge.Observation
---@field steady number
---@field in_box table<bridge.Pasted, boolean>
---@field boxed bridge.Pasted[] The same messages, in order.

---@param followed bridge.Followed
---@param view bridge.FollowerView
---@return bridge.Observation? seen unless the agent that it was for has exited
local function agent_of(followed, view)
  local seen = view.seen
  local there = seen and seen.source.pid == followed.message.process
  return there and seen and seen.state ~= "shell" and seen.state ~= "dead" and seen or nil
end

---Which messages are back in the input box. A later one may just have been pasted behind them.
---@param all bridge.Followed[]
---@param view bridge.FollowerView
local function find_in_box(all, view)
  local candidates, seen = {}, assert(view.seen)
  for _, followed in ipairs(all) do
    local message = followed.message
    if message.outcome ~= "paused" and seen.agent ~= "generic" and agent_of(followed, view) then
      followed.pasted = followed.pasted or input_box.describe(input.literal(seen, message))
      candidates[#candidates + 1] = followed.pasted
    end
  end
  local open = ledger.read(assert(view.screen)).open
  candidates[#candidates + 1] = open and { head = open.head, fingerprint = open.fingerprint }
  view.boxed = input_box.held_in(seen.composer, candidates, input.collapsed(seen))
  for _, pasted in ipairs(view.boxed) do
    view.in_box[pasted] = true
  end
end

---@param followed bridge.Followed
---@param view bridge.FollowerView
---@return bridge.FollowedFacts
local function facts_of(followed, view)
  local message, seen = followed.message, agent_of(followed, view)
  ---@type bridge.FollowedFacts
  local facts = {
    outcome = message.outcome,
    state = seen and seen.state,
    steady = view.steady,
    in_box = view.in_box[followed.pasted or false],
    presses = followed.presses,
    takes_back = seen and input.takes_back(seen),
  }
  if seen and message.outcome ~= "paused" and not followed.trace then
    local id = message.head ~= "" and message.id or nil
    followed.trace = require("internal.agent.trace").of(seen.source, id, message.time)
  end
  local trace = followed.trace
  if not trace then return facts end
  if seen and seen.state ~= "working" and seen.state ~= "asking" then
    facts.trace, facts.blocked = trace:find(assert(view.screen), seen)
  else
    pcall(trace.look_up, trace, seen) -- The pane may be gone.
  end
  facts.turn, facts.replied, facts.has_records = trace.turn, trace.replied, trace.has_records
  facts.blocked = facts.blocked or trace.turn and trace.turn.blocked and trace.turn.text or nil
  return facts
end

---Submits or removes what is in the box, unless that has changed. Returns whether it did.
---@param view bridge.FollowerView
---@param action bridge.Action
---@return boolean
local function act_on_box(view, action)
  local pane = assert(view.pane)
  return pane:lock(function()
    local screen = pane:screen()
    local seen = observer.observe(pane, screen)
    if seen.state ~= "draft" or seen.composer ~= view.seen.composer then return false end
    if action.withdraw then
      require("internal.messaging.withdraw")(pane, screen, view.boxed)
    else
      pane:input({ keys = input.keys(seen), after = screen, same_program = true })
    end
    return true
  end)
end

---@param followed bridge.Followed
---@param action bridge.Action
local function settle(followed, action)
  local message = followed.message
  if not bridge.fs.stat(followed.path) then return end -- It has been released or dropped.
  if action.step == "failed" and not message.when_idle then -- `ask` raises instead
    undelivered(message, action.reason)
  elseif action.step == "done" and message.outcome == "queued" then
    messages.log(message.to.pane, message, "delivered")
  end
  held.remove(followed.path)
end

---Takes the next step for each message. Returns whether it touched the input box.
---@param all bridge.Followed[]
---@param view bridge.FollowerView
---@return boolean
local function advance(all, view)
  if view.seen then find_in_box(all, view) end
  local actions, on_box = {}, nil ---@type bridge.Action[], bridge.Action?
  for i, followed in ipairs(all) do
    actions[i] = follow_plan(facts_of(followed, view))
    on_box = actions[i].withdraw and actions[i]
      or on_box
      or actions[i].step == "press" and actions[i]
      or nil
  end
  if on_box and not act_on_box(view, on_box) then return false end
  for i, followed in ipairs(all) do
    local action = on_box and on_box.withdraw and view.in_box[followed.pasted or false] and on_box
      or actions[i]
    if action.step == "press" then
      followed.presses = (followed.presses or 0) + 1
    elseif action.step ~= "wait" then
      settle(followed, action)
    end
  end
  return on_box ~= nil
end

---Returns when the folder is empty.
---@param folder string
return function(folder)
  local known, pane, picture, since, failures = {}, nil, nil, 0, 0

  ---@param to bridge.Held
  ---@return bridge.FollowerView
  local function look(to)
    local view = { steady = 0, in_box = {}, boxed = {} }
    local ok, err = pcall(function()
      pane = pane or held.pane_of(to)
      view.pane, view.screen = pane, pane:screen({ options = { ledger.OPTION } })
      view.seen = observer.observe(pane, view.screen)
    end)
    if not ok and not bridge.is(err, "dead", "no_server", "not_found") then error(err, 0) end
    local now = view.seen and view.seen.state .. (view.seen.composer or "")
    picture, since = now, now == picture and since or bridge.now()
    view.steady = bridge.now() - since
    return view
  end

  while true do
    local all, current, pause = {}, {}, PAUSED_SECONDS
    for _, path in ipairs(held.files(folder)) do
      local message = not known[path] and held.open(path)
      current[path] = known[path] or message and { path = path, message = message } or nil
      all[#all + 1] = current[path]
      if message then picture = nil end
      if current[path] and current[path].message.outcome ~= "paused" then pause = LOOK_SECONDS end
    end
    if not all[1] then return end
    known = current
    local ok, touched = pcall(function() return advance(all, look(all[1].message)) end)
    failures = bridge.is(touched, "unreachable") and failures + 1 or 0
    -- A server that is stopped or out of reach may come back.
    local passing =
      bridge.is(touched, "timeout", "unreachable", "busy", "changed", "dead", "refused")
    if not ok and (not passing or failures > UNREACHABLE_TRIES) then error(touched, 0) end
    if touched then picture = nil end
    if held.files(folder)[1] then bridge.sleep(pause) end
  end
end
