-- The team for review.lua, in a worktree of its own. Copy it to the top of a git repository.
--   tmux-bridge up team.lua
--   tmux-bridge down
local branch = "feature"

return {
  name = "review",
  { "claude", command = "claude", worktree = branch },
  { "codex", command = "codex", worktree = branch, prompt = "You will review. Read the README." },
  { "shell", worktree = branch },
}
