local fs = bridge.fs
local REPO = fs.stat(os.getenv("HOME")).path .. "/my #{repo} $x"
local FILE, TREES = REPO .. "/team.lua", REPO .. "/.worktrees/"

local function sh(folder, code)
  local result = bridge.system({ "sh", "-ec", code }, { cwd = folder })
  assert(result.code == 0, result.stderr)
  return result.stdout
end

-- Commits a repository whose team has a member for each branch.
local function repository(branches)
  local members = {}
  for i, branch in ipairs(branches) do
    members[i] = ('{ "m%d", cwd = "sub", worktree = %q }'):format(i, branch)
  end
  fs.write(FILE, "return {" .. table.concat(members, ",") .. "}")
  fs.write(REPO .. "/sub/file", "one\n")
  fs.write(REPO .. "/.gitignore", ".env\n")
  sh(REPO, "git config --global user.name Test; git config --global user.email test@example.com")
  sh(REPO, "git init -qb main; git add .; git commit -qm first")
end

local function down()
  local outcomes = {}
  for _, result in ipairs(bridge.down(FILE)) do
    if result.outcome ~= "closed" then
      outcomes[result.name:sub(#TREES + 1)] = result.reason or result.outcome
    end
  end
  return outcomes
end

test("members get worktrees, which go with them while their branches stay", function()
  local odd = "x/$(touch)#{pid};'é"
  repository({ "old", odd, odd })
  sh(REPO, "git branch old")
  bridge.map({ 1, 2, 3 }, function() test.equal(test.run("up", FILE).stderr, "") end)
  test.equal(bridge.pane("m2"):exec("pwd").output, TREES .. odd .. "/sub\n")
  test.equal(bridge.pane("m1"):exec("echo 2 >file; git commit -qam second").code, 0)
  test.equal(sh(REPO, "git status --porcelain"), "")
  test.equal(down(), { old = "removed", [odd] = "removed" })
  test.equal(sh(REPO, "git branch --format='%(subject)'"), "first\nsecond\nfirst\n")
  test.equal(fs.stat(TREES), nil)
end)

test("down keeps every worktree that holds work, until it holds none", function()
  local cases = {
    changed = { "echo 2 >file", "uncommitted work, such as sub/file" },
    untracked = { "git config status.showUntrackedFiles no; touch new", "such as sub/new" },
    ignored = { "touch .env", "ignored files, such as sub/.env" },
    hidden = { "git update-index --assume-unchanged file; echo 2 >file", "not to look" },
    detached = { "git checkout -q --detach; git commit -qm lost --allow-empty", "on no branch" },
    bisecting = { "git -C .. bisect start", "under way" },
    locked = { "git worktree lock ..", "locked" },
    visited = { ":", "pane visitor .* is in it" },
  }
  local branches = {}
  for branch in pairs(cases) do
    branches[#branches + 1] = branch
  end
  repository(branches)
  bridge.up(FILE)
  bridge.launch("visitor", { cwd = TREES .. "visited/sub" })
  for branch, case in pairs(cases) do
    sh(TREES .. branch .. "/sub", case[1])
  end
  local outcomes = down()
  for branch, case in pairs(cases) do
    test.match(outcomes[branch], case[2])
    assert(fs.stat(TREES .. branch .. "/sub/file"))
  end
  sh(TREES .. "changed", "git commit -qam second")
  test.equal(down().changed, "removed")
end)

test("a worktree that up did not make is used, and never removed", function()
  repository({ "beside", "inside", "spawned" })
  sh(REPO, "git worktree add -q ../beside; git worktree add -q .worktrees/inside")
  bridge.launch("guest", { cwd = REPO, worktree = "spawned" }):kill()
  test.match(bridge.up(FILE).m1.cwd, "/beside/sub$")
  test.equal(down(), {})
  test.equal(sh(REPO, "git worktree list | grep -c ."), "4\n")
end)

test("a worktree that was half made, or deleted by hand, is made again", function()
  repository({ "half", "deleted" })
  local lock = "--lock --reason 'tmux-bridge is making it'"
  sh(REPO, "git worktree add -q --no-checkout " .. lock .. " .worktrees/half")
  sh(REPO, "git worktree add -q .worktrees/deleted; rm -r .worktrees/deleted")
  for _, pane in pairs(bridge.up(FILE)) do
    test.equal(pane:exec("cat file").output, "one\n")
  end
  test.equal(down(), { half = "removed", deleted = "removed" })
end)

test("a name that is no branch of its own is refused", function()
  repository({})
  for _, branch in ipairs({ "", "-f", "../x", "a b", "@{-1}", "@", "HEAD", "main" }) do
    test.fails("branch", bridge.launch, "a", { cwd = REPO, worktree = branch })
  end
  test.equal({ #bridge.panes(), fs.stat(TREES) }, { 0 })
end)
