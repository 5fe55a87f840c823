local profiles = require("internal.agent.profiles")

test("a process's command line selects its profile", function()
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
    test.equal({ [line] = profiles.name_of({ { pid = 1, argv = argv } }) }, { [line] = want })
  end
end)
