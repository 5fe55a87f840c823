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
    down = "team.down",
    launch = "team.methods:launch",
    notify = "cockpit.notify",
    session = "layout.methods:session",
    up = "team.methods:up",
    window = "layout.methods:window",
  },
  pane = {
    agent = "agent.methods:agent",
    answer = "approval.answer",
    ask = "messaging.ask:method",
    exec = "exec.exec",
    get_session = "layout.methods:get_session",
    get_window = "layout.methods:get_window",
    held = "messaging.held:method",
    keys = "input.keys",
    kill = "layout.methods:kill",
    message = "input.message",
    name = "layout.methods:name",
    prompt = "approval.dialogs:prompt",
    send = "messaging.send",
    split = "layout.methods:split",
    state = "agent.methods:state",
    type = "input.type",
    wait_state = "agent.methods:wait_state",
  },
}
