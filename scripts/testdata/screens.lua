local profiles = require("internal.agent.profiles")

local captures, names = {}, {}
for line in io.lines("testdata/screens/index.tsv") do
  local name, state, width, height, x, y, visible, alternate, title =
    line:match("^" .. ("([^\t]*)\t"):rep(8) .. "(.*)")
  if name ~= "screen" then
    names[#names + 1] = name
    captures[name] = {
      state = state,
      profile = require("agents." .. name:match("%a+")),
      text = bridge.read_text("testdata/screens/" .. name .. ".ansi"),
      options = {
        width = tonumber(width),
        height = tonumber(height),
        cursor_x = tonumber(x),
        cursor_y = tonumber(y),
        cursor_visible = visible == "1",
        alternate = alternate == "1",
        title = title,
      },
    }
  end
end

local function classify(name, text, changes)
  local capture, options = captures[name], {}
  for key, value in pairs(capture.options) do
    options[key] = changes and changes[key] or value
  end
  return capture.profile.classify(bridge.screen(text or capture.text, options))
end

local function takes_a_paste(seen)
  return (seen.state == "idle" or seen.state == "working") and seen.composer == ""
end

case("every captured screen has its state, whatever the title", function()
  assert(#names > 250)
  for _, name in ipairs(names) do
    local state, seen = captures[name].state, classify(name)
    same(seen.state, state, name)
    same(classify(name, nil, { title = "" }).state, state, name .. " with no title")
    if state == "working" then same(seen.composer ~= "", name:find("draft") ~= nil, name) end
    if state == "asking" then assert(seen.prompt.first_row <= seen.prompt.last_row, name) end
    if state == "starting" then assert(not (seen.prompt and seen.prompt.yes), name) end
  end
end)

case("a half-drawn screen invites no paste and no Enter that the whole one does not", function()
  for _, name in ipairs(names) do
    local whole, rows = classify(name), {}
    for row in captures[name].text:gmatch("(.-)\n") do
      rows[#rows + 1] = row
    end
    for drawn = math.max(#rows - 12, 0), whole.state == "idle" and 0 or #rows - 1 do
      local seen =
        classify(name, table.concat(rows, "\n", 1, drawn) .. ("\n"):rep(#rows - drawn + 1))
      local where = name .. " down to row " .. drawn
      assert(seen.state ~= "idle" and (takes_a_paste(whole) or not takes_a_paste(seen)), where)
    end
  end
end)

case("the composer's text", function()
  for _, agent in ipairs({ "claude", "codex", "gemini", "opencode" }) do
    for _, size in ipairs({ "-60x20", "-120x40" }) do
      local function composer(name) return classify(agent .. "/" .. name .. size).composer end
      same(composer("draft"), "half typed thought", agent)
      same(composer("draft-multiline"), "first line\nsecond line", agent)
      same(composer("working-with-draft"), "a follow-up message", agent)
      local placeholder = require("agents." .. agent).submit.placeholder
      assert(composer("draft-long-paste"):find("^" .. placeholder .. "$"), agent)
    end
  end
  same(classify("opencode/draft-wide-200x60").composer, "a draft", "beside the sidebar")
  same(classify("claude/asking-with-draft-120x40").composer, "a message", "below a dialog")
end)

case("what a dialog asks, and the key for yes", function()
  for name, want in pairs({
    ["claude/asking-command-60x20"] = { "command", "touch x", "1" },
    ["claude/asking-edit-deep-100x30"] = { "edit", "sub/dir/new.txt", "1" },
    ["claude/asking-change-60x30"] = { "edit", "f.txt", "1" },
    ["claude/asking-two-lines-60x30"] = { "command", "touch a\ntouch b", "1" },
    ["claude/asking-subagent-60x30"] = { "command", "touch sub", "1" },
    ["claude/asking-with-draft-120x40"] = { "command", "touch g4", false },
    ["claude/asking-amend-60x30"] = { "edit", "f.txt", false },
    ["claude/asking-read-60x30"] = { "other", false, "1" },
    ["claude/asking-question-60x30"] = { "other", false, false },
    ["claude/starting-trust-60x20"] = { "trust", false, false },
    ["codex/asking-command-60x20"] = { "command", "touch x", "y" },
    ["codex/asking-mimic-60x30"] = { "command", "touch b\n\n$ touch a", "y" },
    ["codex/asking-workdir-60x30"] = { "command", "touch b", "y" },
    ["codex/asking-edit-60x20"] = { "edit", "/tmp/demo/notes.txt", "y" },
    ["codex/asking-two-files-60x30"] = { "edit", false, "y" },
    ["codex/asking-menu-60x20"] = { "other", false, false },
    ["codex/starting-trust-120x40"] = { "trust", false, false },
    ["gemini/asking-command-60x20"] = { "command", "touch x", "1" },
    ["gemini/asking-edit-120x40"] = { "edit", "notes.txt", "1" },
    ["gemini/asking-small-40x12"] = { "command", false, "1" },
    ["gemini/starting-trust-60x20"] = { "trust", false, false },
    ["opencode/asking-wide-200x60"] = { "command", "touch x", "Enter" },
    ["opencode/asking-second-200x60"] = { "command", "touch x", false },
    ["opencode/asking-always-200x60"] = { "other", false, false },
    ["opencode/asking-edit-60x20"] = { "edit", "notes.txt", "Enter" },
    ["opencode/asking-outside-60x30"] = { "other", false, "Enter" },
  }) do
    local p = classify(name).prompt
    same({ p.kind, p.command or p.path or false, p.yes and p.yes[1] or false }, want, name)
  end
end)

case("only one plain row in Claude's dialog is known to be whole", function()
  for _, name in ipairs(names) do
    local p = classify(name).prompt
    local doubtful = bridge.re.match(name, "^[^c]|^codex|long|-lines?-|mimic|padded|outside|small")
    if p and doubtful then same(p.whole, false, name) end
  end
  same(classify("claude/asking-command-60x20").prompt.whole, true)
  same(classify("claude/asking-edit-120x40").prompt.whole, true)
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
    same(profiles.of({ { pid = 1, argv = argv } }), want, line)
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
