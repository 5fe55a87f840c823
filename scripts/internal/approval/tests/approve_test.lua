local HOME = os.getenv("HOME")

local function eventually(what, condition)
  local deadline = bridge.now() + 60
  while not condition() do
    assert(bridge.now() < deadline, "timed out waiting for " .. what)
    bridge.sleep(0.02)
  end
end

local function exists(name) return bridge.fs.stat(HOME .. "/" .. name) ~= nil end

local function agent(label, ...)
  local pane = bridge.window({ label = label, cwd = HOME, command = { "standin", ... } }).pane
  pane:wait_state({ "idle", "starting" }, { timeout = 60 })
  return pane
end

local function say(pane, text)
  pane:wait_state("idle", { timeout = 60 })
  pane:lock(function() pane:input({ pastes = { text }, keys = { "Enter" } }) end)
end

---Starts an approver, and returns its decisions so far and a function that waits for the next.
local function approve(selector, policy)
  local all, taken = {}, 0
  policy.on_decision = function(decision) all[#all + 1] = decision end
  local task = bridge.spawn(bridge.approve, selector, policy)
  return all,
    function()
      taken = taken + 1
      eventually("decision " .. taken, function() return all[taken] end)
      return all[taken]
    end,
    task
end

---Changes what the records say about unfinished calls.
local function replace_calls(replace)
  local conversation = require("internal.agent.records.conversation")
  local of = conversation.of
  function conversation.of(source)
    local found = of(source)
    if found then
      function found.calls()
        return replace(require("internal.agent.records.calls")(found), source.pane)
      end
    end
    return found
  end
end

local function dialog(pane, text)
  say(pane, text)
  pane:wait_state("asking", { timeout = 60 })
  return pane:prompt()
end

local function script(label, source)
  return bridge.window({ label = label, cwd = HOME, command = { "bash", "-c", source } }).pane
end

local function content(name) return bridge.fs.read(HOME .. "/" .. name) or "" end

local function signal(name, pid) test.equal(bridge.system({ "kill", "-" .. name, pid }).code, 0) end

test("an approver says yes, says no, or leaves the dialog, and logs each decision", function()
  local pane = agent("a")
  local all, decision = approve("a", { allow = "touch *", deny = "rm *", allow_edit = "src/**" })
  say(pane, "mock:run touch one")
  test.equal(
    { decision().outcome, all[1].rule, all[1].text },
    { "yes", "allow touch *", "touch one" }
  )
  eventually("the command", function() return exists("one") end)
  say(pane, "mock:run /bin/rm one")
  test.equal({ decision().outcome, all[2].rule }, { "no", "deny rm *" })
  say(pane, "mock:edit src/new/file")
  test.equal({ decision().outcome, exists("src/new/file") }, { "yes", true })
  say(pane, "mock:run touch two" .. (" "):rep(600) .. "; mkdir three")
  test.equal({ decision().outcome, all[4].reason }, { "left", "no rule allows 'mkdir three'" })
  test.equal({ pane:state() == "asking", exists("one"), exists("two") }, { true, true, false })
  test.match(
    test.run("log").stdout,
    [[(?s)yes +\[allow touch \*\].* no +\[deny rm.* left +\(no rule]]
  )
end)

test("an edit rule follows links, and leaves a dialog whose path is in doubt", function()
  os.execute("cd && mkdir src out && ln -s ../out src/link && ln -s ../gone src/broken")
  os.execute("cd && touch out/file && ln -s ../out/file src/file && ln -s src inward")
  os.execute("cd && touch out/shared && ln out/shared src/hard")
  local paths = {
    "src/link/x",
    "src/link/new/x",
    "src/broken",
    "src/broken/x",
    "src/file",
    "src/hard",
    "src/../x",
    "src/%2e%2e/x",
    "~/home",
  }
  -- An approver waits 1.5 seconds before it leaves a dialog in doubt, so each path has its own pane.
  local panes = bridge.map(paths, function(path, i)
    local pane = agent("a" .. i)
    dialog(pane, "mock:edit " .. path)
    return pane
  end)
  local _, decision = approve("a*", { allow_edit = { "src/**", "*/home" } })
  local reasons = {}
  for _ in ipairs(paths) do
    local made = decision()
    local path = paths[tonumber(made.label:sub(2))]
    test.equal({ path, made.outcome, reasons[path] }, { path, "left" })
    reasons[path] = made.reason
  end
  test.match(reasons["~/home"], "not certain where")
  bridge.map(panes, function(pane) pane:answer(pane:prompt(), "no") end)
  say(panes[1], "mock:edit inward/x")
  test.equal({ decision().outcome, exists("src/x") }, { "yes", true })
end)

test("a wildcard does not pass a command whose word is a link out of the pane's folder", function()
  os.execute("cd && mkdir app && ln -s .. app/up")
  local pane = bridge.window({ label = "a", cwd = HOME .. "/app", command = "standin" }).pane
  local _, decision = approve("a", { allow = "touch *" })
  say(pane, "mock:run touch up/one")
  test.match(decision().reason, "up/one, which points outside")
  pane:answer(pane:prompt(), "no")
  say(pane, "mock:run touch up/app/two")
  test.equal(decision().outcome, "yes")
  eventually("the command", function() return exists("app/two") end)
  test.equal(exists("one"), false)
end)

test("pane:answer answers only the dialog that pane:prompt returned", function()
  local pane = agent("a")
  test.equal(pane:prompt(), nil)
  local first = dialog(pane, "mock:run echo x >> runs")
  test.equal({ first.kind, first.command, first.cwd }, { "command", "echo x >> runs", pane.cwd })
  test.fails("argument", pane.answer, pane, first, "always")
  test.fails("argument", pane.answer, pane, { kind = "command" }, "yes")
  pane:input({ keys = { "Escape" } })
  local second = dialog(pane, "mock:run echo x >> runs")
  test.fails("changed", pane.answer, pane, first, "yes")
  pane:answer(second, "yes")
  test.fails("changed", pane.answer, pane, second, "yes")
  pane:wait_state("idle", { timeout = 60 })
  test.equal(content("runs"), "x\n")
end)

test("a command that is neither stored nor shown whole gets no yes", function()
  local pane = agent("a")
  dialog(pane, "mock:run touch one" .. (" "):rep(600) .. "; touch two")
  local file = HOME .. "/.standin/" .. pane.pid .. ".jsonl"
  local call = bridge.json.decode(bridge.fs.read(file):match("([^\n]*)\n$"))
  call.arguments.command = "ls" -- an allowed call that is not the one shown
  bridge.fs.write(file, bridge.json.encode(call) .. "\n")
  test.fails("refused", pane.answer, pane, pane:prompt(), "yes")
  local _, decision = approve("a", { policy = function() return "yes" end })
  test.match(decision().reason, "stored no such call")
  test.equal(exists("one"), false)
end)

test("a dialog gets a yes only if every call that it could show is allowed", function()
  local others = { a1 = "mkdir z", a2 = "touch a; mkdir z", a3 = "\27z" }
  replace_calls(function(stored, pane)
    local other = others[pane.label]
    return { stored[1], { id = other, kind = "command", command = other, cwd = pane.cwd } }
  end)
  local _, decision = approve("a*", { allow = "touch *" })
  local outcomes = {}
  bridge.map({ "a1", "a2", "a3" }, function(label) say(agent(label), "mock:run touch a") end)
  for _ = 1, 3 do
    local made = decision()
    outcomes[made.label] = made.outcome
  end
  test.equal(outcomes, { a1 = "yes", a2 = "left", a3 = "left" })
  bridge.map(bridge.panes("a2,a3"), function(pane) pane:answer(pane:prompt(), "no") end)
end)

test("a key that the agent has not read is not pressed again", function()
  local pane = script("a", "standin; true")
  local prompt = dialog(pane, "mock:run echo x >> runs")
  local pid = select(3, pane:agent()).pid
  signal("STOP", pid)
  bridge.defer(function() signal("CONT", pid) end)
  test.fails("unconfirmed", pane.answer, pane, prompt, "yes", { timeout = 0.2 })
  test.fails("refused", pane.answer, pane, pane:prompt(), "yes")
  local _, decision = approve("a", { policy = function() return "yes" end })
  test.match(decision().reason, "already answered")
  test.equal(pane:unread(), 1)
  signal("CONT", pid)
  say(pane, "mock:run echo x >> runs")
  test.equal(decision().outcome, "yes")
  pane:wait_state("idle", { timeout = 60 })
  test.equal(content("runs"), "x\nx\n")
end)

test("several processes answer each of a run of identical dialogs once", function()
  local pane = agent("a")
  say(pane, "mock:slow 600")
  for _ = 1, 6 do
    pane:input({ pastes = { "mock:run mktemp ./made.XXXXXX" }, keys = { "Enter" } })
  end
  pane:wait("6 queued", { timeout = 60 })
  pane:input({ keys = { "Escape" } })
  local asker =
    script("b", 'for i in {1..6}; do read -p "Go on? [y/N] " a; echo "$a" >> got; done; cat >> got')
  for _ = 1, 3 do
    bridge.spawn(test.run, "approve", "a,b", "--allow", "mktemp *", "--allow-prompt", "^Go on")
  end
  local function answers()
    return select(2, test.run("log", "--json").stdout:gsub('"outcome": ?"yes"', ""))
  end
  local function made() return select(2, table.concat(bridge.fs.list(HOME)):gsub("made%.", "")) end
  -- The files come first, since each look at the log starts a process.
  eventually(
    "12 answers",
    function() return made() >= 6 and #content("got") >= 12 and answers() >= 12 end
  )
  pane:wait_state("idle", { timeout = 60 }) -- a stray key would be a draft
  asker:wait_quiet(0.5)
  test.equal({ made(), content("got"), answers() }, { 6, ("y\n"):rep(6), 12 })
end)

test("a program that reads one key gets no Enter, and a line editor gets one", function()
  local pane = script(
    "a",
    'read -n1 -p "First? [y/N] " a; echo; read -e -p "Second? [y/N] " b; read -n1 -p "Third? [Y/n] " c;'
      .. ' echo; read -p "Erase? [Y/n] " d; echo "$a$b$c$d" > got; cat'
  )
  local _, decision = approve("a", { allow_prompt = "^(First|Second|Third)" })
  local outcomes =
    { decision().outcome, decision().outcome, decision().outcome, decision().outcome }
  test.equal(outcomes, { "yes", "yes", "yes", "left" })
  pane:answer(pane:prompt(), "no")
  eventually("the answers", function() return content("got") == "yyyn\n" end)
end)

test("a question is read as one line, also below a full row and when it wraps", function()
  local pane = script(
    "a",
    [[w=$(stty size); w=${w#* }; printf "Safe%0$((w - 4))d\n" 0; read -p "Erase? [y/N] "
      read -p "Safe$(printf "%0${w}d" 0)? [y/N] "]]
  )
  local all, decision = approve("a", { allow_prompt = "^Safe" })
  test.equal({ decision().outcome, all[1].text }, { "left", "Erase? [y/N]" })
  pane:answer(pane:prompt(), "no")
  test.equal(decision().outcome, "yes")
end)

test("trust dialogs and quoted dialogs get no key", function()
  local trusting, quoting = agent("a", "--trust"), agent("b")
  local all, decision = approve("a,b", { policy = function() return "yes" end })
  say(
    quoting,
    [[mock:say ───\n Run this command?\n │ ls\n y: yes, once · a: always\nGo on? [y/N] ]]
  )
  test.equal({ decision().outcome, all[1].kind }, { "left", "trust" })
  test.fails("refused", trusting.answer, trusting, trusting:prompt(), "yes")
  quoting:wait("Go on")
  quoting:wait_quiet(0.5)
  test.equal({ #all, trusting:state() == "starting", (quoting:state()) }, { 1, true, "idle" })
end)

test("a policy that raises approves nothing, and the person is told once", function()
  local pane, calls = agent("a"), 0
  local attach = { "env", "-u", "TMUX", "tmux", "-S", bridge.info().socket, "attach", "-t", "seen" }
  bridge.session({ name = "seen", command = "cat" })
  local client = bridge.window({ session = pane:get_session(), command = attach }).pane
  eventually("a client", function() return bridge.tmux("list-clients") ~= "" end)
  local function policy()
    calls = calls + 1
    error("boom")
  end
  local all, decision = approve("a", { allow = "touch *", policy = policy })
  say(pane, "mock:run touch one")
  test.match(decision().reason, "the policy failed: .*boom")
  client:wait("a needs you: touch one", { timeout = 60 })
  pane:wait_quiet(0.5)
  test.equal(calls, 1)
  bridge.tmux("resize-window", "-t", pane.id, "-x", 50, "-y", 15)
  pane:wait_quiet(0.5)
  test.equal({ #all, exists("one") }, { 1, false })
end)

test("a dry run presses nothing", function()
  local pane = agent("a")
  local all, decision = approve("a", { allow = "touch *", dry_run = true })
  say(pane, "mock:run touch one")
  test.equal(decision().outcome, "would-yes")
  pane:wait_quiet(0.5)
  test.equal({ #all, exists("one"), (pane:state()) }, { 1, false, "asking" })
end)

test("an approver follows panes as they open, change label, restart and close", function()
  local all, decision, task = approve("w-*,later", { allow = "touch *" })
  local early, late = agent("w-1"), agent("other")
  dialog(late, "mock:run touch two")
  say(early, "mock:run touch one")
  test.equal(decision().text, "touch one")
  late:name("later")
  test.equal(decision().text, "touch two")
  late:name("other")
  dialog(late, "mock:run touch never")
  bridge.tmux("respawn-pane", "-k", "-t", early.id)
  say(early:refresh(), "mock:run touch three")
  test.equal(decision().text, "touch three")
  early:kill()
  say(agent("w-2"), "mock:run touch four")
  test.equal(decision().text, "touch four")
  task:cancel()
  late:name("later")
  late:wait_quiet(1.5)
  test.equal({ #all, exists("never") }, { 4, false })
end)

test("approve prints one line for each decision, with no escape sequence", function()
  local pane = agent("a")
  bridge.fs.write(HOME .. "/policy.lua", [[return function() return "no", "a\27[31m\nb" end]])
  local command = ("exec %s approve a --policy policy.lua "):format(bridge.fs.program)
  script("json", command .. "--dry-run --json > json")
  say(pane, "mock:script ls\\nls")
  eventually("JSON", function() return content("json"):find("\n") end)
  local decision = bridge.json.decode(content("json"))
  test.equal({ decision.outcome, decision.label, decision.text }, { "would-no", "a", "ls\nls" })
  script("text", command .. "> text")
  eventually("a line", function() return content("text"):find("\n") end)
  test.match(content("text"), [[\A[\d:]{8}  a  no  ls\\nls  \[a[^\x1b]+\\nb\]\n\z]])

  bridge.fs.write(HOME .. "/policy.lua", "return {}")
  test.match(
    test.run("approve", "a", "--policy", HOME .. "/policy.lua").stderr,
    "return a function"
  )
  test.match(test.run("approve", "a", "--allow", "a; b").stderr, "several commands")
end)

test("an unread answer is discarded, and a full-screen program gets no answer", function()
  script(
    "a",
    [[printf 'Go on? [y/N] '; until [ -e go ]; do sleep 0.1; done; read -p 'Erase? [y/N] ']]
  )
  local all, decision = approve("a,b", { allow_prompt = "^Go on" })
  test.equal(decision().outcome, "unconfirmed")
  bridge.fs.write(HOME .. "/go", "")
  test.equal({ decision().outcome, all[2].text }, { "left", "Erase? [y/N]" })
  script("b", [[printf '\033[?1049hGo on? [y/N] '; cat]])
  test.match(decision().reason, "full-screen")
end)

test("an approver goes on after the tmux server was stopped and continued", function()
  local pane = agent("a")
  local _, decision = approve("a", { allow = "touch *" })
  say(pane, "mock:run touch one")
  test.equal(decision().outcome, "yes")
  signal("STOP", pane.server_pid)
  bridge.sleep(1.2)
  signal("CONT", pane.server_pid)
  say(pane, "mock:run touch two")
  test.equal({ decision().outcome }, { "yes" })
end)

test("an answer is reported also if its pane leaves the selection meanwhile", function()
  local pane = script("a", [[printf 'Go on? [y/N] '; sleep 600]])
  local _, decision = approve("a", { allow_prompt = "^Go on" })
  pane:wait("] y$", { timeout = 60 })
  pane:name("b")
  test.equal(decision().outcome, "unconfirmed")
end)

test("a command that looks whole is not trusted over a stored one that differs", function()
  local pane = agent("a")
  dialog(pane, "mock:run echo U202E")
  local call = { id = "1", kind = "command", command = "echo \226\128\174", cwd = pane.cwd }
  replace_calls(function() return { call } end)
  require("agents.standin").classify = function(screen)
    local prompt = require("lib.screens").prompt(screen.lines, 1, screen.height)
    prompt.kind, prompt.command, prompt.whole, prompt.yes = "command", "echo U202E", true, { "y" }
    return { state = "asking", rule = "a profile's own", prompt = prompt }
  end
  test.equal(pane:prompt().whole, false)
  call = nil
  test.equal(pane:prompt().command, "echo U202E")
  test.equal(pane:prompt().whole, true)
end)
