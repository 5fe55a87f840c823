-- Drives one real CLI with nothing but its profile. Arguments: the pane and the agent's name.
local pane = bridge.pane(arg[1])
local name, profile = pane:agent()
local submit = profile.submit

local function same(got, want)
  got, want = bridge.json.encode(got), bridge.json.encode(want)
  if got ~= want then error(("got %s, want %s"):format(got, want), 2) end
end

local function eventually(what, test)
  return pane:watch(test, { what = what, timeout = 60, every = 0.1 })
end

local function await(state, test)
  return eventually(state, function(screen)
    local now, seen = pane:state(screen)
    return now == state and (not test or test(seen)) and seen, now .. " by " .. seen.rule
  end)
end

local function keys(...) bridge.tmux("send-keys", "-t", pane.id, ...) end

---Submits a message in the given state, and returns functions that wait for its start and its end.
local function send(state, text)
  await(state, function(seen) return seen.composer == "" end)
  local id = bridge.text.id()
  local turn, header = profile.turn(pane, id, bridge.now()), "[id:" .. id .. "] "
  for _, piece in ipairs(submit.pieces and submit.pieces(header, text) or { header .. text }) do
    bridge.tmux("set-buffer", "-b", id, "--", piece)
    bridge.tmux("paste-buffer", "-b", id, "-d", "-p", "-r", "-t", pane.id)
  end
  await(state == "idle" and "draft" or state, function(seen)
    local ending = text:gsub("%s", ""):sub(-8)
    return seen.composer:gsub("%s", ""):sub(-8) == ending or seen.composer:find(submit.placeholder)
  end)
  bridge.sleep(submit.settle and 4 * submit.settle(#text) or 0) -- this test never presses twice
  keys(state == "idle" and submit.key or submit.queue_key)
  return function()
    return eventually("the end of the turn", function()
      local now = turn()
      return now and now.status ~= "working" and now, now and now.status or "not stored"
    end)
  end, function() eventually("the stored message", turn) end
end

local function interrupt()
  keys("Escape")
  if name == "opencode" then
    pane:wait("again to", { timeout = 60 })
    keys("Escape")
  end
end

local function dialog(text)
  local finish = send("idle", text)
  local prompt = await("asking", function(seen) return seen.prompt.yes end).prompt
  local calls = eventually("a pending call", function()
    local calls = profile.pending(pane)
    return calls[1] and calls
  end)
  bridge.sleep(4 * (submit.dialog_delay or 0))
  return prompt, calls, finish
end

same(name, arg[2])

local long = {}
for i = 1, 300 do
  long[i] = ("- line %04d of the long answer"):format(i)
end
same((send("idle", "mock:long 300")().text:gsub("\n$", "")), table.concat(long, "\n"))

for i, size in ipairs({ { 40, 12 }, { 60, 20 }, { 200, 60 } }) do
  bridge.tmux("resize-window", "-t", pane.id, "-x", size[1], "-y", size[2])
  pane:wait_quiet(1, { timeout = 60 })
  assert(send("idle", ("word "):rep(70) .. "mock:say wrapped")().text:find("^wrapped ?$"))
  local command = ("touch made%d; echo %s end"):format(i, ("word "):rep(size[2] - 4))
  local prompt, calls, finish = dialog("mock:run " .. command)
  same(prompt.whole, false)
  same(calls, { { id = assert(calls[1].id), kind = "command", command = command, cwd = pane.cwd } })
  keys(unpack(prompt.yes))
  assert(finish().text:find("^ACK %d+$"))
  same({ bridge.read_text("made" .. i), profile.pending(pane) }, { "", {} })
end

local prompt, calls, finish = dialog("mock:edit sub/new.txt")
same({ prompt.kind, #calls, calls[1].path }, { "edit", 1, pane.cwd .. "/sub/new.txt" })
keys(unpack(prompt.no))
same(finish().status, "interrupted")

local failed = send("idle", "mock:error 400")()
assert(failed.status == "error" and failed.text:find("mock failure"))

local first, started = send("idle", "mock:drip 6")
started()
local second = send("working", "a\nb\nc\n/tmp/d.png\ne\nmock:say queued")
assert(first().text:find("^Part 1.*Part 6 of the answer.%s*$"))
assert(second().text:find("^queued ?$"))

finish, started = send("idle", "mock:slow 60")
started()
await("working")
interrupt()
same(finish().status, "interrupted")
