local function standin(label, ...)
  local command = { "standin" }
  for _, answer in ipairs({ ... }) do
    table.insert(command, "--answer=" .. answer)
  end
  return bridge.launch(label, { command = command, cwd = "~", window = true })
end

local function review(...) return test.run("run", ...) end
local FILE = test.folder .. "/review.lua"

test("the author gets each review, and may run what is allowed", function()
  local author = standin("claude", "mock:run git diff --stat")
  standin("codex", "Name it better.", "LGTM")
  local result = review(FILE, "a flag")
  test.equal({ result.code, result.stdout }, { 0, "review 1: Name it better.\nreview 2: LGTM\n" })
  test.match(result.stderr, "yes.*git diff --stat")
  test.match(author:read(), [[Address this review:\s+Name it better]])
end)

test("it gives up after five rounds", function()
  standin("claude")
  standin("codex")
  local result = review(FILE, "a flag")
  test.match(result.stderr, "no agreement after 5 rounds")
  test.match(result.stdout, "review 5: ACK 5")
end)

test("a resumed run repeats no turn", function()
  local author = standin("claude")
  standin("codex", "mock:error 500", "LGTM")
  test.equal(review(FILE, "a flag").code, 1)
  test.equal(review("--resume", FILE, "a flag").stdout, "review 1: LGTM\n")
  test.equal(author:ask("next"), "ACK 2")
end)
