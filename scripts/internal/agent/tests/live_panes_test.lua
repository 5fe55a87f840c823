-- Profiles and `status` on real panes: the stand-in agent, shells and a plain program.
local HOME = bridge.fs.stat(os.getenv("HOME")).path

local function conversation(pane)
  local name, profile, process = pane:agent()
  return require("internal.agent.records.conversation").of({
    pane = pane,
    name = name,
    profile = profile,
    process = process,
  })
end

local function open(label, command)
  return bridge.window({ label = label, command = command, cwd = HOME }).pane
end

local function eventually(pane, what, condition)
  return pane:watch(condition, { what = what, timeout = 30, every = 0.05 })
end

local function await(pane, state)
  return eventually(pane, state, function(screen)
    local now, seen = pane:state(screen)
    return now == state and seen, now
  end)
end

local function keys(pane, ...) bridge.tmux("send-keys", "-t", pane.id, ...) end

local function submit(pane, id, text)
  local turn = conversation(pane):turn(id, bridge.now(), error)
  keys(pane, id .. " " .. text, "Enter")
  return function()
    return eventually(pane, "the end of " .. id, function()
      local now = turn()
      return now and now.status ~= "working" and now
    end)
  end
end

local function status(...)
  local result = test.run("status", ...)
  test.equal(result.stderr, "")
  return result.stdout
end

test(
  "the stand-in's state and turns are followed as it starts, answers, queues and asks",
  function()
    local pane = open("agent", { "standin", "--trust", "--answer", "scripted", "--record", "log" })
    eventually(pane, "trust", function() return await(pane, "starting").prompt end)
    keys(pane, "Enter")
    await(pane, "idle")
    test.equal(submit(pane, "id1", "hello")(), { status = "done", text = "scripted" })
    test.equal(select(2, submit(pane, "id2", "mock:long 300")().text:gsub("\n", "")), 300)
    test.equal(submit(pane, "id3", "mock:error 400")().status, "error")

    local slow = submit(pane, "id4", "mock:slow 600")
    local queued = submit(pane, "id5", "mock:run touch made")
    eventually(
      pane,
      "the queue",
      function(screen) return screen.lines[screen.height]:find("1 queued") end
    )
    test.equal(await(pane, "working").composer, "")
    test.equal(conversation(pane):activity(), "working")
    keys(pane, "Escape")
    test.equal(slow().status, "interrupted")
    local prompt = await(pane, "asking").prompt
    test.equal({ prompt.command, prompt.whole }, { "touch made", true })
    local calls = conversation(pane):calls()
    test.equal(
      { #calls, calls[1].kind, calls[1].command, calls[1].cwd },
      { 1, "command", "touch made", HOME }
    )
    test.equal(conversation(pane):activity(), nil) -- at a dialog
    keys(pane, unpack(prompt.yes))
    test.equal(queued().status, "done")
    test.equal({ bridge.read_text(HOME .. "/made"), conversation(pane):calls() }, { "", {} })
    test.equal(select(2, bridge.read_text(HOME .. "/log"):gsub("\n", "")), 5) -- recorded messages

    keys(pane, "a draft")
    bridge.tmux("resize-window", "-t", pane.id, "-x", "40", "-y", "12")
    eventually(pane, "the draft", function() return await(pane, "draft").composer == "a draft" end)
    pane:kill()
  end
)

test("status names the agent, its state and its question", function()
  local agent, shell = open("s-agent", { "standin" }), open("s-shell", { "bash", "--norc" })
  local plain = open("s-plain", { "sh", "-c", "printf 'Go on? [y/N] '; read answer" })
  await(agent, "idle")
  await(shell, "shell")
  await(plain, "asking")
  submit(agent, "id1", "mock:edit a.txt")
  await(agent, "asking")

  local rows = bridge.json.decode(status("--json", "s-*"))
  test.equal(#rows, 3)
  test.equal({ rows[1].agent, rows[1].state, rows[1].prompt.kind }, { "standin", "asking", "edit" })
  test.equal(
    rows[2],
    { pane = shell.id, label = "s-shell", agent = "shell", state = "shell", held = 0 }
  )
  local text = status("--explain", "s-plain")
  assert(text:find("asking +0 +Go on%? %[y/N%] +yes%-or%-no question at the cursor\n"), text)
  assert(text:find("screen +asking %(yes%-or%-no question at the cursor%)\n$"), text)

  local watcher = open("watcher", { "tmux-bridge", "status", "--watch", "s-*" })
  local function order(want)
    eventually(watcher, want, function(screen)
      local labels = table.concat(screen.lines, "\n"):gsub(".-s%-(%a+)[^\n]*", "%1 ")
      return labels:gsub("\n", "") == want
    end)
  end
  order("agent plain shell ")
  keys(agent, "Escape")
  order("plain agent shell ")
  keys(shell, "read -p 'Sure? (y/n) '", "Enter")
  order("shell plain agent ")
  plain:kill()
  order("shell agent ")
end)
