-- Asks an agent to fix the code until the tests pass. The script runs the tests itself.
--   tmux-bridge run fix.lua claude 'go test ./...'
local TRIES = 5
local agent = bridge.pane(assert(arg[1], "name an agent"))
local command = assert(arg[2], "give the command that runs the tests")

---@return boolean passed
---@return string output
local function run_tests()
  local result = bridge.system({ "sh", "-c", "exec 2>&1; " .. command }, { cwd = agent.cwd })
  return result.code == 0, bridge.text.printable(result.stdout:sub(-8000))
end

for fixes = 0, TRIES do
  local passed, output = bridge.step("test", run_tests)
  if passed then return print("the tests pass; fixes: " .. fixes) end
  assert(fixes < TRIES, "the tests still fail:\n" .. output)
  local request = "`" .. command .. "` fails. Fix the code, and leave the tests as they are.\n"
  bridge.log(bridge.step("fix", function() return (agent:ask(request .. output)) end))
end
