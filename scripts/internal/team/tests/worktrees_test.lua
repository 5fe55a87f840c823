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

test("members get worktrees, and down removes those but keeps their branches", function()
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
    left = {
      "git checkout -q --detach; git commit -qm left --allow-empty; git checkout -q left",
      "on no branch, such as [0-9a-f]{12}",
    },
    own_ref = { "git update-ref refs/worktree/x $(git commit-tree -m x HEAD:)", "on no branch" },
    rebasing = { "git rebase -x false --root || :", "under way" },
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
  sh(TREES .. "changed", "git commit -q --amend -m 'the branch keeps the first attempt'")
  sh(REPO, "git branch saved " .. outcomes.left:match("%x+$"))
  outcomes = down()
  test.equal({ outcomes.changed, outcomes.left }, { "removed", "removed" })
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

test("an invalid branch name, or the main checkout's branch, is refused", function()
  repository({})
  for _, branch in ipairs({ "", "-f", "../x", "a b", "@{-1}", "@", "HEAD", "main" }) do
    test.fails("branch", bridge.launch, "a", { cwd = REPO, worktree = branch })
  end
  test.equal({ #bridge.panes(), fs.stat(TREES) }, { 0 })
end)

test("a worktree that was deleted by hand keeps its commits", function()
  repository({ "gone" })
  sh(REPO, "git worktree add -q --detach .worktrees/gone")
  local commit = sh(TREES .. "gone", "git commit -qm lost --allow-empty; git rev-parse HEAD")
  sh(REPO, "rm -r .worktrees/gone")
  test.fails("is missing, .* " .. commit:sub(1, 12), bridge.up, FILE)
  test.equal(sh(REPO, "git rev-parse worktrees/gone/HEAD"), commit)
  sh(REPO, "git worktree add -q ../beside; rm -r ../beside")
  test.fails("no folder .*/beside", bridge.launch, "a", { cwd = REPO, worktree = "beside" })
end)

test("down keeps a worktree in which the team works on another server", function()
  repository({ "topic" })
  bridge.up(FILE)
  local result = test.run("-S", os.getenv("HOME") .. "/no-server", "down", FILE)
  test.match(result.stdout, "^kept .*: pane m1 .* of the server")
  test.equal(down(), { topic = "removed" })
end)

test("a remote branch or a tag is checked out with no local branch of the same name", function()
  repository({})
  local clone = REPO .. "-clone"
  sh(REPO, "git checkout -qb topic; git commit -qm theirs --allow-empty; git tag v1")
  sh(REPO, "git checkout -q main; git clone -q . " .. bridge.text.shell(clone))
  sh(clone, "git branch topic main")
  local function subject(name)
    local pane = bridge.launch("a", { cwd = clone, worktree = name })
    pane:kill()
    return sh(clone .. "/.worktrees/" .. name, "git log -1 --format=%s")
  end
  for _, name in ipairs({ "origin/topic", "origin/topic", "remotes/origin/topic", "v1" }) do
    test.equal(subject(name), "theirs\n")
  end
  test.fails("there is no branch origin/absent", subject, "origin/absent")
  test.equal(sh(clone, "git branch --format='%(refname)'"), "refs/heads/main\nrefs/heads/topic\n")
  sh(REPO, "git checkout -q topic; git commit -qm newer --allow-empty")
  sh(clone, "git fetch -q")
  test.fails("is not at origin/topic", subject, "origin/topic")
end)

test("a worktree never goes inside git's own folder", function()
  repository({})
  local home = REPO:match("^(.*)/")
  local bare = 'git clone -q --bare "$R" %s; git -C %s worktree add -q %s main'
  for name, case in pairs({
    hidden = { bare:format(".bare", ".bare", "../main"), "main", "" },
    dotgit = { bare:format(".git", ".git", "../main"), "main", "" },
    sibling = { bare:format("x.git", "x.git", "../main"), "x.git", "" },
    apart = { bare:format("a/x.git", "a/x.git", "../../b/main"), "b/main", "/b" },
    separate = { 'git clone -q --separate-git-dir=x.git "$R" main', "main", "/main" },
  }) do
    local root = home .. "/" .. name
    sh(home, ("R=%s; mkdir %s; cd %s; %s"):format(bridge.text.shell(REPO), name, name, case[1]))
    local team = { name = name, { name, cwd = root .. "/" .. case[2], worktree = "topic" } }
    test.equal(bridge.up(team)[name]:refresh().cwd, root .. case[3] .. "/.worktrees/topic")
    test.equal(bridge.down(team)[2].outcome, "removed")
  end
end)
