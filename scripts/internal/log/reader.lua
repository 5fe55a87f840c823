-- Reads the log: its latest entries, and then new ones as they are added.
local fs, path = bridge.fs, require("internal.log.writer").path()

local reader = {}

local CHUNK = 256 * 1024

---@alias bridge.LogPosition { id?: string, offset: integer }

---Appends the entries in `text` to a list, and skips incomplete or damaged lines.
---@param text string
---@param entries table[]
---@param word string? lines without this word are skipped, to save decoding them
---@return table[]
local function parse(text, entries, word)
  for line in text:gmatch("([^\n]+)\n") do
    local ok, entry = false, nil
    if line:find(word or "", 1, true) then
      ok, entry = pcall(bridge.json.decode, line)
    end
    if ok and type(entry) == "table" and type(entry.time) == "number" then
      entries[#entries + 1] = entry
    end
  end
  return entries
end

---The length of `text` up to its last newline.
---@param text string
---@return integer
local function whole_lines(text) return #(text:match("^.*\n") or "") end

---The last `count` wanted entries, oldest first, and the position after them.
---@param count number
---@param since number
---@param wanted fun(entry: table): boolean
---@param word string? a word that every wanted line contains
---@return table[], bridge.LogPosition
function reader.latest(count, since, wanted, word)
  local found, position, enough = {}, nil, false
  for _, file in ipairs({ path, path .. ".1" }) do
    local info = fs.stat(file) or { size = 0 }
    local stop, rest = info.size, ""
    position = position or { id = info.id, offset = stop }
    while stop > 0 and not enough do
      local start = math.max(stop - CHUNK, 0)
      local text = (fs.read(file, { offset = start, limit = stop - start }) or "") .. rest
      if file == path and stop == info.size then position.offset = start + whole_lines(text) end
      local first = start > 0 and (text:find("\n", 1, true) or #text) or 0
      local entries = parse(text:sub(first + 1), {}, word)
      for i = #entries, 1, -1 do
        if #found < count and wanted(entries[i]) then found[#found + 1] = entries[i] end
      end
      enough = #found >= count or entries[1] ~= nil and entries[#entries].time < since
      stop, rest = start, text:sub(1, first)
    end
  end
  local ordered = {}
  for i = #found, 1, -1 do
    ordered[#ordered + 1] = found[i]
  end
  return ordered, position
end

---The entries after a position, which it advances. It follows the log across a rotation.
---@param position bridge.LogPosition
---@return table[]
function reader.newer(position)
  local text, id = fs.read(path, { offset = position.offset })
  local entries = {}
  if id ~= position.id then
    if not id then return entries end
    local rest, old_id = fs.read(path .. ".1", { offset = position.offset })
    if old_id == position.id then parse(rest or "", entries) end
    text, position.id = fs.read(path)
    position.offset = 0
  end
  position.offset = position.offset + whole_lines(text or "")
  return parse(text or "", entries)
end

return reader
