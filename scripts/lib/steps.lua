-- The journal of a run: what its steps returned, and which questions they asked.
local fs = bridge.fs

local steps = {}

---@type { file: string, args: string[], path?: string }?
local run
---The last record under each key.
local records = {}

---@param file string
---@return string
local function folder_of(file) return fs.state .. "/runs/" .. bridge.text.hash(file) end

---@param path string
---@return table[] records less any that a crash has torn
local function read(path)
  local all = {}
  for line in (fs.read(path) or ""):gmatch("[^\n]+") do
    local whole, record = pcall(bridge.json.decode, line)
    if whole and type(record) == "table" then
      if record.v ~= 1 then bridge.fail("version", path .. " was stored by a newer tmux-bridge") end
      all[#all + 1] = record
    end
  end
  return all
end

---@param record table
local function write(record)
  if not run then return end
  record.v = 1
  if not run.path then
    local path = ("%s/%.0f-%s.jsonl"):format(
      folder_of(run.file),
      bridge.now() * 1e6,
      bridge.text.id()
    )
    run.path = path
    fs.append(path, bridge.json.encode({ v = 1, file = run.file, args = run.args }))
    fs.lock(path)
  end
  fs.append(run.path, bridge.json.encode(record), { sync = true })
  records[record.key] = record
end

---Starts a run. With `resume`, it goes on from the latest unfinished one with these arguments.
---@param file string
---@param args string[]
---@param resume boolean
function steps.begin(file, args, resume)
  run = { file = file, args = args }
  if not resume then return end
  local folder, other = folder_of(file), nil
  local names = fs.list(folder)
  for i = #names, 1, -1 do
    local path = folder .. "/" .. names[i]
    local head = read(path)[1]
    if head and head.args and bridge.json.encode(head.args) == bridge.json.encode(args) then
      if not fs.lock(path) then
        bridge.fail("busy", "the latest run of " .. file .. " is still going")
      end
      for _, record in ipairs(read(path)) do
        records[record.key or ""] = record
      end
      run.path = path
      return
    end
    other = other or head and head.args
  end
  if other then
    bridge.fail(
      "not_found",
      "the unfinished run of " .. file .. " had other arguments: " .. bridge.json.encode(other),
      {
        hint = "give the same ones, or leave out --resume to start anew",
      }
    )
  end
  bridge.log("there is no unfinished run to resume; starting from the top")
end

---Ends a run. One that has finished needs its journal no more.
---@param finished boolean
---@return boolean resumable
function steps.finish(finished)
  if not (run and run.path) then return false end
  if not finished then return true end
  fs.remove(run.path)
  fs.remove(folder_of(run.file))
  return false
end

---A step that is running, or the top of the workflow.
---@class bridge.Step
---@field key string
---@field used table<string, { count: integer, task: integer, failed?: table }>

---@type bridge.Step
local top = { key = "", used = {} }

---Names are counted within their step, so a loop may use one again.
---@param parent bridge.Step
---@param name string
---@return string key
---@return boolean one_task only one task has used the name, so its order is the same in every run
local function next_key(parent, name)
  local use = parent.used[name] or { count = 0, task = bridge.task_id() }
  parent.used[name], use.count = use, use.count + 1
  return parent.key .. "/" .. bridge.json.encode(name) .. use.count, use.task == bridge.task_id()
end

---@param name string
---@param fn function
---@return any ...
function steps.step(name, fn)
  local packing = require("lib.packing")
  local parent = bridge.context("step") or top
  local key, one_task = next_key(parent, name)
  if not one_task then
    bridge.fail(
      "argument",
      "bridge.step: two tasks use the name '" .. name .. "', so their results could be swapped",
      {
        hint = "put what tells them apart in the name, such as the pane's label",
      }
    )
  end
  local use, earlier = parent.used[name], records[key] or {}
  if earlier.results then return packing.unpack(earlier.results) end
  if earlier.failure then bridge.fail(earlier.failure.kind, earlier.failure.message) end
  -- The workflow went on after that failure. Resumed, it must do so again, or each later step of
  -- this name would get another's result.
  if use.failed then write(use.failed) end
  -- A state folder that cannot be written should show before the work is paid for.
  if run and not run.path then write({ key = "" }) end
  local results = bridge.ensure(
    function() return table.pack(bridge.within("step", { key = key, used = {} }, fn)) end,
    function(err)
      local kind = type(err) == "table" and type(err.kind) == "string" and err.kind or "step"
      use.failed = err ~= nil and { key = key, failure = { kind = kind, message = tostring(err) } }
        or nil
    end
  )
  write({ key = key, results = packing.pack(results) })
  return unpack(results, 1, results.n)
end

---Notes a question before it is sent. If an earlier run asked it, `message` becomes that message.
---@param step bridge.Step
---@param pane bridge.Pane
---@param message bridge.Message
---@return { resumed: boolean, answer?: string, settle: fun(ok: boolean, result: any) }
function steps.question(step, pane, message)
  local who = (pane.server.address.ssh or "") .. ":" .. (pane.label or pane.id)
  local key = next_key(step, "ask " .. who .. " " .. bridge.text.hash(message.text))
  local earlier = records[key] or {}
  local resumed = earlier.id ~= nil and earlier.process == message.process
  if resumed or earlier.answer then
    message.head = message.head:gsub(message.id .. "$", earlier.id)
    message.id, message.time = earlier.id, earlier.time
  else
    write({ key = key, id = message.id, time = message.time, process = message.process })
  end
  local function settle(ok, result)
    if ok then write({ key = key, id = message.id, time = message.time, answer = result }) end
    -- A turn that failed is asked again. One that was only left behind is picked up.
    if not ok and bridge.is(result, "agent", "interrupted_turn", "lost") then
      write({ key = key })
    end
  end
  return { resumed = resumed, answer = earlier.answer, settle = settle }
end

return steps
