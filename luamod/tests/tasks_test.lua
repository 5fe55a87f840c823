test("tasks start in order, once the spawner blocks", function()
  local order, tasks = {}, {}
  for i = 1, 5 do
    tasks[i] = bridge.spawn(function(n) order[#order + 1] = n end, i)
  end
  test.equal(order, {})
  bridge.all(tasks)
  test.equal(order, { 1, 2, 3, 4, 5 })
  test.equal(tasks[1].done, true)
end)

test("wait returns every result, or raises the task's error", function()
  test.equal({ bridge.spawn(function() return 1, "two" end):wait() }, { 1, "two" })
  local task = bridge.spawn(function() error({ kind = "mine" }) end)
  test.fails("mine", task.wait, task)
end)

test("a task can block inside pcall, an iterator, a metamethod, sort and gsub", function()
  local function slow(value)
    bridge.sleep(0.001)
    return value
  end
  local function work()
    local list = { 3, 1, 2 }
    table.sort(list, function(a, b) return slow(a < b) end)
    local lazy = setmetatable({}, { __index = function(_, key) return slow(key) end })
    for value in slow, "x" do
      return table.concat(list)
        .. lazy.k
        .. value
        .. ("ab"):gsub(".", slow)
        .. select(2, pcall(slow, "!"))
    end
  end
  test.equal(bridge.all({ work, work }), { "123kxab!", "123kxab!" })
end)

test("all keeps names, and a failure stops the others first", function()
  test.equal(
    bridge.all({ a = function() return 1 end, b = function() return 2 end }),
    { a = 1, b = 2 }
  )
  local cleaned = false
  test.fails("boom", bridge.all, {
    function()
      bridge.ensure(function() bridge.sleep(1000) end, function()
        bridge.sleep(0.01)
        cleaned = true
      end)
    end,
    function() error("boom") end,
  })
  test.equal(cleaned, true)
end)

test("race returns the first result and its key", function()
  local value, key =
    bridge.race({ slow = function() bridge.sleep(1000) end, quick = function() return 7 end })
  test.equal({ value, key }, { 7, "quick" })
end)

test("map keeps order and its limit", function()
  local active, most = 0, 0
  local doubled = bridge.map({ 5, 4, 3, 2, 1 }, function(n, i)
    active = active + 1
    most = math.max(most, active)
    bridge.sleep(n / 1000)
    active = active - 1
    return n * 2 + i
  end, { limit = 2 })
  test.equal({ doubled, most }, { { 11, 10, 9, 8, 7 }, 2 })
  test.equal(bridge.map({}, print), {})
end)

test("timeout stops a sleep and a busy loop, whatever pcall they are in", function()
  test.fails("timeout", bridge.timeout, 0.01, function() bridge.sleep(1000) end)
  test.fails("timeout", bridge.timeout, 0.01, function()
    while true do
      pcall(bridge.timeout, 1000, function()
        while true do
        end
      end)
    end
  end)
  test.equal({ bridge.timeout(1000, function() return 1, 2 end) }, { 1, 2 })
end)

test("a cancelled task does not fail the workflow", function()
  local task = bridge.spawn(function() bridge.sleep(1000) end)
  bridge.sleep(0)
  task:cancel()
  test.fails("cancelled", task.wait, task)
end)

test("a channel passes each value once, and ends when closed", function()
  local jobs, got = bridge.channel({ capacity = 2 }), {}
  local function worker()
    for job in jobs.receive, jobs do
      got[#got + 1] = job
    end
  end
  local workers = { bridge.spawn(worker), bridge.spawn(worker) }
  for i = 1, 6 do
    jobs:send(i)
  end
  jobs:close()
  bridge.all(workers)
  test.equal(got, { 1, 2, 3, 4, 5, 6 })
  test.fails("closed", jobs.send, jobs, 7)
end)

test("a receiver that times out loses no value", function()
  local values = bridge.channel()
  test.fails("timeout", bridge.timeout, 0.01, function() values:receive() end)
  local first, second = bridge.spawn(values.receive, values), bridge.spawn(values.receive, values)
  bridge.sleep(0)
  values:send("kept")
  first:cancel()
  test.equal(second:wait(), "kept")
end)

test("a slow command does not stall other tasks", function()
  for _, slow in ipairs({ os.execute, function(c) return io.popen(c):read("*a") end }) do
    test.equal(
      bridge.race({ function() slow("sleep 1000") end, function() return "free" end }),
      "free"
    )
  end
  test.fails(
    "timed out after 10ms waiting for `sleep`",
    bridge.system,
    { "sleep", "1000" },
    { timeout = 0.01 }
  )
end)

test(
  "all catches the failure of a task that has not started yet",
  function() test.fails("boom", bridge.all, { bridge.spawn(error, "boom") }) end
)

test("tasks that share lines get each line once", function()
  local pane = bridge.window({ command = "stty -echo; echo ready; cat" }).pane
  pane:wait("ready")
  local next_line = pane:lines()
  pane:type("a\nb\n")
  test.equal(bridge.all({ next_line, next_line }), { "a", "b" })
end)
