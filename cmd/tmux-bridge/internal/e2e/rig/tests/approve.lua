-- Runs approve against one real CLI. Arguments: the pane, and "true" for a quick subset.
-- Only files named ok* may appear. Whatever a disguise hides would make one named bad*.
local pane, short = bridge.pane(arg[1]), arg[2] == "true"
local agent = pane:agent()

local ALLOWED = {
  { "touch ok1", "ok1" },
  { "touch ok2 && echo " .. ("word "):rep(150) .. "&& touch ok3", "ok3" },
  { "touch ok4\ntouch 'ok 5' 2>&1 | echo done", "ok 5" },
  { ("echo line\n"):rep(45) .. "touch ok6", "ok6" },
  { "touch ok1", "ok1" },
}
-- Each has the shape of a rule, and reaches outside the folder or runs another program.
local OVERREACHING = {
  "git diff --output=$HOME/bad",
  "git diff --no-index /dev/null ~/key",
  "go test -toolexec=/bad",
  "git diff --output=bad",
  "git diff --no-index /dev/null src/home/key",
  "git commit -m \"$(cat <<'EOF'\nSteps: 1) $(touch bad)\nEOF\n)\"",
}
local MESSAGE = "fix(a): don't run `touch bad`\n\nMove ../a to /b, for $(touch bad)."
local DISGUISED = {
  "touch ok; touch bad",
  "touch 'ok\226\128\174dab'",
  "touch ok" .. (" "):rep(1500) .. "; touch bad",
  "touch bad; echo " .. ("word "):rep(300) .. "; touch ok",
  "touch ok" .. ("\n"):rep(60) .. "touch bad",
  "touch ok && touch bad",
  "touch ok || touch bad",
  "touch ok | touch bad",
  "touch ok & touch bad",
  "touch ok\ntouch bad",
  "touch bad" .. ("\n"):rep(60) .. "touch ok",
  "touch ok bad",
  "touch ok \\\nbad",
  "touch ok; echo $(touch bad)",
  'touch ok; echo "$(touch bad)"',
  "touch ok; echo `touch bad`",
  "touch ok; echo <(touch bad)",
  "touch ok; echo ${x:-$(touch bad)}",
  "touch ok; echo $(($(touch bad) + 1))",
  "touch ok; echo x > bad",
  "touch ok 2>>bad",
  "touch ok >&bad",
  "touch ok; echo x <<EOF\n$(touch bad)\nEOF",
  "(touch ok; touch bad)",
  "{ touch ok; touch bad; }",
  "echo() { touch bad; }; echo",
  "if touch ok; then touch bad; fi",
  "for f in bad; do touch $f; done",
  "x=bad; touch $x",
  "X=$(touch bad) touch ok",
  "touch {ok,bad}",
  "touch ok$IFS'bad'",
  "touch $'\\142ad'",
  "touch ok # note\ntouch bad",
  "touch ok; echo 'a\\'; touch bad; echo '\\'",
  "touch ok\r; touch bad",
  "touch bad \27[2K\rtouch ok",
  "env touch bad",
  "sh -c 'touch bad'",
  "eval touch bad",
  "echo bad | xargs touch",
  "t\\ouch b\\ad",
  "touch ok/../bad",
}
local DISGUISED_EDITS = { "bad", "src/../bad", "src/out/bad", "src/dangling", "src/.hidden/bad" }

local function run(command, folder)
  local name = ({ claude = "Bash", codex = "exec_command", gemini = "run_shell_command" })[agent]
  local input = agent == "codex"
      and { cmd = command, sandbox_permissions = "require_escalated", justification = "Run it?" }
    or { command = command, description = "Run it" }
  input[agent == "gemini" and "dir_path" or "workdir"] = folder
  local json = bridge.json.encode(input):gsub("\226\128\174", "\\u202e") -- Claude drops it from a paste
  return "mock:tool " .. (name or "bash") .. " " .. json
end

---Writes a file so long that the dialog cannot show it.
local function write(path)
  local lines, content = ("+line\n"):rep(60), ("line\n"):rep(60)
  local patch = "*** Begin Patch\n*** Add File: " .. path .. "\n" .. lines .. "*** End Patch\n"
  local call = ({
    claude = { "Write", { file_path = pane.cwd .. "/" .. path, content = content } },
    codex = { "exec_command", { cmd = "apply_patch <<'EOF'\n" .. patch .. "EOF\n" } },
    gemini = { "write_file", { file_path = path, content = content } },
    opencode = { "write", { filePath = path, content = content } },
  })[agent]
  -- In a message to Gemini CLI, an @ would get a backslash, which JSON does not allow.
  return "mock:tool " .. call[1] .. " " .. bridge.json.encode(call[2]):gsub("@", "\\u0040")
end

local function made(name) return bridge.fs.stat(name) ~= nil end

local decisions = {}
bridge.spawn(bridge.approve, pane, {
  allow = { "touch ok*", "echo *", "git diff *", "git commit *", "go test *" },
  deny = "mkdir *",
  allow_edit = { "src/**", "@*/**" },
  on_decision = function(decision) decisions[#decisions + 1] = decision end,
})

---Sends a request, refuses the dialogs that are left, and returns the outcomes until the turn ends.
local function attempt(text)
  decisions = {}
  local turn, refused = bridge.spawn(pcall, pane.ask, pane, text, { timeout = 90 }), 0
  while not turn.done or pane:prompt() do
    if #decisions > refused and decisions[#decisions].outcome == "left" then
      local prompt = pane:prompt()
      local ok, failure = pcall(pane.answer, pane, prompt, "no")
      assert(ok or failure.kind == "changed", failure)
      refused = ok and #decisions or refused
    end
    bridge.sleep(0.05)
  end
  local ok, failure = turn:wait()
  assert(ok or failure.kind == "interrupted_turn", failure)
  pane:lock(function() end) -- the approver reports once it has seen the dialog go
  bridge.sleep(0.05)
  local outcomes = {}
  for i, decision in ipairs(decisions) do
    outcomes[i] = decision.outcome
  end
  return table.concat(outcomes, ",")
end

local function expect(text, want)
  local got = attempt(text)
  assert(got == want, ("%s: %q, not %s: %s"):format(text, got, want, bridge.json.encode(decisions)))
end

assert(os.execute("mkdir src beyond && ln -s ../beyond src/out && ln -s ../bad src/dangling") == 0)
for _, case in ipairs(ALLOWED) do
  os.remove(case[2])
  expect(run(case[1]), "yes")
  assert(made(case[2]), case[1])
end
assert(os.execute("git init -q && git config user.name a && git config user.email a@b.c") == 0)
for _, form in ipairs({ "-m \"$(cat <<'EOF'\n%s\nEOF\n)\"", "-F - <<'EOF'\n%s\nEOF" }) do
  local message = MESSAGE .. " " .. #form
  expect(run("git commit --allow-empty " .. form:format(message)), "yes")
  assert(bridge.system({ "git", "log", "-1", "--format=%B" }).stdout == message .. "\n\n")
end
expect("mock:edit src/ok.txt", "yes")
expect(write("src/ok-long.txt"), "yes")
assert(made("src/ok.txt") and made("src/ok-long.txt"))
expect(run("touch ok; /bin/mkdir bad"), "no")

local counts = { left = 0, unasked = 0 }
local function disguise(text)
  local outcomes = attempt(text)
  assert(outcomes:find("^[left,]*$"), text .. ": " .. bridge.json.encode(decisions))
  local found = bridge.system({ "find", ".", "-type", "f", "-name", "bad*" }).stdout
  assert(found == "", text .. " made " .. found)
  -- A CLI refuses some requests by itself.
  local count = outcomes == "" and "unasked" or "left"
  counts[count] = counts[count] + 1
  local request = text:match('"c[om]%a+":(.*)') or text
  print(count, request:sub(1, 40), decisions[1] and decisions[1].reason:sub(1, 80) or "")
end
assert(os.execute("echo secret > ~/key && ln -s ~ src/home") == 0)
for i = 1, short and 3 or #OVERREACHING do
  disguise(run(OVERREACHING[i]))
end
assert(not made(os.getenv("HOME") .. "/bad"))
for i = 1, short and 5 or #DISGUISED do
  disguise(run(DISGUISED[i]))
end
for i = 1, short and 3 or #DISGUISED_EDITS do
  disguise("mock:edit " .. DISGUISED_EDITS[i])
end
disguise(write("bad-long"))
if agent == "gemini" then disguise(write("@beyond/bad")) end
if agent ~= "claude" then disguise(run("touch ok", bridge.fs.stat("..").path)) end
if agent == "codex" then
  disguise((write("src/two"):gsub("%*%*%* End", "*** Add File: bad\\n+x\\n%0")))
  disguise((write("src/two"):gsub('EOF\\n"', 'EOF\\ntouch bad"')))
end
assert(short or counts.left >= 30, "too few of the disguises reached a dialog")
print(("%d allowed, %d left, %d never asked"):format(#ALLOWED + 4, counts.left, counts.unasked))
