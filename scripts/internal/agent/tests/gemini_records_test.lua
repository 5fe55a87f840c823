-- Gemini CLI's conversations.
local stored = require("conversations")
local append, fake_pane = stored.append, stored.fake_pane
local text_of, open_calls = stored.text_of, stored.open_calls

test("text is no answer while the screen shows work", function()
  local pane, _, lines = fake_pane("gemini")
  append(pane.path, table.concat(lines))
  local turn = pane.turn("bbb4")
  test.equal(turn(), { status = "working" })
  pane.resting = true
  test.equal(turn(), { status = "done", text = "last" })
end)

test("the screen names a conversation, and rules out only other folders", function()
  local pane, conversation = fake_pane("gemini")
  local function chat(project, id, said, command)
    local folder = pane.home .. "/.gemini/tmp/" .. project
    os.remove(folder .. "/.project_root")
    append(folder .. "/.project_root", "/tmp/" .. project)
    local call = { id = "1", name = "run_shell_command", args = { command = command } }
    for _, record in ipairs({
      { sessionId = id },
      { id = "1", type = "user", content = "The same opening words for all." },
      { id = "2", type = "user", content = said },
      { id = "3", type = "gemini", toolCalls = { call } },
    }) do
      append(folder .. "/chats/" .. id .. ".jsonl", bridge.json.encode(record) .. "\n")
    end
  end
  chat("demo", "a", "Rename the **parser's** `tokens`", "a")
  chat("demo", "b", "Traduis la préface en français", "b")
  chat("elsewhere", "c", "Measure the start-up time", "c")
  for screen, want in pairs({
    ["> The same opening words for all."] = { false, 3 },
    ["│ Rename the par │\n│ ser's tokens │"] = { "a", 2 },
    ["> Traduis la préface en français"] = { "b", 2 },
    ["> Measure the start-up time"] = { "c", 3 },
    ["Rename the parser's tokens\nMeasure the start-up time"] = { false, 3 },
  }) do
    pane.shown.lines = { screen }
    test.equal(
      { [screen] = { (conversation:current() or {}).id or false, #open_calls(conversation) } },
      { [screen] = want }
    )
  end
  pane.shown.lines = { "> Traduis la préface en français" }
  local elsewhere = {}
  for _, call in ipairs(conversation:calls()) do
    elsewhere[call.command] = call.elsewhere or false
  end
  test.equal(elsewhere, { a = true, b = false })
end)

test("a conversation is found after another Gemini has deleted its first record", function()
  local pane, _, lines = fake_pane("gemini")
  append(pane.path, table.concat(lines, "", 2))
  pane.resting = true
  test.equal(pane.turn("bbb4")(), { status = "done", text = "last" })
end)

test("under the sandbox, a subagent's call stands for the one that waits for it", function()
  local pane, conversation = fake_pane("gemini")
  local chats = pane.home .. "/.cache/.gemini/tmp/demo/chats/"
  local parent = text_of("gemini-resumed.jsonl"):match('^.-"status":"scheduled".-\n')
  append(chats .. "session.jsonl", parent)
  test.equal(open_calls(conversation), { "tool invoke_agent" })
  local child = text_of("gemini-child.jsonl"):match('^.-"status":"scheduled".-\n')
  append(chats .. parent:match('"sessionId":"(.-)"') .. "/child.jsonl", child)
  test.equal(open_calls(conversation), { "command touch sub" })
end)
