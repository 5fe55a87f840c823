-- Stores what `down` needs even if a team's panes or file are gone. docs/formats.md describes it.
local fs, hash = bridge.fs, bridge.text.hash

local records = {}

---@return string
local function root() return fs.state .. "/teams" end

---@param id string
---@param name string?
---@return string
local function path(id, name) return root() .. "/" .. hash(id) .. "/" .. (name or "") end

---@param id string
---@param worktree string?
function records.add(id, worktree)
  if not fs.stat(path(id, "id")) then fs.write(path(id, "id"), id) end
  if worktree then fs.write(path(id, "worktree-" .. hash(worktree)), worktree) end
end

---@param id string
---@param socket string
function records.add_server(id, socket)
  local file = path(id, "server-" .. hash(socket))
  if not fs.stat(file) then fs.write(file, socket) end
end

---Forgets a worktree, or a team that has none left.
---@param id string
---@param worktree string?
function records.remove(id, worktree)
  if worktree then
    fs.remove(path(id, "worktree-" .. hash(worktree)))
  elseif not records.worktrees(id)[1] then
    for _, name in ipairs(fs.list(path(id))) do
      fs.remove(path(id, name))
    end
    fs.remove(path(id))
  end
end

---@param id string
---@param prefix string
---@return string[]
local function contents(id, prefix)
  local all = {}
  for _, name in ipairs(fs.list(path(id))) do
    if name:find("^" .. prefix) then all[#all + 1] = fs.read(path(id, name)) end
  end
  table.sort(all)
  return all
end

---@param id string
---@return string[]
function records.worktrees(id) return contents(id, "worktree") end

---The sockets of the servers on which the team has used a worktree.
---@param id string
---@return string[]
function records.servers(id) return contents(id, "server") end

---@return string[]
function records.teams()
  local all = {}
  for _, name in ipairs(fs.list(root())) do
    all[#all + 1] = fs.read(root() .. "/" .. name .. "/id")
  end
  table.sort(all)
  return all
end

---Calls `fn` while nobody else makes or closes members' panes.
---@param fn function
---@return any
function records.with_lock(fn)
  local lock = root() .. "/lock"
  if not fs.stat(lock) then fs.append(lock, "") end
  return require("internal.team.lock")(lock, fn)
end

return records
