-- `bridge.step`: stores the results of steps and of the asks in them, and reuses them on resume.
local inputs, journal = require("internal.runs.inputs"), require("internal.runs.journal")
local results = require("internal.runs.results")

local steps = {}

---A step that is running, or the top of the workflow.
---@class bridge.Step
---@field key string
---@field name string
---@field used table<string, { count: integer, task: integer, failed?: table }> By step name.
---@field inputs table<string, string>
---@field values table<string, boolean>
---@field after? string A hash of the steps and asks that its task began earlier in the same parent.
---@field latest table<integer, string> For each task, the `after` of the next step inside this one.
---@field parent? bridge.Step

---@type bridge.Step
local top = { key = "", name = "", used = {}, inputs = {}, values = {}, latest = {} }

---Names are counted within their step, so a loop may use one again.
---@param parent bridge.Step
---@param name string
---@return string key
---@return string? after
local function next_key(parent, name)
  local task = bridge.task_id()
  local use = parent.used[name] or { count = 0, task = task }
  parent.used[name], use.count = use, use.count + 1
  local key, after = parent.key .. "/" .. bridge.json.encode(name) .. use.count, parent.latest[task]
  parent.latest[task] = bridge.text.hash((after or "") .. key):sub(-16)
  return key, after
end

---@param step bridge.Step
---@param more? table
---@return table
local function record_of(step, more)
  local record = more or {}
  record.key, record.after, record.inputs = step.key, step.after, bridge.json.object(step.inputs)
  record.within = step.parent and step.parent.key
  return record
end

---Ends the run if the step, or an agent that it relies on, has changed since it was stored.
---@param step bridge.Step
---@param stored table?
local function check_reuse(step, stored)
  local change = require("internal.runs.changes")(step, stored)
  if change then journal.refuse(change) end
  require("internal.runs.agents").check_all()
end

---The variables outside a step that changed while it ran, with their new hashes.
---@param step bridge.Step
---@param fn function
---@return table<string, string>?
local function assignments(step, fn)
  local now, changed = inputs.of(fn), {}
  for _, name in ipairs(inputs.changed(step.inputs, now)) do
    changed[name] = now[name]
  end
  return next(changed) and changed or nil
end

---@param step bridge.Step
---@param fn function
---@param use { failed?: table }
---@return any ...
local function perform(step, fn, use)
  -- The workflow caught the last failure of this name. A resumed run must get that failure again,
  -- or each later step of this name would get the wrong result.
  if use.failed then journal.write(use.failed) end
  -- This also detects an unwritable state folder before any costly work is done.
  journal.write(record_of(step), { sync = false })
  local outcome = {}
  local values = bridge.ensure(
    function() return table.pack(bridge.within("step", step, fn)) end,
    function(err)
      outcome.assigns = journal.is_enabled() and assignments(step, fn) or nil
      if err ~= nil then
        local kind = type(err) == "table" and type(err.kind) == "string" and err.kind or "step"
        outcome.failure = { kind = kind, message = tostring(err) }
      end
      use.failed = outcome.failure and record_of(step, outcome)
    end
  )
  outcome.results = results.encode(values)
  journal.write(record_of(step, outcome))
  return unpack(values, 1, values.n)
end

---@param name string
---@param fn function
---@return any ...
local function run_step(name, fn)
  local parent = bridge.context("step") or top
  local key, after = next_key(parent, name)
  local use = parent.used[name]
  if use.task ~= bridge.task_id() then
    local problem = "two tasks use the name '" .. name .. "', so their results could be swapped"
    bridge.fail("argument", "bridge.step: " .. problem, {
      hint = "put what tells them apart in the name, such as the pane's label",
    })
  end
  ---@type bridge.Step
  local step =
    { key = key, name = name, after = after, used = {}, inputs = {}, values = {}, latest = {} }
  step.parent = parent ~= top and parent or nil
  if journal.is_enabled() then
    step.inputs, step.values = inputs.of(fn)
  end
  local stored = journal.records[key] or {}
  if not (stored.results or stored.failure) then return perform(step, fn, use) end
  check_reuse(step, stored)
  if stored.failure then bridge.fail(stored.failure.kind, stored.failure.message) end
  return results.decode(stored.results)
end

---Whether this agent still has, or has answered, an ask that the earlier run was waiting on.
---@param stored table
---@param pane bridge.Pane
---@param now bridge.RunAgent
---@return boolean
local function can_resume_ask(stored, pane, now)
  if stored.process == now.process then
    return not (stored.conversation and now.conversation) or stored.conversation == now.conversation
  end
  if not require("internal.runs.agents").same(stored, now) then return false end
  -- The agent was restarted, which ended the turn if that still ran.
  local agent = require("internal.agent.observer").identify(pane)
  local turn = require("internal.agent.turns").follow(agent, stored.id, stored.time)()
  return turn ~= nil and turn.status == "done"
end

---Records an ask before it is sent. If the earlier run sent it, `message` gets that id and time.
---@param step bridge.Step
---@param pane bridge.Pane
---@param message bridge.Message
---@return { resumed: boolean, answer?: string, settle: fun(ok: boolean, result: any) }?
function steps.question(step, pane, message)
  if not journal.is_enabled() then return nil end
  local agents = require("internal.runs.agents")
  local who = (pane.server.address.ssh or "") .. ":" .. (pane.label or pane.id)
  local key, after = next_key(step, "ask " .. who .. " " .. bridge.text.hash(message.text))
  local stored = journal.records[key] or {}
  -- After different asks, the same text is a different question.
  if stored.v ~= 1 and stored.after ~= after then stored = {} end
  agents.check(pane)
  local now = agents.identify(pane)
  local resumed = stored.id ~= nil and not stored.answer and can_resume_ask(stored, pane, now)
  local function write(record)
    record.key, record.within, record.after = key, step.key, after
    record.id, record.time = message.id, message.time
    journal.write(record)
  end
  if resumed or stored.answer then
    check_reuse(step, stored.outer)
    message.head = message.head:gsub(message.id .. "$", stored.id)
    message.id, message.time = stored.id, stored.time
  else
    write({ process = now.process, conversation = now.conversation })
  end
  local function settle(ok, result)
    if ok then
      pcall(agents.remember, pane) -- It may have closed since it answered.
      write({ answer = result })
    elseif bridge.is(result, "agent", "interrupted_turn", "lost") then
      -- Forget a failed turn, so that it is asked again. After a timeout, the record stays.
      journal.write({ key = key })
    end
  end
  return { resumed = resumed, answer = stored.answer, settle = settle }
end

steps.method = bridge.define("bridge.step(name: string, fn: function)", run_step)

return steps
