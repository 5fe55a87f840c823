local function judge(verdict)
  local team = bridge.up({
    name = "panel",
    { "claude", command = "standin --answer red" },
    { "codex", command = "standin --answer green" },
    { "gemini", command = "standin --answer blue" },
    { "opencode", command = { "standin", "--answer", verdict }, window = true },
  })
  return test.run("run", test.folder .. "/judge.lua", "Which colour?"), team.opencode:read()
end

test("the judge sees every answer, and picks one", function()
  local result, seen = judge("2, as it is calm")
  test.equal(result.stdout, "codex wins: green\nthe judge says: 2, as it is calm\n")
  test.match(seen, [[Answer 1\s+red\s+## Answer 2\s+green\s+## Answer 3\s+blue]])
end)

test(
  "a verdict with no number is an error",
  function() test.match(judge("None.").stderr, "picked no answer: None") end
)
