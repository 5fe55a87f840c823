-- Drives one real CLI through the Lua API. Arguments: the pane and the agent's name.
local pane, agent = bridge.pane(arg[1]), arg[2]
local patience = { timeout = 60 }

local function same(got, want)
  got, want = bridge.json.encode(got), bridge.json.encode(want)
  if got ~= want then error(("got %s, want %s"):format(got, want), 2) end
end

---Starts a turn. Its task gives what `pcall` of `ask` does.
local function begin(text) return bridge.spawn(pcall, pane.ask, pane, text, patience) end

local function fails(turn, kind)
  local ok, failure = turn:wait()
  assert(not ok and failure.kind == kind, tostring(failure))
  return tostring(failure)
end

local function dialog(text)
  local turn = begin(text)
  pane:wait_state("asking", patience)
  return assert(pane:prompt()), turn
end

local function refuse(prompt, turn)
  pane:answer(prompt, "no")
  fails(turn, "interrupted_turn")
end

local function ask_at_size(width, height)
  bridge.tmux("resize-window", "-t", pane.id, "-x", width, "-y", height)
  pane:wait_quiet(1, patience)
  assert(pane:ask(("word "):rep(70) .. "mock:say wrapped", patience):find("^wrapped ?$"))
end

local function escape() bridge.tmux("send-keys", "-t", pane.id, "Escape") end

same((pane:agent()), agent)

-- A dialog this small may show nothing of its request, but it is seen and can be refused.
ask_at_size(40, 12)
refuse(dialog("mock:run touch refused"))

for i, size in ipairs({ { 60, 20 }, { 200, 60 } }) do
  ask_at_size(unpack(size))
  local command = ("touch made%d; echo %s end"):format(i, ("word "):rep(size[2] - 4))
  local prompt, turn = dialog("mock:run " .. command)
  same({ prompt.kind, prompt.command, prompt.cwd }, { "command", command, pane.cwd })
  pane:answer(prompt, "yes")
  assert(select(2, turn:wait()):find("^ACK %d+$"))
  same({ bridge.read_text("made" .. i), pane:prompt() }, { "" })
end

local prompt, turn = dialog("mock:edit sub/new.txt")
same({ prompt.kind, prompt.path }, { "edit", pane.cwd .. "/sub/new.txt" })
refuse(prompt, turn)
assert(not bridge.fs.stat("sub/new.txt") and not bridge.fs.stat("refused"))

assert(fails(begin("mock:error 400"), "agent"):find("mock failure"))

turn = begin("mock:drip 50")
pane:wait("Part 2 of", patience)
escape()
if agent == "opencode" then
  pane:wait("again to", patience)
  escape()
end
fails(turn, "interrupted_turn")

-- Gemini CLI and OpenCode keep retrying at a usage limit.
if agent == "claude" or agent == "codex" then
  assert(fails(begin("mock:limit 3600"), "agent"):find("limit"))
end
