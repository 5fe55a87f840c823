-- What would be lost with a worktree. Each function returns the reason to keep it, if there is one.
local fs, git = bridge.fs, require("internal.team.git")

local UNFINISHED = {
  "rebase-merge",
  "rebase-apply",
  "sequencer",
  "MERGE_HEAD",
  "CHERRY_PICK_HEAD",
  "REVERT_HEAD",
  "BISECT_LOG",
}

local losses = {}

---A commit that only the worktree's HEAD, its reflog or its own refs hold. The branches' reflogs
---outlast it, so a commit that was amended on a branch is not one.
---@param own string git's folder for the worktree
---@param common string
---@return string?
local function unshared_commit(own, common)
  local here, shared = "--git-dir=" .. own, "--git-dir=" .. common
  local format = "--format=%(objectname)"
  local revisions = git.run(own, here, "for-each-ref", format, "refs/worktree", "refs/rewritten")
    .. "\n"
    .. git.run(own, here, "rev-list", "--ignore-missing", "--walk-reflogs", "HEAD", "--")
    .. "\n"
    .. git.run(own, here, "rev-list", "--ignore-missing", "-1", "HEAD", "--")
    .. "\n"
    .. git.run(own, shared, "rev-list", "--walk-reflogs", "--branches", "--"):gsub("%x+", "^%0")
  -- git stops reading at an empty line.
  revisions = revisions:gsub("\n+", "\n"):gsub("^\n", "")
  local commit =
    git.feed(own, revisions, shared, "rev-list", "-1", "--stdin", "--not", "--glob=refs/*", "--")
  return commit ~= "" and commit:sub(1, 12) or nil
end

---@param own string
---@param common string
---@return string?
local function in_git_folder(own, common)
  for _, name in ipairs(UNFINISHED) do
    if fs.stat(own .. "/" .. name) then return "a merge, rebase or bisect is under way" end
  end
  local commit = unshared_commit(own, common)
  return commit and "it has commits that are on no branch, such as " .. commit
end

---@param path string
---@return string?
function losses.in_worktree(path)
  local status =
    git.run(path, "status", "--porcelain", "-unormal", "--ignored", "--ignore-submodules=none")
  local sign, name = status:match("^(..) ([^\n]*)")
  if sign then
    return ("it has %s, such as %s"):format(
      sign == "!!" and "ignored files" or "uncommitted work",
      name
    )
  end
  for hidden in ("\0" .. git.run(path, "ls-files", "-vz")):gmatch("%z[%lS] (%Z+)") do
    if fs.stat(path .. "/" .. hidden) then return "git is told not to look at " .. hidden end
  end
  return in_git_folder(git.folder(path, "--git-dir"), git.folder(path, "--git-common-dir"))
end

---git keeps a worktree's HEAD and reflog after its folder has been deleted or moved.
---@param path string
---@param common string
---@return string?
function losses.in_deleted_worktree(path, common)
  for _, name in ipairs(fs.list(common .. "/worktrees")) do
    local own = common .. "/worktrees/" .. name
    -- The path in this file may be relative to it.
    local link = (fs.read(own .. "/gitdir") or ""):gsub("^[./]*/", "/")
    if link ~= "" and (path .. "/.git\n"):sub(-#link) == link then
      local loss = fs.stat(own .. "/locked") and "it is locked" or in_git_folder(own, common)
      if loss then return loss end
    end
  end
end

return losses
