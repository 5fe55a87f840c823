-- Two agents ask to run a command, and approval rules answer both dialogs.
local agents = bridge.panes("claude,gemini")
bridge.broadcast(agents, "Get ready for the next task.")
bridge.map(agents, function(agent) agent:wait_state("asking") end)
bridge.sleep(2 * (tonumber(os.getenv("DEMO_PACE")) or 0))

local decisions = bridge.channel()
bridge.spawn(function()
  bridge.approve(agents, {
    allow = "git diff *",
    deny = "rm *",
    on_decision = function(decision) decisions:send(decision) end,
  })
end)

local rows = {}
for i in ipairs(agents) do
  local decision = decisions:receive()
  rows[i] = { decision.label, decision.outcome, decision.text }
end
table.sort(rows, function(a, b) return a[1] < b[1] end)
print(bridge.text.table(rows))
