local HOME = os.getenv("HOME")

local function eventually(what, condition)
  local deadline = bridge.now() + 30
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
  pane:input({ pastes = { text }, keys = { "Enter" } })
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

test("it says yes, says no, or leaves the dialog, and logs each", function()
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
