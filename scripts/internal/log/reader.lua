local fs, path = bridge.fs, require("internal.log.writer").path()

local reader = {}

local CHUNK = 256 * 1024

---@alias bridge.LogPlace { id?: string, offset: integer }

---The entries in whole lines of text, less any that are torn.
---@param text string
---@param entries table[]
---@param word string? a wanted line holds it, so others need no decoding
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

---The last `count` wanted entries, oldest first, and the place after them. It reads from the end.
---@param count number
---@param since number
---@param wanted fun(entry: table): boolean
---@param word string? that every wanted line holds
---@return table[], bridge.LogPlace
function reader.latest(count, since, wanted, word)
  local found, place, enough = {}, nil, false
  for _, file in ipairs({ path, path .. ".1" }) do
    local info = fs.stat(file) or { size = 0 }
    local stop, rest = info.size, ""
    place = place or { id = info.id, offset = stop }
    while stop > 0 and not enough do
      local start = math.max(stop - CHUNK, 0)
      local text = (fs.read(file, { offset = start, limit = stop - start }) or "") .. rest
      if file == path and stop == info.size then place.offset = start + whole_lines(text) end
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
  return ordered, place
end

---The entries after a place, which moves on, also when the file has been replaced.
---@param place bridge.LogPlace
---@return table[]
function reader.newer(place)
  local text, id = fs.read(path, { offset = place.offset })
  local entries = {}
  if id ~= place.id then
    if not id then return entries end
    local rest, old_id = fs.read(path .. ".1", { offset = place.offset })
    if old_id == place.id then parse(rest or "", entries) end
    text, place.id = fs.read(path)
    place.offset = 0
  end
  place.offset = place.offset + whole_lines(text or "")
  return parse(text or "", entries)
end

return reader
