-- Shares out jobs, one a line, among the agents labelled worker-*. If one dies, another gets its job.
--   tmux-bridge run queue.lua jobs.txt
local GONE = { dead = true, shell = true, refused = true }

local jobs = {}
for line in bridge.read_text(assert(arg[1], "give a file of jobs")):gmatch("%S[^\r\n]*") do
  table.insert(jobs, line)
end

local idle, alive = bridge.channel(), 0
for _, worker in ipairs(bridge.panes("worker-*")) do
  idle:send(worker)
  alive = alive + 1
end
assert(alive > 0, "no pane is labelled worker-*")

---@param job string
---@return string
local function work(job)
  for worker in idle.receive, idle do
    local ok, result = pcall(worker.ask, worker, job)
    if ok then
      idle:send(worker)
      return result
    end
    if not GONE[result.kind] then error(result) end
    bridge.log(worker, "is gone, so its job goes to another:", job)
    alive = alive - 1
    if alive == 0 then idle:close() end
  end
  error("every worker is gone")
end

-- After a failure, `run --resume` does only the jobs that are left.
local results = bridge.map(jobs, function(job, number)
  return bridge.step(number .. " " .. job, function() return work(job) end)
end)

for number, job in ipairs(jobs) do
  print("## " .. job .. "\n" .. results[number])
end
