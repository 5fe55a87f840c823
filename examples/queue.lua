-- Reads one job per line from a file, and shares the jobs among the agents labelled worker-*.
-- If an agent dies, another one gets its job.
--   tmux-bridge run queue.lua jobs.txt
local jobs = {}
for line in bridge.read_text(assert(arg[1], "give a file of jobs")):gmatch("%S[^\r\n]*") do
  table.insert(jobs, line)
end

local idle, gone = bridge.channel(), {}
for _, worker in ipairs(bridge.panes("worker-*")) do
  idle:send(worker.label)
end

---@return boolean
local function any_worker_left()
  for _, worker in ipairs(bridge.panes("worker-*")) do
    if not gone[worker.label] then return true end
  end
  return false
end
assert(any_worker_left(), "no pane is labelled worker-*")

---@param job string
---@return string
local function work(job)
  while true do
    -- Choosing the worker is a step, so a resumed run goes back to the worker that has this job.
    local taken
    local worker = bridge.step("worker", function()
      taken = assert(idle:receive(), "every worker is gone")
      return taken
    end)
    local ok, result = pcall(function() return bridge.pane(worker):ask(job) end)
    if ok then
      if taken then idle:send(taken) end
      return result
    end
    if not bridge.is(result, "dead", "shell", "refused", "not_found") then error(result) end
    bridge.log(worker, "is gone, so its job goes to another:", job)
    gone[worker] = true
    if not any_worker_left() then idle:close() end
  end
end

-- After a failure, `run --resume` does only the unfinished jobs.
local results = bridge.map(jobs, function(job, number)
  return bridge.step(number .. " " .. job, function() return work(job) end)
end)

for number, job in ipairs(jobs) do
  print("## " .. job .. "\n" .. results[number])
end
