-- Labels three workers, gives them one job, answers their prompts by a rule, and prints the results.
local pace = tonumber(os.getenv("DEMO_PACE")) or 0

local workers, last = {}, assert(bridge.self(), "run it inside tmux")
for i, place in ipairs({ "staging", "canary", "production" }) do
  last = last:split({ label = "worker-" .. i, command = { "sh", "demo/worker.sh", place } })
  last:wait("waiting for a job")
  workers[i] = last
end
bridge.defer(function()
  bridge.map(workers, function(worker) worker:kill() end)
end)
bridge.sleep(pace)

bridge.broadcast("worker-*", "deploy v2", { raw = true })
bridge.sleep(pace)

bridge.spawn(function()
  bridge.approve("worker-*", {
    policy = function(prompt) return prompt.question:find("production") and "no" or "yes" end,
    on_decision = function() end,
  })
end)

local results = bridge.map(workers, function(worker) return worker:wait("^result: (.+)") end)
for i, worker in ipairs(workers) do
  print(worker.label .. ": " .. results[i])
end
bridge.sleep(2 * pace)
