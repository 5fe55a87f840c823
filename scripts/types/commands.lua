---@meta

-- # Commands

---What a file in `commands/` returns. Parsing, `--help`, `--json`, completion and the MCP tool all
---come from it. A file that returns another command's name is an alias.
---@class bridge.Command
---@field summary? string One line, for the list of commands.
---@field description? string More, for `--help`.
---@field args? bridge.Param[]
---@field flags? table<string, bridge.Param> `dry_run` is typed `--dry-run`.
---@field run fun(o: table<string, any>, emit: fun(data: any)): any, integer? `o` holds the arguments and flags by name, and `o.json`. Returns data and an exit code, both optional. `emit` gives data on the way.
---@field format? fun(data: any, o: table<string, any>): string?, boolean? Makes text of data, unless `--json` is given. A newline is added, unless it returns true as well.
---@field literal? boolean Every word after the first argument is an argument, even one like a flag.
---@field hidden? boolean Leaves it out of help and MCP.
---@field mcp? boolean False leaves it out of MCP.
---@field effect? "read"|"write"|"destructive" What an MCP client is told. Default `"destructive"`.

---An argument or a flag.
---@class bridge.Param
---@field [1]? string An argument's name.
---@field type? "string"|"boolean"|"integer"|"number"|"duration"|"text"|"target"|"selector"|"path" Default `"string"`. A duration arrives as seconds. A text is the remaining words joined, or stdin for `-`. The last three are strings that a shell can complete.
---@field help? string
---@field default? any
---@field choices? string[]
---@field optional? boolean
---@field unless? string A flag that, given before any argument, takes the place of this one.
---@field variadic? boolean A list: the remaining arguments, or a flag that may be repeated.
---@field mcp? boolean False leaves it out of MCP.

-- # Tests

---In a file that `tmux-bridge test` runs, `test(name, body)` declares a test. Each has a process,
---a tmux server and a home folder of its own.
---@class test
---@field folder string The folder of the test's file.
---@overload fun(name: string, body: function)
test = {}

---Fails unless the values are equal, tables by their content.
---@param got any
---@param want any
function test.equal(got, want) end

---Fails unless a regular expression matches `tostring(text)`.
---@param text any
---@param pattern string
function test.match(text, pattern) end

---Returns the error of `fn(...)`, and fails if there is none. If `expected` is a `bridge.ErrorKind`,
---the error must have that kind. Any other text must be the error's kind, or a regular expression
---that matches its message, without the `file:line:` that Lua puts first.
---@param expected string
---@param fn function
---@param ... any
---@return any
function test.fails(expected, fn, ...) end

---Runs `tmux-bridge` with these arguments, on the test's server.
---@param ... string
---@return bridge.SystemResult
function test.run(...) end

---A new pane with bash at the prompt `$ `, already read.
---@param label? string
---@return bridge.Pane
function test.shell(label) end
