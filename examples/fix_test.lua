local function fix(...)
  local agent = bridge.launch("claude", { command = { "standin", ... }, cwd = "~" })
  bridge.spawn(function() bridge.approve(agent, { allow = "touch fixed" }) end)
  return test.run("run", test.folder .. "/fix.lua", "claude", "ls fixed"), agent
end

test("it goes on until the tests pass, whatever the agent claims", function()
  local result, agent = fix("--answer", "All fixed!", "--answer", "mock:run touch fixed")
  test.equal({ result.code, result.stdout }, { 0, "the tests pass; fixes: 2\n" })
  test.match(agent:read(), "No such file")
end)

test("it gives up after five tries", function()
  local result, agent = fix()
  test.match(result.stderr, "the tests still fail")
  test.equal({ result.code, (agent:ask("next")) }, { 1, "ACK 6" })
end)
