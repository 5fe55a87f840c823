-- Fake agents with the labels that review.lua uses. Each gives its scripted answers in order.
---@param ... string
---@return string[]
local function standin(...)
  local command = { "standin", "--think", (tonumber(os.getenv("DEMO_PACE")) or 0) / 2 .. "s" }
  for _, answer in ipairs({ ... }) do
    table.insert(command, "--answer=" .. answer)
  end
  return command
end

return {
  name = "stand-ins",
  {
    "claude",
    command = standin("I write.", "mock:run git diff --stat", "Flag added.", "Test added."),
  },
  { "codex", command = standin("I review.", "The flag has no test.", "LGTM") },
  { "gemini", command = standin("I tidy up.", "mock:run rm -r build") },
}
