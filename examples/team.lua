-- The team for review.lua, in its own git worktree. Copy this file to the root of a repository.
--   tmux-bridge up team.lua
--   tmux-bridge down
local branch = "feature"

return {
  name = "review",
  { "claude", command = "claude", worktree = branch },
  { "codex", command = "codex", worktree = branch, prompt = "You will review. Read the README." },
  { "shell", worktree = branch },
}
