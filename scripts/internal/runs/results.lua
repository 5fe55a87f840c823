-- Encodes a step's results as values that JSON can hold, and decodes them exactly.
local results = {}

---@param char string
---@return string
local function to_hex(char) return ("%02x"):format(char:byte()) end

---@param digits string
---@return string
local function from_hex(digits) return string.char(tonumber(digits, 16)) end

---@param value any
---@param parents table<table, boolean> the tables that contain this value
---@return any
local function encode(value, parents)
  local kind = type(value)
  if kind == "string" then
    local is_text = not value:find("[\128-\255]")
      or bridge.json.decode(bridge.json.encode(value)) == value
    return is_text and value or { hex = value:gsub(".", to_hex) }
  elseif kind == "boolean" or kind == "number" and value - value == 0 then
    return value
  elseif kind == "number" then
    return { over_zero = value > 0 and 1 or value < 0 and -1 or 0 }
  elseif kind == "userdata" and pcall(function() return assert(value.server_pid) end) then
    local address = value.server.address
    address.reason = nil
    return {
      pane = value.id,
      server_pid = value.server_pid,
      on = value.server ~= bridge.server and bridge.json.object(address) or nil,
    }
  end
  local what = kind ~= "table" and "a " .. kind
    or parents[value] and "a table that holds itself"
    or (getmetatable(value) or {}).__index and "an object"
  if what then
    bridge.fail("argument", "bridge.step: " .. what .. " cannot be stored", {
      hint = "return strings, numbers, booleans, panes and tables of them",
    })
  end
  local entries = {}
  parents[value] = true
  for key, item in pairs(value) do
    entries[#entries + 1] = { encode(key, parents), encode(item, parents) }
  end
  parents[value] = nil
  return { table = entries }
end

---@param encoded any
---@return any
local function decode(encoded)
  if type(encoded) ~= "table" then return encoded end
  if encoded.hex then return (encoded.hex:gsub("..", from_hex)) end
  if encoded.over_zero then return encoded.over_zero / 0 end
  if encoded.pane then
    local server = encoded.on and bridge.connect(encoded.on) or bridge.server
    local pane = server:panes(encoded.pane, { lenient = true })[1]
    if pane and pane.server_pid == encoded.server_pid then return pane end
    bridge.fail("dead", "pane " .. encoded.pane .. ", which a finished step returned, is gone", {
      hint = "leave out --resume to start anew",
    })
  end
  local value = {}
  for _, entry in ipairs(encoded.table) do
    value[decode(entry[1])] = decode(entry[2])
  end
  return value
end

---@param values { n: integer } from table.pack
---@return any[]
function results.encode(values)
  local list = {}
  for i = 1, values.n do
    list[i] = values[i] == nil and bridge.json.null or encode(values[i], {})
  end
  return list
end

---@param list any[]
---@return any ...
function results.decode(list)
  local values = {}
  for i, encoded in ipairs(list) do
    if encoded ~= bridge.json.null then values[i] = decode(encoded) end
  end
  return unpack(values, 1, #list)
end

return results
