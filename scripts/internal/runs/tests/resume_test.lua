local HOME, fs = os.getenv("HOME"), bridge.fs
local FLOW, RECORD = HOME .. "/flow.lua", HOME .. "/record"

-- In a flow, `work(x)` notes that it ran and fails if x is in $FAIL, and `items()` lists $ITEMS.
local PRELUDE = [[
local function work(what)
  io.stderr:write("<" .. what .. ">")
  assert(os.getenv("FAIL") ~= what, "broken")
  return "did " .. what
end
local function items() return bridge.re.split(os.getenv("ITEMS"), " ") end
]]

local function write_flow(code) fs.write(FLOW, PRELUDE .. code) end

local function run(env, ...)
  local argv = { fs.program, "run", ... }
  argv[#argv + 1] = FLOW
  local result = bridge.system(argv, { env = env, cwd = env.CWD or HOME })
  result.ran = bridge.re.gsub(result.stderr, "(?s)<([^<>]*)>|.", "$1")
  return result
end

-- Starts with no earlier run, and leaves one that has failed.
local function leave_failed_run(env, ...)
  bridge.system({ "rm", "-rf", fs.state .. "/runs" })
  test.match(run(env, ...).stderr, "broken")
end

local function resumes(env, ran, ...)
  local result = run(env, "--resume", ...)
  assert(result.code == 0, result.stderr)
  test.equal(result.ran, ran)
  return result.stdout
end

local function refuses(env, reason, ...)
  local result = run(env, "--resume", ...)
  test.match(result.stderr, "cannot resume: .*" .. reason)
  test.equal(result.code, 1)
  return result
end

local function messages_received() return select(2, (fs.read(RECORD) or ""):gsub("\n", "")) end

test("a step never gets the result of another item, however it reaches its item", function()
  for _, loop in ipairs({
    [[for _, f in ipairs(items()) do print(bridge.step("s", function() return work(f) end)) end]],
    [[local f = items()
      for i = 1, #f do print(bridge.step("s" .. i, function() return work(f[i]) end)) end]],
    [[function go() return work(f) end
      for _, item in ipairs(items()) do f = item; print(bridge.step("s", go)) end]],
    [[local function step(fn) return bridge.step("s", function() return fn() end) end
      for _, item in ipairs(items()) do
        local f = { path = item }
        print(select(2, pcall(step, function() return work(f.path) end)))
      end
      assert(not os.getenv("FAIL"), "broken")]],
    [[for _, item in ipairs(items()) do
        local f = { path = item }
        print(bridge.step("s", function() f.seen = true; return work(f.path) end))
      end]],
    [[bridge.map(items(), function(f, i)
        print(bridge.step("s" .. i, function() return work(f) end))
      end, { limit = 1 })]],
  }) do
    write_flow(loop)
    leave_failed_run({ ITEMS = "a b c", FAIL = "c" })
    for _, list in ipairs({ "b c", "b a c", "x a b c" }) do
      local result = refuses({ ITEMS = list }, "step 's1?' ran with another value of 'f'")
      test.equal(result.stdout .. result.ran, "")
    end
    test.equal(resumes({ ITEMS = "a b c" }, "c"):sub(1, 12), "did a\ndid b\n")
  end
end)

test(
  "the list may change after the finished items, or anywhere if steps are named by item",
  function()
    write_flow(
      [[for _, f in ipairs(items()) do print(bridge.step("s", function() return work(f) end)) end]]
    )
    leave_failed_run({ ITEMS = "a b c", FAIL = "b" })
    test.equal(resumes({ ITEMS = "a c d" }, "cd"), "did a\ndid c\ndid d\n")
    write_flow(
      [[for _, f in ipairs(items()) do print(bridge.step("s " .. f, function() return work(f) end)) end]]
    )
    leave_failed_run({ ITEMS = "a b c d", FAIL = "d" })
    test.equal(resumes({ ITEMS = "x c b d" }, "xd"), "did x\ndid c\ndid b\ndid d\n")
  end
)

test("a step that does not use the item is identified by the steps before and around it", function()
  write_flow([[for _, f in ipairs(items()) do
    bridge.step("fix " .. f, function() return work(f) end)
    bridge.step("test", function() return work("t") end)
  end]])
  leave_failed_run({ ITEMS = "a b", FAIL = "b" })
  refuses({ ITEMS = "b" }, "the steps before step 'test'")
  write_flow([[for _, f in ipairs(items()) do
    bridge.step("item", function()
      bridge.step("test", function() return work("t") end)
      work(f)
    end)
  end]])
  leave_failed_run({ ITEMS = "a b", FAIL = "a" })
  refuses({ ITEMS = "b" }, "step 'item' ran with another value of 'f'")
  refuses({ ITEMS = "b" }, "step 'item' ran with another value of 'f'")
  resumes({ ITEMS = "a b" }, "atb")
end)

test("the step that failed can be repaired, again and again", function()
  local code = [[
local TIMEOUT, strict, done = %d, %s, 0
bridge.step("plan", function()
  return work("%s"), TIMEOUT %s
end)
for _, f in ipairs(items()) do
  bridge.step("s", function()
    done = done + 1
    assert(not (strict and f == "%s"), "broken")
    return work(f), TIMEOUT
  end)
end]]
  local env = { ITEMS = "a b c d" }
  write_flow(code:format(1, true, "p", "", "b"))
  leave_failed_run(env)
  write_flow("\r\n" .. code:format(2, true, "p", "-- a comment", "d"):gsub("\n", "\r\n"))
  test.equal(run(env, "--resume").ran, "bc")
  write_flow(code:format(2, false, "q", "", "d"))
  refuses(env, "the code of step 'plan' has changed")
  write_flow(code:format(2, false, "p", "", "d"))
  resumes(env, "d")
end)

test("a run cannot be resumed if a step left its result in a variable", function()
  write_flow([[local all = {}
    for _, f in ipairs(items()) do bridge.step("s", function() all[f] = work(f) end) end]])
  leave_failed_run({ ITEMS = "a b", FAIL = "b" })
  refuses({ ITEMS = "a b" }, "what it put in 'all' is not stored")
end)

test("another folder, another server and a later run are refused, unless forced", function()
  write_flow([[bridge.step("one", function() return work("1") end) work("2")]])
  test.shell()
  fs.write(HOME .. "/other/file", "")
  local elsewhere = { CWD = HOME .. "/other" }
  leave_failed_run({ FAIL = "2" })
  refuses(elsewhere, "was in another folder")
  refuses({ TMUX_BRIDGE_SOCKET = HOME .. "/no-server" }, "used another tmux server")
  test.equal(run(elsewhere).code, 0)
  test.equal(run({ CWD = elsewhere.CWD, FAIL = "1" }).code, 1)
  resumes({}, "2")

  leave_failed_run({ FAIL = "2" })
  test.equal(run({}).code, 0)
  refuses({}, "a later run of .* has finished")
  resumes({}, "2", "--force")
  test.match(run({}, "--force").stderr, "goes with --resume")
end)

test("a step that returns an open file is told that it cannot be stored", function()
  local err = test.fails("argument", bridge.step, "file", function() return io.stdout end)
  test.match(err, "a userdata cannot be stored")
end)

test("what a step uses is stored as a hash, whatever its shape", function()
  write_flow([[
local token, ring, long = "s3cret", { [{}] = 0 / 0, [print] = bridge.channel() }, {}
ring.next = ring
for i = 1, 5000 do long = { long } end
bridge.step("s", function() return #token + #ring + #long end)
work("end")]])
  leave_failed_run({ FAIL = "end" })
  test.equal(bridge.system({ "grep", "-r", "s3cret", fs.state }).code, 1)
  resumes({}, "end")
end)

local ASKS = [[
local a = bridge.pane("a")
bridge.step("plan", function() return a:ask("mock:say plan") end)
work("between")
print((a:ask("mock:say built")))]]

local function start_agent()
  for _, pane in ipairs(bridge.panes("a*")) do
    pane:kill()
  end
  return bridge.launch("a", { command = { "standin", "--record", RECORD } })
end

test("a run cannot be resumed with an agent that was restarted in a new conversation", function()
  test.shell()
  start_agent()
  write_flow(ASKS)
  leave_failed_run({ FAIL = "between" })
  start_agent()
  refuses({}, "the agent in pane a .* is not in the conversation")
  test.equal(messages_received(), 1)
  test.equal(resumes({}, "between", "--force"), "built\n")
end)

-- Makes stand-ins show the conversation that the file `id` names, and know all that is stored.
local function lasting_conversations()
  fs.write(
    HOME .. "/.config/tmux-bridge/agents/standin.lua",
    [[local profile = loadstring(bridge.bundled("agents/standin.lua"))()
      local current = profile.records.current
      function profile.records.current(agent)
        return { id = bridge.fs.read(agent.env.HOME .. "/id"), path = current(agent).path }
      end
      function profile.records.list(agent)
        local sources, folder = {}, agent.env.HOME .. "/.standin/"
        for i, name in ipairs(bridge.fs.list(folder)) do
          sources[i] = { id = name, path = folder .. name }
        end
        return sources
      end
      return profile]]
  )
  fs.write(HOME .. "/id", "first")
  test.shell()
end

test("an agent is identified by its conversation, not by its process", function()
  lasting_conversations()
  start_agent()
  write_flow(ASKS)
  leave_failed_run({ FAIL = "between" })
  fs.write(HOME .. "/id", "cleared")
  refuses({}, "is not in the conversation")
  fs.write(HOME .. "/id", "first")
  start_agent()
  test.equal({ resumes({}, "between"), messages_received() }, { "built\n", 2 })
end)

test("a restarted agent is asked again only if it had not answered", function()
  lasting_conversations()
  write_flow(
    [[print(bridge.step("s", function() return (bridge.pane("a"):ask("mock:run true")) end))]]
  )
  local function left_at_dialog(...)
    local running = bridge.spawn(run, {}, ...)
    bridge.pane("a"):wait_state("asking")
    running:cancel()
    pcall(running.wait, running)
  end
  start_agent()
  left_at_dialog()
  local agent = start_agent()
  left_at_dialog("--resume")
  bridge.tmux("send-keys", "-t", agent.id, "y")
  agent:wait("ACK 1")
  start_agent()
  test.equal({ resumes({}, ""), messages_received() }, { "ACK 1\n", 2 })
end)

test("an answer is used again only after the same questions, for the same item", function()
  start_agent()
  local code = [[for _, f in ipairs(items()) do
    bridge.step("s", function()
      bridge.pane("a"):ask("%s")
      print((bridge.pane("a"):ask("and then?")))
      work(f)
    end)
  end]]
  write_flow(code:format("first"))
  leave_failed_run({ ITEMS = "a b", FAIL = "a" })
  refuses({ ITEMS = "b" }, "another value of 'f'")
  test.equal(run({ ITEMS = "a", FAIL = "a" }, "--resume").stdout, "ACK 2\n")
  write_flow(code:format("reworded"))
  test.equal(resumes({ ITEMS = "a" }, "a"), "ACK 4\n")
end)
