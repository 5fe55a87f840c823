-- Appends entries to the log. docs/formats.md describes them.
local log = {}

local ROTATE_BYTES, TEXT_BYTES = 5 * 1024 * 1024, 2000

---@return string
function log.path() return bridge.fs.state .. "/log.jsonl" end

---@param entry table<string, any>
local function write(entry)
  local line = { v = 1, time = bridge.now() } ---@type table<string, any>
  for key, value in pairs(entry) do
    if type(value) == "userdata" then
      line[key], line[key .. "_label"] = value.id, value.label
      line.host = line.host or value.server.address.ssh
    elseif type(value) == "string" then
      if #value > TEXT_BYTES then
        value, line.cut = require("internal.text.cut")(value, TEXT_BYTES), true
      end
      line[key] = bridge.text.printable(value)
    else
      line[key] = value
    end
  end
  bridge.fs.append(log.path(), bridge.json.encode(line), { rotate = ROTATE_BYTES })
end

---Adds an entry. A pane in it is written as its id and label. It never raises.
---@param entry table<string, any>
---@return boolean written
function log.record(entry) return (pcall(write, entry)) end

return log
