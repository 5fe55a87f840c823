-- Follows `cd` through a command line, to find the folder that each command runs in.
local join = require("internal.approval.confinement").join

local MAX_FOLDERS = 16
local CD_COMMANDS = { cd = true, chdir = true, pushd = true, popd = true }
local PREFIXES = { builtin = true, command = true, noglob = true }

---The folder that a command changes to: false if that is unknown, and nil if it is not a `cd`.
---@param words bridge.Word[]
---@return string|false|nil
local function destination(words)
  local at = 1
  while words[at + 1] and (PREFIXES[words[at].text] or words[at].text:find("^%-")) do
    at = at + 1
  end
  if not CD_COMMANDS[words[at].text] then return nil end
  local to = #words == at + 1 and words[at + 1]
  return to and to.kind == "literal" and not to.text:find("^[-+]") and to.text
end

---The folders that each command may run in. A `cd` may fail, or be in a subshell, so the folder
---before it counts too, except for the commands that run only if it succeeded.
---@param list bridge.Word[][]
---@param cwd string
---@return bridge.WorkingFolders[]
return function(list, cwd)
  local all, folders, after_unknown_cd = {}, { { path = cwd, from = 1 } }, nil
  for i, words in ipairs(list) do
    local cwds, cd_to = {}, destination(words)
    for f = 1, #folders do
      local folder = folders[f]
      if folder.from <= i then
        cwds[#cwds + 1] = folder.path
        if cd_to and #folders < MAX_FOLDERS then
          folders[#folders + 1] = { path = join(folder.path, cd_to), from = i + 1 }
          folder.from = i + 1 + (words[1].guards or 0)
        elseif cd_to then
          cd_to = false
        end
      end
    end
    all[i] = { cwds = cwds, after_unknown_cd = after_unknown_cd, cd_to = cd_to }
    after_unknown_cd = after_unknown_cd or cd_to == false
  end
  return all
end
