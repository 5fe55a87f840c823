-- Finds work that removing a worktree would lose. Each function describes it, or returns nil.
local fs, git = bridge.fs, require("internal.team.git")

---What git keeps in its folder while an operation is under way.
local IN_PROGRESS = "rebase-merge rebase-apply sequencer MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD "
  .. "BISECT_LOG"

local unsaved = {}

---A commit that only the worktree's HEAD, its reflog or its own refs hold. The branches' reflogs
---outlast the worktree, so a commit that was amended on a branch does not count.
---@param git_dir string git's folder for the worktree
---@param common string
---@return string?
local function unshared_commit(git_dir, common)
  local function own(...) return git.run(git_dir, "--git-dir=" .. git_dir, ...) .. "\n" end
  local shared = "--git-dir=" .. common
  local revisions = own("for-each-ref", "--format=%(objectname)", "refs/worktree", "refs/rewritten")
    .. own("rev-list", "--ignore-missing", "--walk-reflogs", "HEAD", "--")
    .. own("rev-list", "--ignore-missing", "-1", "HEAD", "--")
    .. git.run(git_dir, shared, "rev-list", "--walk-reflogs", "--branches", "--"):gsub("%x+", "^%0")
  -- git stops reading at an empty line.
  revisions = revisions:gsub("\n+", "\n"):gsub("^\n", "")
  local words = { shared, "rev-list", "-1", "--stdin", "--not", "--glob=refs/*", "--" }
  local commit = git.run_with_input(git_dir, revisions, unpack(words))
  return commit ~= "" and commit:sub(1, 12) or nil
end

---@param git_dir string
---@param common string
---@return string?
local function in_git_folder(git_dir, common)
  for name in IN_PROGRESS:gmatch("%S+") do
    if fs.stat(git_dir .. "/" .. name) then return "a merge, rebase or bisect is under way" end
  end
  local commit = unshared_commit(git_dir, common)
  return commit and "it has commits that are on no branch, such as " .. commit
end

---@param path string
---@return string?
function unsaved.in_worktree(path)
  local status =
    git.run(path, "status", "--porcelain", "-unormal", "--ignored", "--ignore-submodules=none")
  local sign, name = status:match("^(..) ([^\n]*)")
  local what = sign == "!!" and "ignored files" or "uncommitted work"
  if sign then return "it has " .. what .. ", such as " .. name end
  for hidden in ("\0" .. git.run(path, "ls-files", "-vz")):gmatch("%z[%lS] (%Z+)") do
    if fs.stat(path .. "/" .. hidden) then return "git is told not to look at " .. hidden end
  end
  return in_git_folder(git.folder(path, "--git-dir"), git.folder(path, "--git-common-dir"))
end

---git keeps a worktree's HEAD and reflog after its folder has been deleted or moved.
---@param path string
---@param common string
---@return string?
function unsaved.in_deleted_worktree(path, common)
  for _, name in ipairs(fs.list(common .. "/worktrees")) do
    local git_dir = common .. "/worktrees/" .. name
    -- The path in this file may be relative to it.
    local link = (fs.read(git_dir .. "/gitdir") or ""):gsub("^[./]*/", "/")
    if link ~= "" and (path .. "/.git\n"):sub(-#link) == link then
      local reason = fs.stat(git_dir .. "/locked") and "it is locked"
        or in_git_folder(git_dir, common)
      if reason then return reason end
    end
  end
end

return unsaved
