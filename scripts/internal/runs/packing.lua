-- Turns a step's results into what JSON can hold, and back, exactly.
local packing = {}

---@param char string
---@return string
local function to_hex(char) return ("%02x"):format(char:byte()) end

---@param digits string
---@return string
local function from_hex(digits) return string.char(tonumber(digits, 16)) end

---@param value any
---@param open table<table, boolean> the tables that hold this value
---@return any
local function pack(value, open)
  local kind = type(value)
  if kind == "string" then
    local is_text = not value:find("[\128-\255]")
      or bridge.json.decode(bridge.json.encode(value)) == value
    return is_text and value or { hex = value:gsub(".", to_hex) }
  elseif kind == "boolean" or kind == "number" and value - value == 0 then
    return value
  elseif kind == "number" then
    return { over_zero = value > 0 and 1 or value < 0 and -1 or 0 }
  elseif kind == "userdata" and pcall(function() return value.server_pid end) then
    local address = value.server.address
    address.reason = nil
    return {
      pane = value.id,
      server_pid = value.server_pid,
      on = value.server ~= bridge.server and bridge.json.object(address) or nil,
    }
  elseif kind ~= "table" or open[value] or getmetatable(value) and getmetatable(value).__index then
    local what = kind ~= "table" and "a " .. kind
      or open[value] and "a table that holds itself"
      or "an object"
    bridge.fail("argument", "bridge.step: " .. what .. " cannot be stored", {
      hint = "return strings, numbers, booleans, panes and tables of them",
    })
  end
  local entries = {}
  open[value] = true
  for key, item in pairs(value) do
    entries[#entries + 1] = { pack(key, open), pack(item, open) }
  end
  open[value] = nil
  return { table = entries }
end

---@param packed any
---@return any
local function restore(packed)
  if type(packed) ~= "table" then return packed end
  if packed.hex then return (packed.hex:gsub("..", from_hex)) end
  if packed.over_zero then return packed.over_zero / 0 end
  if packed.pane then
    local pane = (packed.on and bridge.connect(packed.on) or bridge.server):panes(
      packed.pane,
      { lenient = true }
    )[1]
    if pane and pane.server_pid == packed.server_pid then return pane end
    bridge.fail("dead", "pane " .. packed.pane .. ", which a finished step returned, is gone", {
      hint = "leave out --resume to start anew",
    })
  end
  local value = {}
  for _, entry in ipairs(packed.table) do
    value[restore(entry[1])] = restore(entry[2])
  end
  return value
end

---@param results { n: integer } from table.pack
---@return any[]
function packing.pack(results)
  local list = {}
  for i = 1, results.n do
    list[i] = results[i] == nil and bridge.json.null or pack(results[i], {})
  end
  return list
end

---@param list any[]
---@return any ...
function packing.unpack(list)
  local results = {}
  for i, packed in ipairs(list) do
    if packed ~= bridge.json.null then results[i] = restore(packed) end
  end
  return unpack(results, 1, #list)
end

return packing
