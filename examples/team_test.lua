-- A repository with the team file, in whose bin/ `claude` and `codex` are stand-ins.
local SET_UP = [[
mkdir bin; printf '#!/bin/sh\necho "$@" >~/"${0##*/}"; exec standin' | tee bin/claude >bin/codex
chmod +x bin/*; cp "$0/team.lua" .
git init -q; git add team.lua; git -c user.name=Test -c user.email=test@example.com commit -qm first
]]

test("the team comes up in one worktree, and goes down with it", function()
  local home = os.getenv("HOME")
  local options = { cwd = home, env = { PATH = home .. "/bin:" .. os.getenv("PATH") } }
  test.equal(bridge.system({ "sh", "-ec", SET_UP, test.folder }, options).code, 0)
  local up = bridge.system({ "tmux-bridge", "up", "team.lua" }, options)
  test.match(up.stdout, "^claude .* ready\ncodex .* ready +prompt delivered\nshell .* ready$")
  test.equal(bridge.fs.read(home .. "/codex"), "--no-daemon\n")
  test.equal(bridge.pane("shell"):exec("git branch --show-current").output, "feature\n")
  test.match(bridge.system({ "tmux-bridge", "down" }, options).stdout, "^removed .*/feature$")
  test.equal(bridge.panes(), {})
end)
