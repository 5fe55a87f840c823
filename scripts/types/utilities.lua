---@meta

-- # People and programs

---Prints the time and the values on stderr, tables as JSON.
---@param ... any
function bridge.log(...) end

---Asks on the terminal, never on stdin, and is true for `y` or `yes`. Raises `refused` if there is
---no terminal.
---@param question string
---@return boolean
function bridge.confirm(question) end

---Shows up to 500 bytes in the status line of every attached client, and returns how many there are.
---tmux 3.2 can tell only the client that was used last.
---@param text string
---@return integer
function bridge.notify(text) end

---Runs a program on this machine, with no shell, while other tasks go on. An exit code is a result,
---not an error. `env` adds to the environment. A timeout or cancellation kills its process group.
---```lua run
---local sorted = bridge.system({ "sort" }, { stdin = "b\na\n", timeout = 60 })
---assert(sorted.code == 0 and sorted.stdout == "a\nb\n")
---```
---@param argv (string|number)[]
---@param options? { stdin?: string, cwd?: string, env?: table<string, string|number>, timeout?: number }
---@return bridge.SystemResult
function bridge.system(argv, options) end

---@class bridge.SystemResult
---@field stdout string Up to 256 MiB; more raises `limit`.
---@field stderr string
---@field code integer 128 plus the signal, if one ended it.

---The Unix time in seconds, with a fraction.
---@return number
function bridge.now() end

-- # JSON

---@class bridge.json
---@field null userdata Stands for `null` in a list. In an object, `null` is an absent key.
bridge.json = {}

---One line of JSON with sorted keys, or several with `indent`. An empty table is `[]`, and a pane is
---its fields. Raises `invalid` for what JSON cannot hold.
---@param value? any
---@param options? { indent?: boolean }
---@return string
function bridge.json.encode(value, options) end

---The value of a JSON text. Raises `invalid` if it is none.
---@param text string
---@return any
function bridge.json.decode(text) end

---Returns the table, marked to be `{}` in JSON when it is empty.
---@param fields table
---@return table
function bridge.json.object(fields) end

-- # Regular expressions

---Patterns here and in waits have [Go's syntax](https://pkg.go.dev/regexp/syntax), not Lua's, and
---`^` and `$` match at each line. Long brackets save escapes: `[[\d+ passed]]`.
---@class bridge.re
bridge.re = {}

---The groups of the first match, or the whole of it if it has none, or nil. A group that took no
---part is `""`.
---@param text string
---@param pattern string
---@return string? ...
function bridge.re.match(text, pattern) end

---An iterator over every match, each as `match` gives it.
---@param text string
---@param pattern string
---@return fun(): string, ...
function bridge.re.gmatch(text, pattern) end

---Replaces every match with a string, in which `${1}` is a group, or with what a function makes of
---the groups. If that is nil or false, the match stays.
---@param text string
---@param pattern string
---@param replacement string|function
---@return string
function bridge.re.gsub(text, pattern, replacement) end

---The pieces between matches.
---@param text string
---@param pattern string
---@return string[]
function bridge.re.split(text, pattern) end

---A pattern that matches exactly this text.
---@param text string
---@return string
function bridge.re.quote(text) end

---@return { n: integer, [integer]: any }
table.pack = function(...) end

table.unpack = function(list, i, j) end
