-- The stand-in agent of the tests and the demo (cmd/standin).

---Its last row names its state, and it hides the cursor while it draws.
---@param screen bridge.Screen
---@return bridge.State?, string?
local function clue(screen)
  local mode = screen.lines[screen.height]:match("^stand%-in agent · (%a+)")
  if not screen.cursor_visible then return "unknown", "the screen is half drawn" end
  if mode == "starting" or mode == "working" then return mode, "its last row" end
end

---@param agent bridge.RecordsAgent
---@return bridge.Source
local function conversation(agent)
  local id = tostring(agent.process.pid)
  return { id = id, path = agent.env.HOME .. "/.standin/" .. id .. ".jsonl" }
end

---@type bridge.Records
local records = {
  current = conversation,
  list = function(agent) return { conversation(agent) } end,
  stores_every_ending = true,
  tools = { shell = { command = "command" }, write = { path = "path" } },
  reader = function(emit)
    return function(r)
      if r.type == "user" then
        emit("message", { text = r.text or "" })
      elseif r.type == "call" then
        emit("call", { id = r.id, tool = r.tool, arguments = r.arguments, cwd = r.cwd })
      elseif r.type == "result" then
        emit("result", { id = r.id, text = r.text })
      elseif r.type == "done" or r.type == "interrupted" or r.type == "error" then
        if r.type == "done" then emit("text", { text = r.text or "" }) end
        emit("turn_end", { status = r.type, text = r.text })
      end
    end
  end,
}

---@type bridge.Profile
return {
  program = "standin",
  clue = clue,
  signature = "^stand-in agent · ",
  submit = {
    queue_key = "Tab",
    always_queue = true,
    mentions = "none",
    blocked = "^! Blocked: (.*)",
  },
  records = records,
}
