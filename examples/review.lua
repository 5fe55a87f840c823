-- One agent writes and another reviews, until they agree.
--   tmux-bridge run review.lua 'a --verbose flag'
local author, reviewer = bridge.pane("claude"), bridge.pane("codex")
bridge.spawn(bridge.approve, "claude,codex", { allow = { "git diff *", "go test *" } })

-- Each turn is a step, so `run --resume` does not repeat it.
---@param agent bridge.Pane
---@param text string
---@return string
local function ask(agent, text)
  return (bridge.step("turn", function() return agent:ask(text) end))
end

ask(author, "Implement this: " .. assert(arg[1], "say what to implement"))
for round = 1, 5 do
  local review = ask(reviewer, "Review `git diff`. Answer LGTM alone if it is ready.")
  print("review " .. round .. ": " .. review)
  if review:match("^LGTM") then return end
  ask(author, "Address this review:\n" .. review)
end
error("no agreement after 5 rounds")
