local git = {}

---@param folder string
---@param words string[]
---@param stdin string?
---@return string? output
---@return string complaint
local function call(folder, words, stdin)
  local result = bridge.system({ "git", unpack(words) }, { cwd = folder, stdin = stdin })
  local output = result.code == 0 and result.stdout:gsub("\n$", "") or nil
  return output, (result.stderr:gsub("^fatal: ", ""):gsub("%s+$", ""))
end

---@param folder string
---@param ... string
---@return string? output
---@return string complaint
function git.try(folder, ...) return call(folder, { ... }) end

---Like `run`, with text on git's stdin.
---@param folder string
---@param stdin string?
---@param ... string
---@return string
function git.feed(folder, stdin, ...)
  local output, complaint = call(folder, { ... }, stdin)
  if not output then bridge.fail("git", "git, in " .. folder .. ": " .. complaint) end
  return output or ""
end

---@param folder string
---@param ... string
---@return string
function git.run(folder, ...) return git.feed(folder, nil, ...) end

---@param folder string
---@param which "--git-dir"|"--git-common-dir"
---@return string
function git.folder(folder, which)
  return git.run(folder, "rev-parse", "--path-format=absolute", which)
end

return git
