-- Reads the records of a JSON Lines file as it grows, starting near its end.
local decode = require("lib.stored").decode

local CHUNK = 256 * 1024
local OVERLAP = 64 -- bytes that are read twice, to notice a file that was cut or rewritten
local LINES_BEFORE = 8 -- that are read along with the first line that holds the wanted text

---Whether a chunk has records, and all are older than an ISO time.
---@param chunk string
---@param since string
---@return boolean
local function is_older(chunk, since)
  local _, at = chunk:find('"timestamp":"', 1, true)
  local has_records = at ~= nil
  while at and chunk:sub(at + 1, at + #since) < since do
    _, at = chunk:find('"timestamp":"', at, true)
  end
  return has_records and not at
end

---@param pane bridge.Pane
---@param path string
---@param from bridge.StreamStart
---@return integer
local function first_offset(pane, path, from)
  local size = (pane:files(path, 0)[1] or { size = 0 }).size
  local lowest = math.max(size - (from.bytes or size), 0)
  if not from.since then return lowest end
  local since = tostring(os.date("!%Y-%m-%dT%H:%M:%S", math.floor(from.since)))
  for offset = size - CHUNK, lowest + 1, -CHUNK do
    if is_older(pane:read_file(path, offset, CHUNK), since) then return offset end
  end
  return lowest
end

---Each call of the result visits the whole lines that are new. It returns false if the file no
---longer holds what was read before.
---@param pane bridge.Pane
---@param path string
---@param from bridge.StreamStart
---@return fun(visit: fun(record: table)): boolean
return function(pane, path, from)
  local offset, overlap, parts, wanted = first_offset(pane, path, from), "", {}, from.text
  local waiting = {}
  local function take(line, visit)
    waiting[#waiting + 1] = line
    if wanted and not line:find(wanted, 1, true) then
      if #waiting > LINES_BEFORE then table.remove(waiting, 1) end
      return
    end
    for _, each in ipairs(waiting) do
      visit(decode(each))
    end
    waiting, wanted = {}, nil
  end
  return function(visit)
    repeat
      local chunk, at = pane:read_file(path, offset - #overlap, CHUNK), #overlap + 1
      if chunk:sub(1, #overlap) ~= overlap then return false end
      offset, overlap = offset + #chunk - #overlap, chunk:sub(-OVERLAP)
      while at <= #chunk do
        local stop = chunk:find("\n", at, true)
        parts[#parts + 1], at = chunk:sub(at, stop), (stop or #chunk) + 1
        if stop then
          take(table.concat(parts), visit)
          parts = {}
        end
      end
    until #chunk < CHUNK
    return true
  end
end
