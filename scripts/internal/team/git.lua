-- Runs git.
local git = {}

---@param folder string
---@param stdin string?
---@param ... string
---@return string? output
---@return string stderr
local function call(folder, stdin, ...)
  local result = bridge.system({ "git", ... }, { cwd = folder, stdin = stdin })
  local output = result.code == 0 and result.stdout:gsub("\n$", "") or nil
  return output, (result.stderr:gsub("^fatal: ", ""):gsub("%s+$", ""))
end

---@param folder string
---@param ... string
---@return string? output nil if git failed
---@return string stderr
function git.try(folder, ...) return call(folder, nil, ...) end

---Returns git's output, and raises if it failed.
---@param folder string
---@param stdin string?
---@param ... string
---@return string
function git.run_with_input(folder, stdin, ...)
  local output, stderr = call(folder, stdin, ...)
  return output or bridge.fail("git", "git, in " .. folder .. ": " .. stderr)
end

---@param folder string
---@param ... string
---@return string
function git.run(folder, ...) return git.run_with_input(folder, nil, ...) end

---@param folder string
---@param which "--git-dir"|"--git-common-dir"
---@return string
function git.folder(folder, which)
  return git.run(folder, "rev-parse", "--path-format=absolute", which)
end

return git
