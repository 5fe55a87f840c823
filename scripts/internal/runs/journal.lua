-- Reads and writes the file in which a run stores its steps. docs/formats.md describes it.
local fs = bridge.fs

local VERSION = 2

---@class bridge.Run
---@field file string
---@field args string[]
---@field resume? boolean
---@field force? boolean Stored results are used whatever has changed.

local journal = {
  ---The last record for each key. In a record read from the file, `outer` is its parent step's.
  records = {}, ---@type table<string, table>
  ---The records that the run was resumed with, in order.
  earlier = {}, ---@type table[]
}

local run ---@type bridge.Run?
local path ---@type string?
local started, creating, refused = "", false, false

---@return string
local function folder() return fs.state .. "/runs/" .. bridge.text.hash(assert(run).file) end

---@param file string
---@return table[] records without any that a crash left incomplete
local function read(file)
  local all = {}
  for line in (fs.read(file) or ""):gmatch("[^\n]+") do
    local whole, record = pcall(bridge.json.decode, line)
    if whole and type(record) == "table" then
      if record.v ~= 1 and record.v ~= VERSION then
        bridge.fail("version", file .. " was stored by a newer tmux-bridge")
      end
      all[#all + 1] = record
    end
  end
  return all
end

---The first line of this run's journal, as it would be read from the file.
---@return table
local function header()
  local address = bridge.server.address
  local running, info = pcall(bridge.info)
  local socket = running and info.socket or address.socket
  return bridge.json.decode(bridge.json.encode({
    v = VERSION,
    file = assert(run).file,
    args = assert(run).args,
    folder = (fs.stat(".") or {}).path,
    server = socket and (address.ssh and address.ssh .. ":" or "") .. socket,
  }))
end

---How another run of the file differs from this one, if it does. Version 1 has only `args`.
---@param other table
---@param own table
---@return string?
local function difference(other, own)
  local args = bridge.json.encode(other.args)
  if args ~= bridge.json.encode(own.args) then return "had other arguments: " .. args end
  if other.folder and other.folder ~= own.folder then
    return "was in another folder: " .. other.folder
  end
  if other.server and own.server and other.server ~= own.server then
    return "used another tmux server: " .. other.server
  end
end

---@class bridge.StoredRun
---@field path string
---@field same_args boolean
---@field difference? string
---@field superseded? boolean

---The file's unfinished runs, the latest first.
---@return bridge.StoredRun[]
local function stored_runs()
  local found, names, own = {}, fs.list(folder()), nil
  for i = #names, 1, -1 do
    local file = folder() .. "/" .. names[i]
    local records = read(file)
    if records[1] and records[1].args then
      own = own or header()
      found[#found + 1] = {
        path = file,
        same_args = not difference({ args = records[1].args }, own),
        difference = difference(records[1], own),
        superseded = records[#records].superseded,
      }
    end
  end
  return found
end

---Exits, unless --force was given. It does not raise, since a workflow could catch that and go on.
---@param reason string
function journal.refuse(reason)
  if assert(run).force then return end
  if not refused then
    refused = true
    io.stderr:write(
      "error: cannot resume: " .. bridge.text.printable(reason) .. "\n",
      "hint: leave out --resume to start anew, or add --force if the stored results still hold\n"
    )
  end
  os.exit(1)
end

---@return string? path
local function find_resumable()
  local nearest, file = nil, assert(run).file
  for _, other in ipairs(stored_runs()) do
    if not other.difference then
      if other.superseded then journal.refuse("a later run of " .. file .. " has finished") end
      return other.path
    end
    if not nearest or other.same_args and not nearest.same_args then nearest = other end
  end
  if not nearest then return nil end
  local reason = "the unfinished run of " .. file .. " " .. nearest.difference
  if not nearest.same_args then
    bridge.fail("not_found", reason, {
      hint = "give the same ones, or leave out --resume to start anew",
    })
  end
  journal.refuse(reason)
  return nearest.path
end

---Starts a run. With `resume`, it continues the latest matching unfinished run.
---@param new bridge.Run
function journal.begin(new)
  run, started = new, ("%.0f"):format(bridge.now() * 1e6)
  if not run.resume then return end
  path = find_resumable()
  if not path then
    return bridge.log("there is no unfinished run to resume; starting from the top")
  end
  if not fs.lock(path) then
    bridge.fail("busy", "the latest run of " .. run.file .. " is still going")
  end
  journal.earlier = read(path)
  for _, record in ipairs(journal.earlier) do
    record.outer = record.within and journal.records[record.within]
    journal.records[record.key or ""] = record
  end
end

---Whether steps are stored. They are not in `eval`, or in a script on stdin.
---@return boolean
function journal.is_enabled() return run ~= nil end

local function create()
  local new = ("%s/%s-%s.jsonl"):format(folder(), started, bridge.text.id())
  fs.append(new, bridge.json.encode(header()))
  fs.lock(new)
  path = new
end

---@param record table
---@param options? { sync: boolean }
function journal.write(record, options)
  if not run then return end
  record.v = VERSION
  while creating do
    bridge.sleep(0.005)
  end
  if not path then
    creating = true
    bridge.ensure(create, function() creating = false end)
  end
  fs.append(assert(path), bridge.json.encode(record), options or { sync = true })
  journal.records[record.key] = record
end

---Marks the earlier runs that this one has replaced, and removes those that were marked before.
local function supersede()
  for _, other in ipairs(stored_runs()) do
    if not other.difference and other.path < folder() .. "/" .. started then
      fs.lock(other.path, function()
        if other.superseded then return fs.remove(other.path) end
        fs.append(other.path, bridge.json.encode({ v = VERSION, superseded = true }))
      end)
    end
  end
  fs.remove(folder())
end

---Ends a run. If it finished, its journal is removed.
---@param finished boolean
---@return boolean resumable
function journal.finish(finished)
  if not (run and finished) then return path ~= nil and not refused end
  if path then fs.remove(path) end
  -- A workflow with no steps needs no state folder.
  pcall(supersede)
  return false
end

return journal
