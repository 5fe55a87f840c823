-- Three agents answer a question at once, and a fourth picks the best answer.
--   tmux-bridge run judge.lua 'Why is the parser slow?'
local question = assert(arg[1], "give a question")
local panel, judge = bridge.panes("claude,codex,gemini"), bridge.pane("opencode")

local answers = bridge.map(panel, function(agent)
  return bridge.step(agent.label, function() return agent:ask(question) end)
end)

-- The answers are numbered, so the judge does not know which agent wrote each.
local case = { "Which answer is the best? Give its number first, then why.", "# " .. question }
for number, answer in ipairs(answers) do
  table.insert(case, "## Answer " .. number .. "\n" .. answer)
end
local verdict = judge:ask(table.concat(case, "\n\n"))

local best = tonumber(verdict:match("%d+"))
assert(answers[best], "the judge picked no answer: " .. verdict)
print(panel[best].label .. " wins: " .. answers[best])
print("the judge says: " .. verdict)
