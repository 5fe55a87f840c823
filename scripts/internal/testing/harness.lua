-- The global `test` of a *_test.lua file.
local helpers = {}

---@param value any
---@return string
local function show(value)
  if type(value) == "string" then return bridge.json.encode(value) end
  local ok, json = pcall(bridge.json.encode, value)
  return ok and type(value) == "table" and json or tostring(value)
end

---@param a any
---@param b any
---@return boolean
local function same(a, b)
  if a == b or type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, value in pairs(a) do
    if not same(value, rawget(b, key)) then return false end
  end
  for key in pairs(b) do
    if rawget(a, key) == nil then return false end
  end
  return true
end

---@param got any
---@param want any
function helpers.equal(got, want)
  if same(got, want) then return end
  bridge.fail("test", "values differ", { detail = "got  " .. show(got) .. "\nwant " .. show(want) })
end

---@param text any
---@param pattern string
function helpers.match(text, pattern)
  if bridge.re.match(tostring(text), pattern) then return end
  bridge.fail("test", "nothing matches /" .. pattern .. "/", { detail = tostring(text) })
end

---Whether a word is one of the kinds that the annotations list.
---@param word string
---@return boolean
local function is_error_kind(word)
  local list = assert(bridge.bundled("types/errors.lua"))
  return list:find('\n---| "' .. word .. '"', 1, true) ~= nil
end

-- The "file:line: " that Lua puts before a message, once more each time that it is raised again.
local PLACE = [[\A.*?(?:\.lua|"\]):\d+: |\S+\.lua:\d+: ]]

---@param expected string
---@param fn function
---@param ... any
---@return any
function helpers.fails(expected, fn, ...)
  local ok, err = pcall(fn, ...)
  if ok then bridge.fail("test", "it did not fail with " .. expected) end
  local kind = type(err) == "table" and err.kind or nil
  if kind == expected then return err end
  if is_error_kind(expected) then
    local message = ("the error's kind is %s, not %s"):format(show(kind), show(expected))
    bridge.fail("test", message, { detail = tostring(err) })
  end
  helpers.match(type(err) == "string" and bridge.re.gsub(err, PLACE, "") or err, expected)
  return err
end

---@param ... string
---@return bridge.SystemResult
function helpers.run(...) return bridge.system({ bridge.fs.program, ... }) end

---@param label string?
---@return bridge.Pane
function helpers.shell(label)
  local command = { "env", "PS1=$ ", "bash", "--norc", "--noprofile" }
  local pane = bridge.window({ label = label, command = command }).pane
  pane:wait([[^\$ $]])
  return pane
end

---Loads a file of tests, then lists their names or runs one of them.
---@param chunk function
---@param which string "list", or a test's number
---@param folder string
return function(chunk, which, folder)
  local names, bodies = {}, {}
  helpers.folder = folder
  _G.test = setmetatable(helpers, {
    __call = bridge.define(
      "test(self: table, name: string, body: function)",
      function(_, name, body)
        names[#names + 1], bodies[#bodies + 1] = "\0" .. name, body
      end
    ),
  })
  chunk()
  if which == "list" then return io.write(table.concat(names)) end
  bodies[tonumber(which)]()
end
