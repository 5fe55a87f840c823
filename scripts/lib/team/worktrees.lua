-- Git worktrees, in .worktrees/ of the repository's main folder.
local exclusive, fs = require("lib.team.exclusive"), bridge.fs

local MAKING = "tmux-bridge is making it" -- the reason of a lock, which git sets before all else
local OWNER = "/tmux-bridge-owner" -- in git's folder for the worktree, and so gone with it
local IGNORE_ALL = "# Made by tmux-bridge\n*\n"
local UNFINISHED =
  { "rebase-merge", "rebase-apply", "sequencer", "MERGE_HEAD", "CHERRY_PICK_HEAD", "BISECT_LOG" }

local worktrees = {}

---@class bridge.Worktree
---@field branch string
---@field from string The folder whose commit a new branch starts at.
---@field prefix string That folder, within its repository.
---@field common string The repository's .git.
---@field home string
---@field path string

---@param folder string
---@param ... string
---@return string? output
---@return string complaint
local function try(folder, ...)
  local result = bridge.system({ "git", ... }, { cwd = folder })
  local output = result.code == 0 and result.stdout:gsub("\n$", "") or nil
  return output, (result.stderr:gsub("^fatal: ", ""):gsub("%s+$", ""))
end

---@param folder string
---@param ... string
---@return string
local function git(folder, ...)
  local output, complaint = try(folder, ...)
  if not output then bridge.fail("git", "git, in " .. folder .. ": " .. complaint) end
  return output or ""
end

---@param folder string
---@param which "--git-dir"|"--git-common-dir"
---@return string
local function git_folder(folder, which)
  return git(folder, "rev-parse", "--path-format=absolute", which)
end

---The main folder first.
---@param folder string
---@return { path: string, branch?: string, making: boolean }[]
local function list(folder)
  local all, text = {}, git(folder, "worktree", "list", "--porcelain") .. "\n\n"
  for path, rest in bridge.re.gmatch(text, [[(?s)^worktree (.*?)\n((?:HEAD |bare).*?\n)\n]]) do
    local branch, making = rest:match("\nbranch refs/heads/(.-)\n"), rest:find(MAKING, 1, true)
    all[#all + 1] = { path = path, branch = branch, making = making ~= nil }
  end
  return all
end

---@param folder string
---@param branch string
---@return bridge.Worktree
function worktrees.plan(folder, branch)
  local common = git_folder(folder, "--git-common-dir")
  -- git expands some names, such as @{-1}.
  if branch == "@" or try(folder, "check-ref-format", "--branch", branch) ~= branch then
    bridge.fail("invalid", ("%q cannot name a branch"):format(branch))
  elseif not try(folder, "rev-parse", "--verify", "HEAD") then
    bridge.fail("git", "the repository of " .. folder .. " has no commit to start a worktree at")
  end
  local main = exclusive(common, function() return list(folder)[1] end)
  if main.branch == branch then
    bridge.fail("refused", "the branch " .. branch .. " is checked out in " .. main.path, {
      hint = "a worktree needs a branch of its own",
    })
  end
  local home = main.path .. "/.worktrees"
  return {
    branch = branch,
    from = folder,
    prefix = git(folder, "rev-parse", "--show-prefix"),
    common = common,
    home = home,
    path = home .. "/" .. branch,
  }
end

---@param tree bridge.Worktree
local function add(tree)
  local from, branch = tree.from, tree.branch
  -- git tracks a branch that only a remote has.
  local known = try(from, "show-ref", "--verify", "refs/heads/" .. branch)
    or git(from, "for-each-ref", "refs/remotes/*/" .. branch) ~= ""
  local what = known and { tree.path, branch } or { "-b", branch, tree.path }
  git(from, "worktree", "add", "--quiet", "--lock", "--reason", MAKING, unpack(what))
end

---Returns the path of the branch's worktree. One that has to be made is marked as `owner`'s.
---@param tree bridge.Worktree
---@param owner string
---@return string
function worktrees.ensure(tree, owner)
  return exclusive(tree.common, function()
    local here, elsewhere
    for _, other in ipairs(list(tree.from)) do
      here = other.path == tree.path and other or here
      elsewhere = other.branch == tree.branch and other.path or elsewhere
    end
    if here and not here.making and fs.stat(tree.path) then return tree.path end
    if not here and elsewhere then return elsewhere end
    -- The index is written last. Without it, an earlier run was killed during the checkout.
    local own = here and fs.stat(tree.path .. "/.git") and git_folder(tree.path, "--git-dir")
    if not (own and fs.stat(own .. "/index")) then
      if here then git(tree.from, "worktree", "remove", "--force", "--force", tree.path) end
      add(tree)
    end
    local ignore = tree.home .. "/.gitignore"
    if not fs.stat(ignore) then fs.write(ignore, IGNORE_ALL) end
    fs.write(git_folder(tree.path, "--git-dir") .. OWNER, owner)
    git(tree.from, "worktree", "unlock", tree.path)
    return tree.path
  end)
end

---What would be lost with a worktree, if anything.
---@param path string
---@return string?
local function work_in(path)
  local status =
    git(path, "status", "--porcelain", "-unormal", "--ignored", "--ignore-submodules=none")
  local sign, name = status:match("^(..) ([^\n]*)")
  if sign then
    return ("it has %s, such as %s"):format(
      sign == "!!" and "ignored files" or "uncommitted work",
      name
    )
  end
  for hidden in ("\0" .. git(path, "ls-files", "-vz")):gmatch("%z[%lS] (%Z+)") do
    if fs.stat(path .. "/" .. hidden) then return "git is told not to look at " .. hidden end
  end
  if
    git(path, "rev-list", "-1", "HEAD", "--not", "--branches", "--tags", "--remotes", "--") ~= ""
  then
    return "it has commits that are on no branch"
  end
  local own = git_folder(path, "--git-dir")
  for _, sign_of_it in ipairs(UNFINISHED) do
    if fs.stat(own .. "/" .. sign_of_it) then return "a merge, rebase or bisect is under way" end
  end
end

---@param path string
---@param owner string
---@return boolean
function worktrees.belongs(path, owner)
  local own = fs.stat(path .. "/.git") and try(path, "rev-parse", "--absolute-git-dir")
  return own ~= nil and fs.read(own .. OWNER) == owner
end

---Removes a worktree, or returns why not. Its branch stays.
---@param path string
---@return string?
function worktrees.remove(path)
  local common = git_folder(path, "--git-common-dir")
  return exclusive(common, function()
    local reason = work_in(path)
    if reason then return reason end
    local removed, complaint = try(common, "worktree", "remove", path)
    if not removed then return complaint:match("[^\n]*") end
    repeat
      path = path:match("^(.*)/")
      local is_home = path:find("/%.worktrees$")
      local ignore = is_home and #fs.list(path) == 1 and path .. "/.gitignore"
      if ignore and fs.read(ignore) == IGNORE_ALL then fs.remove(ignore) end
    until not fs.remove(path) or is_home
  end)
end

return worktrees
