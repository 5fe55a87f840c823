-- Makes and removes git worktrees, in .worktrees/ of the main checkout or beside the checkouts.
local with_lock, fs = require("internal.team.lock"), bridge.fs
local git, unsaved = require("internal.team.git"), require("internal.team.unsaved_work")

local MAKING = "tmux-bridge is making it" -- a lock's reason; git locks a new worktree first
local OWNER = "/tmux-bridge-owner" -- in git's folder for the worktree, so it is removed with it
local IGNORE_ALL = "# Made by tmux-bridge\n*\n"

local worktrees = {}

---@class bridge.Worktree
---@field branch string
---@field commit? string What `branch` names, if that is a remote's branch, a tag or a commit.
---@field from string The folder whose commit a new branch starts at.
---@field prefix string That folder, within its repository.
---@field common string The repository's .git.
---@field home string The .worktrees folder.
---@field path string

---@alias bridge.Checkout { path: string, branch?: string, making: boolean, bare: boolean }

---The repository's checkouts, the main one first.
---@param folder string
---@return bridge.Checkout[]
local function list(folder)
  local all, text = {}, git.run(folder, "worktree", "list", "--porcelain") .. "\n\n"
  for path, rest in bridge.re.gmatch(text, [[(?s)^worktree (.*?)\n((?:HEAD |bare).*?\n)\n]]) do
    local branch, making = rest:match("\nbranch refs/heads/(.-)\n"), rest:find(MAKING, 1, true)
    local bare = rest:find("^bare") ~= nil
    all[#all + 1] = { path = path, branch = branch, making = making ~= nil, bare = bare }
  end
  return all
end

---@param path string
---@param folder string
---@return boolean
local function is_within(path, folder) return path:sub(1, #folder + 1) == folder .. "/" end

---The folder that gets .worktrees/. git lists its own folder as the main one if the repository is
---bare or a submodule, or has a separate git folder.
---@param folder string
---@param common string
---@param checkouts bridge.Checkout[]
---@return string
local function base_of(folder, common, checkouts)
  if checkouts[1].path ~= common then return checkouts[1].path end
  local in_main = git.folder(folder, "--git-dir") == common
  local top = not checkouts[1].bare
    and git.try(in_main and folder or common, "rev-parse", "--show-toplevel")
  if top then return top end
  local parent, elsewhere = common:match("^(.*)/"), nil
  for i = #checkouts, 2, -1 do
    local path = checkouts[i].path
    if not is_within(path, parent) then
      elsewhere = path:match("^(.*)/%.worktrees/") or path:match("^(.*)/")
    elseif not is_within(path, common) then
      return parent
    end
  end
  return elsewhere or parent
end

---The commit, if a name is that of a remote's branch, a tag or a commit. A local branch of that name
---would hide it from every git command.
---@param folder string
---@param name string
---@return string?
local function commit_named(folder, name)
  ---@param ref string
  local function resolve(ref)
    return (git.try(folder, "rev-parse", "--verify", "--quiet", ref .. "^{commit}"))
  end
  local commit = resolve("refs/remotes/" .. name)
  if commit or resolve("refs/heads/" .. name) then return commit end
  -- A short number is more likely to be an issue's than the start of a commit's id.
  commit = resolve(name:find("^%x+$") and #name < 7 and "refs/tags/" .. name or name)
  for prefix in ("refs\nremotes\n" .. git.run(folder, "remote")):gmatch("[^\n]+") do
    if not commit and is_within(name, prefix) then
      bridge.fail("not_found", "there is no branch " .. name, { hint = "run `git fetch` first" })
    end
  end
  return commit
end

---@param folder string
---@param branch string
---@return bridge.Worktree
function worktrees.plan(folder, branch)
  local common = git.folder(folder, "--git-common-dir")
  -- git expands some names, such as @{-1}.
  if branch == "@" or git.try(folder, "check-ref-format", "--branch", branch) ~= branch then
    bridge.fail("invalid", ("%q cannot name a branch"):format(branch))
  elseif not git.try(folder, "rev-parse", "--verify", "HEAD") then
    bridge.fail("git", "the repository of " .. folder .. " has no commit to start a worktree at")
  end
  local checkouts = with_lock(common, function() return list(folder) end)
  local main, commit = checkouts[1], commit_named(folder, branch)
  if main.branch == branch and not commit then
    bridge.fail("refused", "the branch " .. branch .. " is checked out in " .. main.path, {
      hint = "a worktree needs a branch of its own",
    })
  end
  local home = base_of(folder, common, checkouts) .. "/.worktrees"
  return {
    branch = branch,
    commit = commit,
    from = folder,
    prefix = git.run(folder, "rev-parse", "--show-prefix"),
    common = common,
    home = home,
    path = home .. "/" .. branch,
  }
end

---@param tree bridge.Worktree
local function add(tree)
  local from, branch = tree.from, tree.branch
  -- git tracks a branch that only a remote has.
  local known = git.try(from, "show-ref", "--verify", "refs/heads/" .. branch)
    or git.run(from, "for-each-ref", "refs/remotes/*/" .. branch) ~= ""
  local what = tree.commit and { "--detach", tree.path, tree.commit }
    or known and { tree.path, branch }
    or { "-b", branch, tree.path }
  git.run(from, "worktree", "add", "--quiet", "--lock", "--reason", MAKING, unpack(what))
end

---Has git forget a worktree that is half made, or whose folder is gone.
---@param tree bridge.Worktree
---@param half_made boolean
local function discard(tree, half_made)
  local reason = not half_made and unsaved.in_deleted_worktree(tree.path, tree.common)
  if reason then
    bridge.fail("refused", "the worktree " .. tree.path .. " is missing, and " .. reason, {
      hint = "keep what you need, then run `git worktree prune`",
    })
  end
  git.run(tree.from, "worktree", "remove", "--force", "--force", tree.path)
end

---Returns the path of the branch's worktree. One that has to be made is marked as `owner`'s.
---@param tree bridge.Worktree
---@param owner string
---@return string
function worktrees.ensure(tree, owner)
  return with_lock(tree.common, function()
    local here, elsewhere
    for _, other in ipairs(list(tree.from)) do
      here = other.path == tree.path and other or here
      elsewhere = not tree.commit and other.branch == tree.branch and other.path or elsewhere
    end
    if here and not here.making and fs.stat(tree.path) then return tree.path end
    if not here and elsewhere then return elsewhere end
    -- The index is written last. Without it, an earlier run was killed during the checkout.
    local own = here and fs.stat(tree.path .. "/.git") and git.folder(tree.path, "--git-dir")
    if not (own and fs.stat(own .. "/index")) then
      if here then discard(tree, here.making) end
      add(tree)
    end
    local ignore = tree.home .. "/.gitignore"
    if not fs.stat(ignore) then fs.write(ignore, IGNORE_ALL) end
    fs.write(git.folder(tree.path, "--git-dir") .. OWNER, owner)
    git.run(tree.from, "worktree", "unlock", tree.path)
    return tree.path
  end)
end

---Raises if a worktree that was there before lacks the commit that is asked for, as after a fetch.
---@param tree bridge.Worktree
---@param path string
function worktrees.check_commit(tree, path)
  if not tree.commit or git.try(path, "merge-base", "--is-ancestor", tree.commit, "HEAD") then
    return
  end
  bridge.fail("refused", ("the worktree %s is not at %s"):format(path, tree.branch), {
    hint = ("run `git checkout --detach %s` there, or remove it"):format(tree.commit:sub(1, 12)),
  })
end

---@param path string
---@param owner string
---@return boolean
function worktrees.belongs(path, owner)
  local own = fs.stat(path .. "/.git") and git.try(path, "rev-parse", "--absolute-git-dir")
  return own ~= nil and fs.read(own .. OWNER) == owner
end

---Removes a worktree, or returns why not. Its branch stays.
---@param path string
---@return string?
function worktrees.remove(path)
  local common = git.folder(path, "--git-common-dir")
  return with_lock(common, function()
    local reason = unsaved.in_worktree(path)
    if reason then return reason end
    local removed, stderr = git.try(common, "worktree", "remove", path)
    if not removed then return stderr:match("[^\n]*") end
    repeat
      path = path:match("^(.*)/")
      local is_home = path:find("/%.worktrees$")
      local ignore = is_home and #fs.list(path) == 1 and path .. "/.gitignore"
      if ignore and fs.read(ignore) == IGNORE_ALL then fs.remove(ignore) end
    until not fs.remove(path) or is_home
  end)
end

return worktrees
