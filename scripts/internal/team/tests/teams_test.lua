local HOME, fs = os.getenv("HOME"), bridge.fs
local FILE, RECORD = HOME .. "/team.lua", HOME .. "/record"

local function write_team(members) fs.write(FILE, "return {" .. members .. "}") end

local function labels()
  local all = {}
  for i, pane in ipairs(bridge.panes()) do
    all[i] = pane.label or "-"
  end
  return table.concat(all, " ")
end

local function ok(...)
  local result = test.run(...)
  assert(result.code == 0, result.stdout .. result.stderr)
  return result.stdout
end

local function fails(code, pattern, ...)
  local result = test.run(...)
  test.match(result.stderr, pattern)
  test.equal(result.code, code)
  return result
end

local function eventually(condition)
  while not condition() do
    bridge.sleep(0.02)
  end
end

local function messages_received() return select(2, (fs.read(RECORD) or ""):gsub("\n", "")) end

local function script(name, code)
  fs.write(HOME .. "/" .. name, "#!/bin/sh\n" .. code)
  bridge.system({ "chmod", "+x", HOME .. "/" .. name })
  return HOME .. "/" .. name
end

test("spawn waits for the agent, and gives it the prompt", function()
  local out =
    ok("spawn", "a", "--prompt", "hi", "--", "standin", "--start-delay=1s", "--record", RECORD)
  test.match(out, [[^a +%\d+ +\S+ +ready +prompt delivered$]])
  test.equal(messages_received(), 1)
  fails(1, "in use", "spawn", "a", "--", "standin")
  test.equal(labels(), "a")
  bridge.tmux("send-keys", "-t", bridge.pane("a").id, "C-d")
  eventually(function() return labels() == "" end)
end)

test("spawn starts a server if there is none", function()
  pcall(bridge.tmux, "kill-server")
  eventually(function() return select(2, pcall(bridge.info)).kind == "no_server" end)
  ok("spawn", "first")
  test.equal(bridge.pane("first"):exec("echo hi").output, "hi\n")
end)

test("spawn splits the caller's window while there is room, and leaves the focus", function()
  local me = bridge.session({ label = "me", command = "exec sh", width = 90, height = 30 }).pane
  test.equal(me:exec("for n in a b c d e; do tmux-bridge spawn $n; done").code, 0)
  ok("spawn", "f", "--window")
  local windows = {}
  for i, pane in ipairs(bridge.panes("me,a,b,c,d,e,f")) do
    windows[i] = pane.window
    assert(pane.width >= 40 and pane.height >= 10)
  end
  test.equal(windows, { 0, 0, 0, 0, 1, 1, 2 })
  test.equal(bridge.pane(me.session .. ":"), me)
end)

test("from outside tmux, spawn leaves a person's window alone", function()
  local mine = test.shell("mine")
  bridge.map({ "a", "b", "c" }, function(label) ok("spawn", label) end)
  test.equal({ #mine:get_window():panes(), #bridge.pane("a"):get_window():panes() }, { 1, 3 })
end)

test("a new pane gets the caller's PATH and tmux server, and its arguments unchanged", function()
  bridge.tmux("set-environment", "-g", "TMUX_BRIDGE_SOCKET", HOME .. "/stale")
  script("mine", 'echo "[$1] is $(tmux-bridge id)"; cat')
  local text, env = "#{pid} $(x) 'a;", { PATH = HOME .. ":" .. os.getenv("PATH") }
  bridge.system({ fs.program, "spawn", "a", "--ready", " is ", "--", "mine", text }, { env = env })
  local pane = bridge.pane("a")
  test.equal(pane:read(), "[" .. text .. "] is " .. pane.id)
  bridge.window({ command = "mine x", env = env }).pane:wait([[^\[x\] is]])
end)

test("a command that is missing, or exits at once, is an error and leaves no pane", function()
  fails(1, "no program absent on PATH", "spawn", "a", "--", "absent", "-x")
  fails(1, "with code 2", "spawn", "a", "--", "standin", "--bogus")
  -- tmux can drop what a program prints in its last instant.
  fails(1, [[with code 0\n +\| done$]], "spawn", "a", "--", "echo done; sleep 0.2")
  fails(1, "left no output", "spawn", "a", "--", "false")
  fails(1, "a shell would run", "spawn", "a", "--prompt", "rm x", "--", "bash")
  fails(1, "this machine only", "--ssh", "localhost", "spawn", "a")
  test.equal(labels(), "")
end)

test("a trust dialog is left to a person, and the prompt is held", function()
  local args = { "spawn", "a", "--prompt", "hi", "--", "standin", "--trust", "--record", RECORD }
  test.match(fails(1, "trust its folder", unpack(args)).stdout, "blocked +prompt held")
  local pane = bridge.pane("a")
  test.equal({ select(2, pane:state()).prompt.kind, messages_received() }, { "trust", 0 })
  bridge.tmux("send-keys", "-t", pane.id, "y")
  eventually(function() return not pane:held()[1] end)
  test.equal(messages_received(), 1)
end)

test("a timeout keeps the pane, and holds the prompt of an agent", function()
  local slow = "standin --start-delay 1h"
  fails(124, "the prompt is held", "spawn", "a", "--timeout", "3", "--prompt", "hi", "--", slow)
  test.equal(#bridge.pane("a"):held(), 1)
end)

test("a prompt waits for the agent behind a wrapper", function()
  local wrapper = script("wrapper", "echo fetching; sleep 1.5; exec standin --record " .. RECORD)
  local _, result = bridge.launch("a", { command = { wrapper }, prompt = "hi" })
  test.equal({ result.prompt, messages_received() }, { "delivered", 1 })
  test.fails(
    "needs a `ready`",
    bridge.launch,
    "b",
    { command = "cat", prompt = "x", timeout = 0.5 }
  )
  local pane = bridge.launch("c", { command = "echo go; cat", prompt = "hello", ready = "^go" })
  pane:wait("hello")
end)

test("--no-daemon is added to a command that starts Codex, and nothing else changes", function()
  local prepare = require("internal.team.command").prepare
  for given, want in pairs({
    ["codex"] = "codex +",
    ["/opt/codex resume --last"] = "/opt/codex + resume --last",
    ["cd 'a; codex' && X=1 codex 'b c'"] = "cd 'a; codex' && X=1 codex + 'b c'",
    ["npx -y @openai/codex@latest"] = "npx -y @openai/codex@latest +",
    ["codex --no-daemon"] = "codex +",
    ["npx --prefix d -p @openai/codex codex"] = "npx --prefix d -p @openai/codex codex +",
    ["make codex"] = "make codex",
    ["claude --add-dir codex"] = "claude --add-dir codex",
  }) do
    test.equal(prepare(given).argv[3]:gsub("'?%-%-no%-daemon'?", "+"), want)
  end
  test.equal(
    prepare({ "env", "A=b", "codex", "hi" }).argv,
    { "env", "A=b", "codex", "--no-daemon", "hi" }
  )
  test.equal(prepare("npx @google/gemini-cli").agent, "gemini")
end)

test("a Codex that a script starts without --no-daemon gets a warning", function()
  local wrapper = script("wrapper", "exec bash -c 'exec -a codex sleep 60'")
  local result = test.run("spawn", "a", "--timeout", "2", "--", wrapper)
  test.match(result.stderr, "should be started with --no-daemon")
end)

test("a team file with any mistake is refused before a pane is made", function()
  test.shell("taken")
  for members, says in pairs({
    ['{ "b", comand = "x" }'] = "member 'b': unknown field 'comand'\nhint: did you mean 'command'",
    ['nmae = "x"'] = "unknown field 'nmae'\nhint: did you mean 'name'",
    ['{ "b", window = "yes" }'] = "field 'window' must be true or false",
    ['{ "b", "cat" }'] = "only the label",
    ['{ command = "cat" }'] = "member 2: a member is a table that starts with its label",
    ['nil, { "b" }'] = "member 2",
    ['{ "a" }'] = "two members",
    ['{ "7" }'] = "cannot be a label",
    ['{ "taken" }'] = "in use",
    ['{ "b", cwd = "absent" }'] = "no folder",
    ['{ "b", command = "absent" }'] = "no program absent",
    ['{ "b", command = {} }'] = "command is empty",
    ['{ "b", env = { A = {} } }'] = "must map names",
    ['{ "b", command = "cat", ready = "(" }'] = "member 'b'",
    ['{ "b", worktree = "x" }'] = "not a git repository",
    ["{ = }"] = "team.lua:1",
  }) do
    write_team('{ "a" }, ' .. members)
    fails(1, says, "up", FILE)
  end
  fails(1, "absent.lua", "up", "absent.lua")
  ok("down", FILE)
  test.equal(labels(), "taken")
end)

test("up adds only what is missing, and down closes only what up made", function()
  fs.write(HOME .. "/sub/file", "")
  write_team('env = { A = 1 }, { "a", cwd = "sub", env = { B = 2 } }, { "b" }, { "c" }')
  test.match(ok("up", FILE), "^a .* ready\nb .* ready\nc .* ready$")
  local a, b = bridge.pane("a"), bridge.pane("b")
  test.equal(a:exec("echo $A $B *").output, "1 2 file\n")
  a:name("renamed"):split({ label = "mine" })
  bridge.tmux("set-option", "-p", "-t", b.id, "remain-on-exit", "on")
  bridge.tmux("send-keys", "-t", b.id, "C-d")
  b:wait_state("dead")
  bridge.pane("c"):kill()
  test.match(ok("up", FILE), "^a .* running\nb .* ready\nc .* ready$")
  test.equal({ #bridge.panes(), bridge.pane("b"):state() == "shell" }, { 4, true })
  ok("spawn", "guest")
  fs.remove(FILE)
  test.match(
    bridge.system({ fs.program, "down" }, { cwd = HOME .. "/sub" }).stderr,
    "no team is up"
  )
  test.match(bridge.system({ fs.program, "down" }, { cwd = HOME }).stdout, "^closed renamed$")
  test.equal(labels(), "mine guest")
end)

test("one member's failure leaves the others up", function()
  write_team('{ "a", command = "echo broken; sleep 0.2; exit 3" }, { "b" }')
  test.match(fails(1, "code 3\n.*broken", "up", FILE).stdout, "^a +- +- +failed\nb .* ready$")
  test.equal(labels(), "b")
end)

local function write_prompted_team(flags)
  local member = '{ "%s", command = "standin %s --record ' .. RECORD .. '", prompt = "go" },'
  write_team(member:format("a", flags) .. member:format("b", flags))
end

test("several ups at once make each member once, and prompt it once", function()
  write_prompted_team("")
  bridge.map({ 1, 2, 3 }, function() ok("up", FILE) end)
  test.equal({ labels(), messages_received() }, { "a b", 2 })
  ok("down", FILE)
  ok("up", FILE) -- New panes get the prompt again.
  test.equal({ labels(), messages_received() }, { "a b", 4 })
end)

for _, delay in ipairs({ 0.02, 0.04, 0.06, 0.09, 0.15, 0.4, 0.5 }) do
  test("an up that is killed after " .. delay .. " seconds can be run again", function()
    test.shell("keeper")
    write_prompted_team("--ignore-enter 100ms")
    pcall(bridge.system, { fs.program, "up", FILE }, { timeout = delay })
    ok("up", FILE)
    test.equal({ labels(), messages_received() }, { "keeper a b", 2 })
    ok("down", FILE)
  end)
end

test("a member can take its team down", function()
  test.shell("keeper")
  local team = bridge.up({ name = "crew", { "a" }, { "b" } })
  team.a:read()
  team.a:type("tmux-bridge down crew", { enter = true })
  eventually(function() return labels() == "keeper" end)
end)

test("down closes nothing while a member has unfinished work, unless it is forced", function()
  test.shell("keeper")
  write_team('{ "quiet" }, { "a", command = "standin" }')
  local a = bridge.up(FILE).a
  local function refused(reason)
    fails(1, "nothing was closed: pane a .* " .. reason, "down", FILE)
    test.equal(labels(), "keeper quiet a")
  end
  for message, state in pairs({ ["mock:slow 600"] = "working", ["mock:run true"] = "asking" }) do
    a:send(message)
    a:wait_state(state)
    refused(state == "asking" and "has a dialog open" or "is working")
    bridge.tmux("send-keys", "-t", a.id, "Escape")
    a:wait_state("idle")
  end
  bridge.tmux("send-keys", "-t", a.id, "half")
  a:wait_state("draft")
  refused("has a draft")
  test.match(ok("send", "a", "later"), "held")
  refused("has 1 held message")
  ok("down", "--force", FILE)
  test.equal(labels(), "keeper")
end)
