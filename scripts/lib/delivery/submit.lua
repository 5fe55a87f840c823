-- Takes a pasted message from the composer to the agent, by the steps that the plan gives.
local composer, ledger = require("lib.delivery.composer"), require("lib.delivery.ledger")
local input, plan = require("internal.agent.input"), require("lib.delivery.plan")

---@param seen bridge.Observation
---@param open bridge.OpenDelivery
---@return "empty"|"ours"|"mixed"|"other"|nil
local function box_content(seen, open)
  local text = seen.composer
  if not text or text == "" then return text and "empty" end
  if composer.holds(text, open.trace, input.collapsed(seen), open.head) then return "ours" end
  return composer.mixes(text, open.trace) and "mixed" or "other"
end

---Returns an outcome, "again" if the message may be pasted again, "lost" if nobody can tell, or
---else nil and what is in the way.
---@param pane bridge.Pane
---@param book bridge.Ledger
---@param look fun(screen: bridge.Screen): bridge.Observation
---@param just_pasted boolean
---@return string? outcome
---@return string? obstacle
return function(pane, book, look, just_pasted)
  local open, find = assert(book.open), nil
  ---@type bridge.Progress
  local progress = {
    phase = open.pressed and "pressed" or "pasted",
    outcome = open.pressed,
    pasted_at = open.time,
    bytes = open.bytes,
    was_working = open.working,
    never_showed = just_pasted,
    began = bridge.now(),
  }

  ---@param screen bridge.Screen
  ---@return bridge.Action?
  local function step(screen)
    local seen, raw = look(screen), open.head == ""
    ---@type bridge.Facts
    local facts = {
      state = seen.state,
      dialog = seen.prompt ~= nil,
      shows_work = seen.drawn == "working",
      box = box_content(seen, open),
      keys = input.keys(seen, raw),
      key_delay = input.key_delay(seen, open.bytes),
      unread = pane:unread() > 0,
    }
    if facts.box == "ours" then
      facts.running = open.pressed and pane:is_running()
    else
      find = find or require("internal.agent.turns").tracer(seen.source, open.id, open.time)
      facts.trace = raw and "untraceable" or find(screen, seen)
    end
    local action
    action, progress = plan.next(progress, facts, bridge.now())
    if action.step == "press" then
      open.pressed = progress.outcome
      local set = ledger.option(book)
      pane:input({ keys = facts.keys, after = screen, same_program = true, set = set })
    elseif action.step ~= "wait" then
      return action
    end
  end

  local action = pane:watch(step, { what = "the message to be taken", every = 0.01 })
  if action.step == "hold" then return nil, action.reason end
  return action.outcome or action.step
end
