local function run(script) return bridge.window({ command = { "sh", "-c", script } }).pane end

local function answer(pane, text)
  pane:read()
  pane:type(text, { enter = true })
end

test("wait matches a line that has scrolled past", function()
  local pane = run("echo ready; read x; seq 700; echo found 42; seq 700; cat")
  pane:wait("ready")
  pane:keys("Enter")
  test.equal(pane:wait([[^found (\d+)$]], { new = true }), "42")
end)

test("wait with new ignores the screen, and a timeout shows it", function()
  local pane = run("echo old news; cat")
  pane:wait("old")
  local err = test.fails("timeout", pane.wait, pane, "old", { new = true, timeout = 0.2 })
  test.match(err.message, "/old/ in pane " .. pane.id)
  test.match(err.detail, "old news")
end)

test("a wait wakes after a long quiet, also in a respawned pane", function()
  local pane = run("cat")
  local waiting = bridge.spawn(function() return pane:wait("^late$", { timeout = 30 }) end)
  bridge.sleep(0.1)
  bridge.tmux("respawn-pane", "-k", "-t", pane.id, "sleep 1.5; echo late; cat")
  test.equal(waiting:wait(), "late")
end)

test("expect answers each prompt once", function()
  local pane = run([[for i in $(seq 40); do printf 'Next? '; read x; all="$all $x"; done
    echo "got$all."; cat]])
  local answers, got = {}, nil
  repeat
    got = pane:expect({
      ["Next\\? $"] = function()
        answers[#answers + 1] = #answers + 1
        pane:type(#answers, { enter = true })
      end,
      ["(?s)got (.*)\\."] = function(all) return all end,
    }, { timeout = 30 })
  until got
  test.equal({ #answers, got }, { 40, table.concat(answers, " ") })
end)

test("expect misses no match that has scrolled past", function()
  local pane = run("echo ready; read x; for i in 1 2 3; do echo event $i; seq 200; done; cat")
  pane:expect({ ready = true })
  pane:keys("Enter")
  pane:wait_quiet(0.2)
  for i = 1, 3 do
    test.equal(pane:expect({ ["event (\\d)"] = tonumber }, { timeout = 30 }), i)
  end
  test.fails("timeout", pane.expect, pane, { event = true }, { timeout = 0.1 })
end)

test("lines gives each line once, then fails when the program exits", function()
  local pane = run([[stty -echo; echo ready; read x; seq 500; echo; printf par; sleep 0.1; echo t]])
  bridge.tmux("set-option", "-p", "-t", pane.id, "remain-on-exit", "on")
  pane:wait("ready")
  local lines, got = pane:lines(), {}
  answer(pane, "")
  test.fails("dead", function()
    for line in lines do
      got[#got + 1] = line
    end
  end)
  test.equal({ #got, got[1], got[500], got[501], got[502] }, { 502, "1", "500", "", "part" })
end)

test("read --new gives what is new, and warns of a gap", function()
  local pane = run("stty -echo; echo ready; while read n; do seq $n; echo end $n; done")
  pane:wait("ready")
  test.run("read", pane.id)
  local function after(count)
    answer(pane, count)
    pane:wait("^end " .. count)
    return test.run("read", "--new", pane.id)
  end
  test.equal(after(2).stdout, "1\n2\nend 2\n")
  test.equal(test.run("read", "--new", pane.id).stdout, "")
  test.match(after(3000).stderr, "may have been missed")
end)

test("wait --quiet outlasts output", function()
  local pane = run("for i in 1 2 3 4 5 6; do echo $i; sleep 0.3; done; cat")
  test.equal(test.run("wait", pane.id, "--quiet", "1.5s").code, 0)
  test.match(pane:read(), "^6$")
end)

test("wait --exit gives the exit code, or nothing for a pane that closes", function()
  for remain, want in pairs({ on = 7, off = false }) do
    run("cat")
    local pane = run("read x; exit 7")
    bridge.tmux("set-option", "-p", "-t", pane.id, "remain-on-exit", remain)
    test.equal(test.run("wait", pane.id, "--exit", "--timeout", "0.1").code, 124)
    local waiting = bridge.spawn(test.run, "--json", "wait", pane.id, "--exit")
    bridge.sleep(1)
    answer(pane, "")
    test.equal(bridge.json.decode(waiting:wait().stdout).code or false, want)
  end
end)

test("a program that a signal ended has no exit code", function()
  local pane = run("read x; kill -9 $$")
  bridge.tmux("set-option", "-p", "-t", pane.id, "remain-on-exit", "on")
  answer(pane, "")
  test.equal(bridge.json.decode(test.run("--json", "wait", pane.id, "--exit").stdout).code, nil)
end)

test("wait --state shell waits for a job", function()
  local pane = test.shell()
  answer(pane, 'sh -c \'echo be""gun; sleep 0.5; echo ov""er\'')
  pane:wait("begun")
  test.equal(test.run("wait", pane.id, "--state", "shell").stdout, "shell\n")
  test.match(pane:read(), "^over$")
end)

for _, killer in ipairs({ "kill-pane", "kill-server" }) do
  test("every wait names the pane after " .. killer, function()
    run("cat")
    local pane = run("cat")
    local waits = {}
    for i, wait in ipairs({
      function() pane:wait("never") end,
      function() pane:expect({ never = true }) end,
      function() pane:wait_quiet(100) end,
      function() pane:wait_state("asking") end,
      pane:lines(),
    }) do
      waits[i] = bridge.spawn(test.fails, "pane " .. pane.id, wait)
    end
    bridge.sleep(1)
    pcall(bridge.tmux, killer, unpack(killer == "kill-pane" and { "-t", pane.id } or {}))
    bridge.timeout(10, function() bridge.all(waits) end)
  end)
end
