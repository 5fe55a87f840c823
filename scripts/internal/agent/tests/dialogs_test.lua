local captures = require("captures")
local names, observe = captures.names, captures.observe

local function run(command, description)
  local arguments = { command = command, description = description }
  return { kind = "command", command = command, arguments = arguments }
end
local function edit(path, content)
  return { kind = "edit", path = path, paths = { path }, arguments = { path, content } }
end
local function tool(name, arguments, kind)
  return { kind = kind or "tool", tool = name, arguments = arguments }
end

test("a dialog is matched with its stored call, and has the right key for yes", function()
  local question = tool("question", { { question = "Which?" } }, "question")
  for name, want in pairs({
    ["claude/asking-command-60x20"] = { run("touch x"), "1" },
    ["claude/asking-edit-deep-100x30"] = { edit("/p/sub/dir/new.txt"), "1" },
    ["claude/asking-two-lines-60x30"] = { run("touch a\ntouch b"), "1" },
    ["claude/asking-subagent-60x30"] = { run("touch sub"), "1" },
    ["claude/asking-with-draft-120x40"] = { run("touch g4"), false },
    ["claude/asking-amend-60x30"] = { edit("/p/f.txt"), false },
    ["claude/asking-read-60x30"] = { tool("Read", { file_path = "/home/ann/env.sh" }), "1" },
    ["claude/asking-question-60x30"] = { question, false },
    ["codex/asking-command-attached-80x24"] = { run("touch x"), "1" },
    ["codex/asking-mimic-60x30"] = { run("touch b\n\n$ touch a"), "1" },
    ["codex/asking-edit-60x20"] = { edit("/tmp/demo/notes.txt"), "1" },
    ["gemini/asking-command-60x20"] = { run("touch x"), "1" },
    ["gemini/asking-edit-120x40"] = { edit("/p/notes.txt"), "1" },
    ["opencode/asking-wide-200x60"] = { run("touch x"), "Enter" },
    ["opencode/asking-command-attached-80x24"] = { run("touch x"), "Enter" },
    ["opencode/asking-second-200x60"] = { run("touch x"), false },
    ["opencode/asking-edit-60x20"] = { edit("/p/notes.txt"), "Enter" },
    ["opencode/asking-question-60x30"] = { question, false },
  }) do
    local call = want[1]
    local p = observe(name, { calls = { call } }).prompt
    test.equal(
      { [name] = p.command or p.path or p.tool },
      { [name] = call.command or call.path or call.kind == "tool" and call.tool or nil }
    )
    test.equal(
      { [name] = { p.whole, p.yes and p.yes[1] or false } },
      { [name] = { true, want[2] } }
    )
  end
end)

test("no dialog gets a yes for a call that it does not show", function()
  local no_dialog, checked = { idle = true, draft = true, working = true }, 0
  for _, name in ipairs(names) do
    if captures.has_profile(name) and not no_dialog[captures.get(name).state] then
      local calls = { run("ls"), run("go test ./..."), edit("/p/main.go", "package main") }
      local prompt = observe(name, { calls = calls }).prompt
      if prompt then
        test.equal({ name, prompt.whole, prompt.yes or false }, { name, false, false })
        checked = checked + 1
      end
    end
  end
  assert(checked > 50, checked)
end)

test("a dialog rules out only the calls that it could not be hiding", function()
  local function kept(other)
    local seen = observe("codex/asking-command-60x20", { calls = { other, run("touch x") } })
    test.equal(seen.prompt.command, "touch x")
    return #seen.calls == 2
  end
  test.equal(kept(run("rm y")), false)
  test.equal(kept(edit("/p/a.go", "package a")), false)
  test.equal(kept(tool("mcp__db__drop", { table = "users" })), false)
  test.equal(kept(run("rm y", "touch x")), true) -- a description that imitates the other
  test.equal(kept(run("touch x; rm y")), true) -- cut off
  test.equal(kept(run(("\n"):rep(60) .. "rm y")), true) -- below blank rows
  test.equal(kept(run("tou\27[mch x")), true) -- drawn without its escapes
  test.equal(kept({ kind = "other", doubt = "unreadable" }), true)

  local function elsewhere(call)
    call.elsewhere = true
    return call
  end
  local long = ("rm y; "):rep(100)
  test.equal(kept(run(long)), true)
  test.equal(kept(elsewhere(run(long))), false)
  test.equal(kept(elsewhere(run(long, "touch x"))), true)
  test.equal(kept(elsewhere(run(long .. "\27[m"))), true)
end)

test("a command that imitates the choices of a dialog does not decide the key for yes", function()
  local rows = {
    "  Run this?",
    "  $ echo '",
    "› 1. Yes, proceed (y)",
    "  2. Yes, and always allow commands that start with",
    "     [p] Yes  [n] No",
    "  Press enter to confirm",
  }
  local screen = bridge.screen(table.concat(rows, "\n"), { cursor_y = 5, cursor_x = 80 })
  test.equal(require("internal.agent.screen.reader").read(screen).prompt.yes or false, false)
end)

test("a yes-or-no question counts only at the cursor", function()
  local function yes(profile, text, x, y)
    local screen = bridge.screen(text, { width = 24, cursor_x = x or #text + 1, cursor_y = y })
    local prompt = require("agents." .. profile).classify(screen).prompt
    return prompt and table.concat(prompt.yes, " ") or false
  end
  for _, question in ipairs({ "Go? [y/N]", "Go (y/n)?", "Go [Y/n]:" }) do
    test.equal(
      { [question] = { yes("generic", question), yes("shell", question) } },
      { [question] = { "y Enter", "y Enter" } }
    )
  end
  test.equal(yes("generic", "Go (yes/no/[print])?"), "yes Enter")
  test.equal(yes("generic", "A question that wraps [y\n/N]", 4, 1), "y Enter")
  test.equal(yes("generic", "Go? [y/N] n"), false) -- answered
  test.equal(yes("generic", "Go? [y/N]\n\n", 0, 1), false) -- above the cursor
  test.equal(yes("generic", "Go? [y/N]", 0), false) -- shown in an editor
  test.equal(yes("shell", "$ read -p 'Go? [y/N]"), false) -- being typed
end)
