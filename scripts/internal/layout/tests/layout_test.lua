test("a session starts a server, and its parts can be split, tiled, renamed and killed", function()
  pcall(bridge.tmux, "kill-server")
  repeat
    bridge.sleep(0.01)
  until select(2, pcall(bridge.info)).kind == "no_server"

  local session =
    bridge.session({ name = "work", command = "cat", label = "first", width = 100, height = 30 })
  local first = session.pane
  test.equal({ first.position, first.label, first.width }, { "work:0.0", "first", 100 })
  test.equal(first, bridge.pane("first"))
  for i = 1, 8 do
    first:split({ command = { "cat" }, label = "w-" .. i, tile = true })
  end
  test.equal(#bridge.panes("w-*"), 8)
  test.equal(#bridge.panes({ "w-1,first", first, "w-?" }), 9)

  local window = bridge.window({ session = session, name = "logs", command = "cat" })
  local right = window:split({ direction = "right", size = "25", command = "cat" })
  test.equal(
    { right.width, right.window_name, #window:panes(), #session:panes() },
    { 25, "logs", 2, 11 }
  )
  window:rename("out")
  session:rename("play")
  test.equal(bridge.pane("play:out.1"), right)

  right:kill()
  right:kill()
  test.fails("dead", right.read, right)
  window:kill()
  test.equal(#bridge.panes(), 9)
  first:get_session():kill()
end)

test("tmux expands nothing in names, folders, commands and variables", function()
  local text = "#{pid} #(touch ran) #[x] %s;"
  local folder = os.getenv("HOME") .. "/" .. text
  bridge.system({ "mkdir", folder })
  local command = { "sh", "-c", 'echo "$0|$V|${PWD##*/}|"; cat', text }
  local session =
    bridge.session({ name = text, cwd = folder, env = { V = text }, command = command })
  session.pane:wait(bridge.re.quote((text .. "|"):rep(3)))
  session.pane:get_window():rename(text)
  local pane = session.pane:refresh()
  test.equal({ pane.session, pane.window_name }, { text, text })
  test.equal(bridge.tmux("display-message", "-p", "--", ";"), ";")
end)

test("a pane that cannot be made as asked is not made", function()
  local pane = test.shell("taken")
  test.fails("in use", pane.split, pane, { label = "taken" })
  test.fails("cannot be a label", bridge.window, { label = "2" })
  test.fails("no folder", bridge.window, { cwd = "/absent" })
  test.fails("cannot name a session", bridge.session, { name = "a:b" })
  test.fails("not_found", bridge.window, { session = "absent" })
  test.equal(#bridge.panes(), 1)
end)

test("a raw command that is malformed, or waits, does not disturb other tasks", function()
  local pane = test.shell()
  local waiter = bridge.spawn(bridge.tmux, "wait-for", "go")
  bridge.all({
    function() test.fails("unknown command", bridge.tmux, "bogus") end,
    function() test.fails("can't find", bridge.tmux, "kill-pane", "-t", "%99") end,
    function() test.equal(pane:read(), "$") end,
  })
  bridge.tmux("wait-for", "-S", "go")
  waiter:wait()
end)

test("input in a workflow needs a read, and uses it up", function()
  local pane = bridge.window({ command = "cat" }).pane
  test.fails("guard", pane.type, pane, "a")
  pane:read()
  pane:type("a", { enter = true })
  test.fails("guard", pane.keys, pane, "b")
  pane:wait("a\na")
  pane:message("c")
  pane:wait([[^\[tmux-bridge from:outside\] c$]])
  test.match(pane:read({ all = true }), "^a\na\n")
end)

test("panes can be listed while labelled ones close", function()
  local keeper = test.shell("keeper")
  bridge.spawn(function()
    while true do
      test.equal(bridge.panes()[1], keeper)
    end
  end)
  for i = 1, 30 do
    bridge.window({ command = "cat", label = "w-" .. i }):kill()
  end
end)
