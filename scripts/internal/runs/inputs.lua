-- Hashes what a step's function depends on: its code, and the outside variables that it uses.
-- The functions that it calls count too. Only hashes are kept, since values may be large or secret.
local inputs = {}

---The name under which a step's own code is kept.
inputs.CODE = "function"

local MAX_DEPTH = 50
---A table with more entries is read once, or a loop over a long list would take quadratic time.
local LARGE = 100
local STANDARD = "_G _VERSION arg bridge coroutine debug io math os package string table"
local STRING_OR_COMMENT = [=[("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\[\[(?s:.*?)\]\])]=]
  .. [=[|--\[\[(?s:.*?)\]\]|--.*|\s+]=]

local standard_tables, large_tables = {}, {}
for name in STANDARD:gmatch("%S+") do
  standard_tables[rawget(_G, name) or name] = true
end

---@param text string
---@return string
local function hash(text) return bridge.text.hash(text):sub(-16) end

---@type table<string, string[]>, table<string, { hash: string, words: string[] }>
local lines_by_file, code_by_place = {}, {}

---A function's source, without comments and spacing. Nil for a function of tmux-bridge or Lua.
---@param fn function
---@return { hash: string, words: string[] }?
local function code_of(fn)
  local info = debug.getinfo(fn)
  local file = info.source:match("^@(.*)")
  if not file or file:find("^bundled:") then return nil end
  local place = file .. ":" .. info.linedefined .. ":" .. info.lastlinedefined
  if code_by_place[place] then return code_by_place[place] end
  if not lines_by_file[file] then
    local readable, text = pcall(bridge.fs.read, file)
    lines_by_file[file] = bridge.re.split(readable and text or "", "\r\n|\n|\r")
  end
  local lines = lines_by_file[file]
  local first, last = math.max(info.linedefined, 1), math.min(info.lastlinedefined, #lines)
  local words = {}
  local source = bridge.re.gsub(table.concat(lines, "\n", first, last), STRING_OR_COMMENT, "$1 ")
  source = source:match("%f[%w_]function%f[^%w_].*%f[%w_]end%f[^%w_]") or source
  for word in source:gmatch("[%a_][%w_]*") do
    words[#words + 1] = word
  end
  code_by_place[place] = { hash = "code:" .. hash((source:gsub(" +", " "))), words = words }
  return code_by_place[place]
end

---@param value any anything but a table
---@return string
local function describe(value)
  local kind = type(value)
  if kind == "string" then return "string " .. hash(value) end
  if kind == "number" then return ("%.17g"):format(value) end
  if kind == "boolean" then return tostring(value) end
  if kind == "userdata" and pcall(function() return assert(value.server_pid) end) then
    return "pane " .. (value.server.address.ssh or "") .. ":" .. (value.label or value.id)
  end
  return kind
end

---Collects the inputs of one function.
---@class bridge.InputReader
---@field found table<string, string> By the variable's name.
---@field values table<string, boolean> The strings and numbers in variables and their fields.
---@field seen table<table|function, string>
local Reader = {}
Reader.__index = Reader

---@param name string
---@param value table
---@param depth integer
---@return string
function Reader:table(name, value, depth)
  local known = large_tables[value] or self.seen[value]
  if known or standard_tables[value] or depth > MAX_DEPTH then return known or "table" end
  self.seen[value] = "table"
  local entries, parts = {}, {}
  for key, item in next, value do
    entries[#entries + 1] = { key = key, item = item, order = describe(key) }
  end
  table.sort(entries, function(a, b) return a.order < b.order end)
  for _, entry in ipairs(entries) do
    local field = name .. "." .. (type(entry.key) == "string" and entry.key or entry.order)
    if type(entry.item) == "function" then
      self:variable(field, entry.item)
    else
      parts[#parts + 1] = entry.order .. "=" .. self:value(field, entry.item, depth + 1)
    end
  end
  table.sort(parts)
  self.seen[value] = hash(table.concat(parts, ","))
  large_tables[value] = #entries > LARGE and self.seen[value] or nil
  return self.seen[value]
end

---@param name string
---@param value any
---@param depth integer
---@return string
function Reader:value(name, value, depth)
  local kind = type(value)
  if kind == "table" then return self:table(name, value, depth) end
  if depth <= 1 and (kind == "string" or kind == "number") then
    self.values[tostring(value)] = true
  end
  return describe(value)
end

---Reads the variables that a function takes from outside, and returns the hash of its code.
---@param fn function
---@return string
function Reader:code(fn)
  local code = code_of(fn)
  if not code or self.seen[fn] then return code and code.hash or "function" end
  self.seen[fn] = code.hash
  for i = 1, debug.getinfo(fn).nups do
    self:variable(debug.getupvalue(fn, i))
  end
  for _, word in ipairs(code.words) do
    local global = rawget(_G, word)
    local is_standard = standard_tables[global or false]
      or type(global) == "function" and not code_of(global)
    if global ~= nil and not is_standard and not self.found[word] then
      self:variable(word, global)
    end
  end
  return code.hash
end

---@param name string
---@param value any
function Reader:variable(name, value)
  local is_switch = value == nil or type(value) == "boolean"
  local digest = is_switch and tostring(value)
    or type(value) == "function" and self:code(value)
    or hash(self:value(name, value, 0))
  name = bridge.text.printable(name)
  -- Two functions may each have a variable of this name.
  while self.found[name] and self.found[name] ~= digest do
    name = name .. "'"
  end
  self.found[name] = digest
end

---@param fn function
---@return table<string, string> inputs a hash for each variable, or "nil", "true" or "false"
---@return table<string, boolean> values the strings and numbers in those variables and their fields
function inputs.of(fn)
  local reader = setmetatable({ found = {}, values = {}, seen = {} }, Reader)
  reader:variable(inputs.CODE, fn)
  return reader.found, reader.values
end

---The names of the inputs that both have, with different values.
---@param before table<string, string>
---@param after table<string, string>
---@return string[]
function inputs.changed(before, after)
  local names = {}
  for name, digest in pairs(before) do
    names[#names + 1] = after[name] and after[name] ~= digest and name or nil
  end
  table.sort(names)
  return names
end

return inputs
