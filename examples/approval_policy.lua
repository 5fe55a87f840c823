-- An approval policy for a Go project:
--   tmux-bridge approve 'claude,codex' --policy approval_policy.lua
-- Everyone may read and test. Only the pane labelled "author" may edit, and never a dependency list.
local anyone = bridge.rules({
  allow = { "go test *", "go vet *", "go build *", "git status *", "git diff *", "git log *" },
  deny = { "git push *", "rm *" },
})
local author = bridge.rules({ allow_edit = { "**/*.go", "docs/**" } })
local dependencies = { ["go.mod"] = true, ["go.sum"] = true }

---Flags with which an allowed command runs another program or writes a file.
---@param command string
---@return boolean
local function has_risky_flag(command)
  for _, words in ipairs((bridge.text.commands(command))) do
    for _, word in ipairs(words) do
      local flag = word.text:match("^%-%-?(%a+)") or ""
      if word.kind ~= "literal" or flag:find("exec") or flag:find("tool") then return true end
      if flag == "o" or flag == "output" or flag:find("flags$") then return true end
    end
  end
  return false
end

---@type bridge.Policy
return function(prompt)
  if prompt.kind == "edit" then
    for _, path in ipairs(prompt.paths or { prompt.path }) do
      if dependencies[path:match("[^/]*$")] then return nil, "a person reviews dependencies" end
    end
    if prompt.pane and prompt.pane.label == "author" then return author(prompt) end
    return "no", "only the author edits"
  end
  local answer, why = anyone(prompt)
  if answer == "yes" and has_risky_flag(prompt.command) then return nil, "it has a risky flag" end
  return answer, why
end
