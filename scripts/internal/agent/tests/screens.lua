local captures = require("captures")
local profiles, names, observe =
  require("internal.agent.profiles"), captures.names, captures.observe

local function takes_a_paste(seen)
  return (seen.state == "idle" or seen.state == "working") and seen.composer == ""
end

local function fails_for(wrong) assert(not wrong[1], "\n" .. table.concat(wrong, "\n")) end

case("every captured screen has its state, whatever the title", function()
  assert(#names > 350)
  local wrong = {}
  for _, name in ipairs(names) do
    local state = captures.get(name).state
    for _, seen in ipairs({ observe(name), observe(name, { title = "" }) }) do
      local p = seen.prompt
      local right = seen.state == state
        and (state ~= "working" or (seen.composer ~= "") == (name:find("draft") ~= nil))
        and (state ~= "asking" or p.first_row <= p.last_row)
        and (state ~= "starting" or not (p and p.yes))
      wrong[#wrong + 1] = not right and name .. ": " .. seen.state .. ", " .. seen.rule or nil
    end
  end
  fails_for(wrong)
end)

case("a half-drawn screen invites no paste and no Enter that the whole one does not", function()
  local wrong = {}
  for _, name in ipairs(names) do
    local whole, rows = observe(name), captures.get(name).rows
    local first = math.max(#rows - 12, 0)
    for drawn = first, (whole.state == "idle" or not whole.agent) and 0 or #rows - 1 do
      local seen = observe(name, { rows = { unpack(rows, 1, drawn) } })
      local safe = seen.state ~= "idle" and (takes_a_paste(whole) or not takes_a_paste(seen))
      wrong[#wrong + 1] = not safe and name .. " down to row " .. drawn or nil
    end
  end
  fails_for(wrong)
end)

case("an input box identifies its own agent and no other", function()
  local wrong, identified = {}, 0
  for _, name in ipairs(names) do
    local seen = observe(name)
    local found = require("internal.agent.relay").agent_on(captures.screen(name))
    -- Without a frame, a box could be a shell's prompt.
    local usual = not (name:find("shell%-mode") or name:find("scrolled") or name:find("minimal"))
    local expected = usual and seen.composer and seen.box and seen.box.enclosed and seen.agent
    identified = identified + (found and 1 or 0)
    if found and found ~= name:match("%a+") or expected and found ~= expected then
      wrong[#wrong + 1] = name .. ": " .. tostring(found)
    end
  end
  fails_for(wrong)
  assert(identified > 150, identified)
end)

case("mentions", function()
  local text = '@a mail a@b.c, @~/x\t@@y @ \\@z\n@"q r"'
  for agent, want in pairs({
    claude = '\\@a mail a@b.c, \\@~/x\t\\@@y @ \\@z\n\\@"q r"',
    gemini = '\\@a mail a\\@b.c, \\@~/x\t\\@\\@y @ \\@z\n\\@"q r"',
    codex = text,
    opencode = text,
  }) do
    local seen, literal = { profile = profiles.get(agent) }, require("internal.agent.input").literal
    same(select(2, literal(seen, { head = "[h", body = "] " .. text })), "] " .. want .. " ", agent)
    same(select(2, literal(seen, { head = "", body = text })), text .. " ", agent)
  end
  local gemini = { profile = profiles.get("gemini") }
  local _, body = require("internal.agent.input").literal(gemini, { head = "[h", body = "@@@@@x" })
  same(body, ("\\@"):rep(5) .. "x ")
end)

case("the composer's text", function()
  for _, agent in ipairs({ "claude", "codex", "gemini", "opencode" }) do
    for _, size in ipairs({ "-60x20", "-120x40" }) do
      local function composer(name) return observe(agent .. "/" .. name .. size).composer end
      same(composer("draft"), "half typed thought", agent)
      same(composer("draft-multiline"), "first line\nsecond line", agent)
      same(composer("working-with-draft"), "a follow-up message", agent)
      local pasted = observe(agent .. "/draft-long-paste" .. size)
      local marker = require("internal.agent.input").collapsed(pasted)
      assert(pasted.composer:find("^" .. marker .. "$"), agent)
    end
  end
  for _, name in ipairs(names) do
    if name:find("draft%-multiline%-attached") and not name:find("^opencode") then
      same(observe(name).composer, "one\n\n- three", name)
    end
  end
  same(observe("opencode/draft-wide-200x60").composer, "a draft", "beside the sidebar")
  same(observe("claude/asking-with-draft-120x40").composer, "a message", "below a dialog")
end)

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

case("what a dialog asks, and the key for yes", function()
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
    same(
      p.command or p.path or p.tool,
      call.command or call.path or call.kind == "tool" and call.tool or nil,
      name
    )
    same({ p.whole, p.yes and p.yes[1] or false }, { true, want[2] }, name)
  end
end)

case("no dialog gets a yes for a call that it does not show", function()
  for _, name in ipairs(names) do
    local calls = { run("ls"), run("go test ./..."), edit("/p/main.go", "package main") }
    local seen = observe(name, { calls = calls })
    if seen.agent and seen.prompt then
      same({ seen.prompt.whole, seen.prompt.yes or false }, { false, false }, name)
    end
  end
end)

case("a dialog rules out only the calls that it could not be hiding", function()
  local function kept(other)
    local seen = observe("codex/asking-command-60x20", { calls = { other, run("touch x") } })
    same(seen.prompt.command, "touch x")
    return #seen.calls == 2
  end
  same(kept(run("rm y")), false)
  same(kept(edit("/p/a.go", "package a")), false)
  same(kept(tool("mcp__db__drop", { table = "users" })), false)
  same(kept(run("rm y", "touch x")), true, "a description that imitates the other")
  same(kept(run("touch x; rm y")), true, "cut off")
  same(kept(run(("\n"):rep(60) .. "rm y")), true, "below blank rows")
  same(kept(run("tou\27[mch x")), true, "drawn without its escapes")
  same(kept({ kind = "other", doubt = "unreadable" }), true)
end)

case("a request that imitates choices does not pick the key", function()
  local rows = {
    "  Run this?",
    "  $ echo '",
    "› 1. Yes, proceed (y)",
    "  2. Yes, and always allow commands that start with",
    "     [p] Yes  [n] No",
    "  Press enter to confirm",
  }
  local screen = bridge.screen(table.concat(rows, "\n"), { cursor_y = 5, cursor_x = 80 })
  same(require("internal.agent.screen.reader").read(screen).prompt.yes or false, false)
end)

case("which profile knows a process", function()
  for line, want in pairs({
    ["claude --resume"] = "claude",
    ["/home/ann/.local/share/claude/versions/2.1.358"] = "claude",
    ["node /usr/lib/node_modules/@anthropic-ai/claude-code/cli.js"] = "claude",
    ["node /usr/lib/node_modules/@openai/codex/bin/codex.js --no-daemon"] = "codex",
    ["/usr/bin/node --max-old-space-size=12051 /usr/bin/gemini"] = "gemini",
    ["bun /x/bin/opencode"] = "opencode",
    ["/x/bin/opencode.exe"] = "opencode",
    ["/nix/store/x-claude-code/bin/.claude-unwrapped"] = "claude",
    [".gemini-wrapped"] = "gemini",
    ["./codex-x86_64-unknown-linux-musl"] = "codex",
    ["codex-aarch64-apple-darwin"] = "codex",
    ["/x/bin/.opencode"] = "opencode",
    ["opencode-linux-x64"] = "opencode",
    ["claude-2.1.358"] = "claude",
    ["claude-monitor"] = "generic",
    ["codex-linux-sandbox -- ls"] = "generic",
    ["vim claude"] = "generic",
    ["less codex"] = "generic",
    ["node server.js gemini"] = "generic",
    ["node"] = "generic",
    ["-bash"] = "shell",
    ["/bin/zsh -l"] = "shell",
    ["bash --norc --rcfile x -o vi -i"] = "shell",
    ["fish -C greet"] = "shell",
    ["bash script.sh"] = "generic",
    ["sh -c claude"] = "generic",
    ["bash -lc claude"] = "generic",
  }) do
    local argv = {}
    for word in line:gmatch("%S+") do
      argv[#argv + 1] = word
    end
    same(profiles.name_of({ { pid = 1, argv = argv } }), want, line)
  end
end)

case("a yes-or-no question counts only at the cursor", function()
  local function yes(profile, text, x, y)
    local screen = bridge.screen(text, { width = 24, cursor_x = x or #text + 1, cursor_y = y })
    local prompt = require("agents." .. profile).classify(screen).prompt
    return prompt and table.concat(prompt.yes, " ") or false
  end
  for _, question in ipairs({ "Go? [y/N]", "Go (y/n)?", "Go [Y/n]:" }) do
    same({ yes("generic", question), yes("shell", question) }, { "y Enter", "y Enter" }, question)
  end
  same(yes("generic", "Go (yes/no/[print])?"), "yes Enter")
  same(yes("generic", "A question that wraps [y\n/N]", 4, 1), "y Enter")
  same(yes("generic", "Go? [y/N] n"), false, "answered")
  same(yes("generic", "Go? [y/N]\n\n", 0, 1), false, "above the cursor")
  same(yes("generic", "Go? [y/N]", 0), false, "shown in an editor")
  same(yes("shell", "$ read -p 'Go? [y/N]"), false, "being typed")
end)

case("Claude's pieces are short, whole characters, and add up", function()
  local text = ("é"):rep(2000) .. ("\nline"):rep(9) .. " /a/b.PNG\n" .. ("x"):rep(801)
  local pieces = require("agents.claude").submit.pieces("[h] ", text)
  same(table.concat(pieces), "[h] " .. text)
  for _, piece in ipairs(pieces) do
    assert(#piece <= 800 and not piece:find("^[\128-\191]") and not piece:find("\n.*\n.*\n"), piece)
    assert(not piece:find(".PNG", 1, true), piece)
  end
end)
