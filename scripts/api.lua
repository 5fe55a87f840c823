-- The public functions that are written in Lua. Each names a module in internal/, which is loaded at
-- the function's first use, and after a colon a field of it. The others are in the Go package luamod.
return {
  bridge = {
    rules = "approval.rules:method",
    self = "caller.self:pane",
    step = "runs.steps:method",
  },
  -- Each of these is also a function of `bridge`, for the default server.
  server = {
    approve = "approval.approve",
    broadcast = "messaging.broadcast",
    down = "team.down:method",
    launch = "team.up:launch",
    notify = "cockpit.notify",
    session = "layout.create:session",
    up = "team.up:up",
    window = "layout.create:window",
  },
  pane = {
    agent = "agent.methods:agent",
    answer = "approval.answer",
    ask = "messaging.ask:method",
    exec = "exec.exec",
    get_session = "layout.groups:get_session",
    get_window = "layout.groups:get_window",
    held = "messaging.held:method",
    keys = "input.keys",
    kill = "layout.groups:kill_pane",
    message = "input.message",
    name = "layout.labels:name",
    prompt = "approval.dialogs:prompt",
    send = "messaging.send",
    split = "layout.create:split",
    state = "agent.methods:state",
    type = "input.type",
    wait_state = "agent.methods:wait_state",
  },
}
