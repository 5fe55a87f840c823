-- Follows `cd` through the commands of a line.
local reach = require("internal.approval.reach")

local MAX_FOLDERS = 16
local CHANGES = { cd = true, chdir = true, pushd = true, popd = true }
local PREFIXES = { builtin = true, command = true, noglob = true }

---Where a command goes, false if that is not known, or nil if it stays.
---@param words bridge.Word[]
---@return string|false|nil
local function destination(words)
  local at = 1
  while words[at + 1] and (PREFIXES[words[at].text] or words[at].text:find("^%-")) do
    at = at + 1
  end
  if not CHANGES[words[at].text] then return nil end
  local to = #words == at + 1 and words[at + 1]
  return to and to.kind == "literal" and not to.text:find("^[-+]") and to.text
end

---The folders that each command may run in. A `cd` may fail, or be in a subshell, so the folder
---before it counts too, except for the commands that run only if it succeeded.
---@param list bridge.Word[][]
---@param cwd string
---@return bridge.Place[]
return function(list, cwd)
  local all, folders, lost = {}, { { path = cwd, from = 1 } }, nil
  for i, words in ipairs(list) do
    local cwds, moves = {}, destination(words)
    for f = 1, #folders do
      local folder = folders[f]
      if folder.from <= i then
        cwds[#cwds + 1] = folder.path
        if moves and #folders < MAX_FOLDERS then
          folders[#folders + 1] = { path = reach.join(folder.path, moves), from = i + 1 }
          folder.from = i + 1 + (words[1].guards or 0)
        elseif moves then
          moves = false
        end
      end
    end
    all[i] = { cwds = cwds, lost = lost, moves = moves }
    lost = lost or moves == false
  end
  return all
end
