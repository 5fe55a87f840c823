-- Takes a pasted message from the input box to the agent, by the steps that the plan gives.
local input_box, ledger =
  require("internal.messaging.input_box"), require("internal.messaging.ledger")
local input, plan = require("internal.agent.input"), require("internal.messaging.plan")

---How long input may be on its way to an agent behind ssh or docker.
local RELAY_SECONDS = 15

---Returns the action that ends the attempt.
---@param pane bridge.Pane
---@param deliveries bridge.Ledger
---@param pasted bridge.Pasted
---@param look fun(screen: bridge.Screen): bridge.Observation
---@return bridge.Action
return function(pane, deliveries, pasted, look)
  local open, trace = assert(deliveries.open), nil
  ---@type bridge.Progress
  local progress = {
    phase = open.pressed and "pressed" or "pasted",
    outcome = open.pressed,
    pressed_at = open.pressed_at,
    presses = open.presses,
    pasted_at = open.time,
    bytes = open.bytes,
    was_working = open.working,
    reported = open.reported,
    never_showed = pasted.fresh,
    began = bridge.now(),
  }

  ---@param screen bridge.Screen
  ---@param seen bridge.Observation
  ---@return bridge.Facts
  local function facts_of(screen, seen)
    local in_transit = bridge.now() < (open.pressed_at or open.time) + RELAY_SECONDS
    ---@type bridge.Facts
    local facts = {
      state = seen.state,
      dialog = seen.prompt ~= nil,
      shows_work = seen.drawn == "working",
      box = input_box.content(seen.composer, pasted, input.collapsed(seen)),
      keys = input.keys(seen, open.head == ""),
      key_delay = input.key_delay(seen, open.bytes),
      unread = seen.source.is_relay and in_transit or pane:unread() > 0,
    }
    facts.running = (facts.box == "ours" and open.pressed or facts.box == "part")
      and pane:is_running()
    if facts.box ~= "ours" or open.pressed then
      local id = open.head ~= "" and open.id or nil
      trace = trace or require("internal.agent.trace").of(seen.source, id, open.time)
      facts.trace, facts.blocked = trace:find(screen, seen)
      facts.turn_ended = trace.turn and trace.turn.status ~= "working"
      facts.has_records, facts.takes_back = trace.has_records, input.takes_back(seen)
    end
    return facts
  end

  ---@param screen bridge.Screen
  ---@return bridge.Action?
  local function step(screen)
    local seen, action = look(screen), nil
    local facts = facts_of(screen, seen)
    action, progress = plan.next(progress, facts, bridge.now())
    if action.step == "press" then
      open.pressed, open.pressed_at, open.presses =
        progress.outcome, progress.pressed_at, progress.presses
      local set = ledger.option(deliveries)
      pane:input({ keys = facts.keys, after = screen, same_program = true, set = set })
    elseif action.step ~= "wait" then
      if action.withdraw then require("internal.messaging.withdraw")(pane, screen, { pasted }) end
      return action
    end
  end

  return pane:watch(step, { what = "the message to be taken", every = 0.01 })
end
