-- An approval policy for a Go project:
--   tmux-bridge approve 'claude,codex' --policy approval_policy.lua
-- Every agent may build and test. Only the pane labelled "author" may edit, and an edit of go.mod
-- or go.sum is left for a person.
local anyone = bridge.rules({
  allow = { "go test *", "go vet *", "go build *", "git status *", "git diff *", "git log *" },
  deny = { "git push *", "rm *" },
})
local author = bridge.rules({ allow_edit = { "**/*.go", "docs/**" } })
local dependencies = { ["go.mod"] = true, ["go.sum"] = true }

---@type bridge.Policy
return function(prompt)
  if prompt.kind == "edit" then
    for _, path in ipairs(prompt.paths or { prompt.path }) do
      if dependencies[path:match("[^/]*$")] then return nil, "a person reviews dependencies" end
    end
    if prompt.pane and prompt.pane.label == "author" then return author(prompt) end
    return "no", "only the author edits"
  end
  return anyone(prompt)
end
