-- Codex's conversations.
local stored = require("conversations")
local append, fake_pane = stored.append, stored.fake_pane
local lines_of, text_of = stored.lines_of, stored.text_of
local open_calls, open_calls_during = stored.open_calls, stored.open_calls_during

---A Codex record of this moment.
local function codex_record(type, payload)
  local record = { timestamp = os.date("!%Y-%m-%dT%H:%M:%SZ"), type = type, payload = payload }
  return bridge.json.encode(record) .. "\n"
end

local function script(id, source)
  return codex_record("response_item", { call_id = id, name = "exec", input = source })
end

test("a script that yields stays open until it is seen to end", function()
  local pane, conversation = fake_pane("codex")
  local changes = open_calls_during(pane, conversation, "codex-scripts.jsonl")
  test.equal(changes, { "tool spawn_agent", "", "command touch later", "" })
  pane, conversation = fake_pane("codex")
  append(
    pane.path,
    (text_of("codex-scripts.jsonl"):gsub("Script completed", "Script running with cell ID 1"))
  )
  test.equal(open_calls(conversation), { "command touch later" })
end)

test("the calls in a script are found, and one that cannot be read is in doubt", function()
  for source, want in pairs({
    ['await Promise.all([tools.exec_command({cmd: "a"}), tools.mcp__x__y({z: 1})])'] = {
      "command a",
      "tool mcp__x__y",
    },
    ['tools.apply_patch("*** Add File: a\\n+x")'] = { "edit /tmp/demo/a" },
    ['tools.apply_patch("nothing")'] = { "other apply_patch" },
    ['tools.exec_command({cmd: load("x")})'] = { "other exec" },
    ['tools.exec_command({cmd: "a", shell: "python3"})'] = { "other exec_command" },
    ['tools.exec_command({cmd: "a", workdir: 1})'] = { "other exec_command" },
    ['tools.exec_command({cmd: "cd b; apply_patch <<EOF\\nEOF"})'] = { "other exec_command" },
    ['tools.write_stdin({session_id: 1, chars: "rm x\\n"})'] = { "other write_stdin" },
    ["tools.write_stdin({session_id: 1})"] = { "tool write_stdin" },
    ['text("no call")'] = {},
  }) do
    local pane, conversation, lines = fake_pane("codex")
    local notify =
      codex_record("response_item", { call_id = "1", name = "exec", output = "Script completed" })
    append(pane.path, lines[1] .. script("1", source) .. notify)
    test.equal({ [source] = open_calls(conversation) }, { [source] = want })
    for _, call in ipairs(conversation:calls()) do
      test.equal({ source, call.doubt ~= nil }, { source, call.kind == "other" })
    end
  end
end)

test("open files name the conversation, or narrow the candidates", function()
  local pane, conversation = fake_pane("codex")
  local head = lines_of("codex-scripts.jsonl")[1]
  local id = bridge.json.decode(head).payload.id
  local function rollout(name, text)
    local path = pane.path:gsub("%.jsonl", "-" .. name .. "%0")
    append(path, text)
    return path
  end
  local function run(command) return script("1", 'tools.exec_command({cmd: "' .. command .. '"})') end
  local own =
    rollout(id, head .. codex_record("event_msg", { type = "user_message", message = "go" }))
  local other = rollout("b", head:gsub(id:gsub("%p", "%%%0"), "b") .. run("other"))
  pane.open[7] = { own, pane.home .. "/.codex/thread-writer-locks/" .. id .. ".lock" }
  test.equal(conversation:current(), { id = id, path = own })
  test.equal({ conversation:activity(), open_calls(conversation) }, { "working", {} })
  append(own, run("own"))
  test.equal(conversation:activity(), nil) -- a dialog may be open
  local child = rollout("c", text_of("codex-child.jsonl") .. run("child"))
  test.equal(open_calls(conversation), { "command child", "command own" })

  pane.open[7][3] = pane.home .. "/.codex/thread-writer-locks/d.lock"
  test.equal(conversation:current(), nil) -- after /new
  pane.open = { [8] = { other, child } }
  test.equal(open_calls(conversation), { "command child", "command other", "command own" })
  append(pane.home .. "/.codex/app-server-daemon/daemon.pid", '{"pid": 8}')
  test.equal(open_calls(conversation), { "command child", "command other" })
end)

test("a turn that was killed does not count as work", function()
  for _, times in ipairs({ { started = 5, said = 10 }, { started = 100, said = 60 } }) do
    local pane, conversation, lines = fake_pane("codex")
    local path = pane.path:gsub("%.jsonl", "-a%0")
    local said = codex_record("event_msg", { type = "user_message", message = "go" })
    append(
      path,
      lines[1] .. said:gsub("%d+%-[%dT:-]+", os.date("!%Y-%m-%dT%H:%M:%S", os.time() - times.said))
    )
    pane.started, pane.open[7] = os.time() - times.started, { path, "/thread-writer-locks/a.lock" }
    test.equal(select(2, conversation:activity()), "the last turn has no recent record")
  end
end)

test("text above Codex's banner is an earlier conversation's", function()
  local pane, conversation = fake_pane("codex")
  append(pane.path, text_of("codex-0.142.5.jsonl"))
  pane.shown.lines = { "│ >_ OpenAI Codex (v0.142.5) │", "› [id:aaa5] mock:error 400" }
  test.equal(conversation:current().path, pane.path)
  pane.shown.lines[3] = pane.shown.lines[1]
  test.equal(conversation:current(), nil)
end)

test("a patch names every file that it changes", function()
  local patch = "*** Begin Patch\n*** Update File: a\n*** Move to: ../b\n*** Delete File: /c \n"
  local want = { kind = "edit", cwd = "/p", paths = { "/p/a", "/p/../b", "/c" } }
  test.equal(require("lib.stored").patch("/p", patch), want)
end)
