---@meta

-- # Commands

---The table that a file in `commands/` returns. Parsing, `--help`, `--json`, completion and the MCP
---tool are generated from it. A file that returns another command's name is an alias for it.
---@class bridge.Command
---@field summary? string One line, shown in the list of commands.
---@field description? string More text, shown by `--help`.
---@field args? bridge.Param[] The positional arguments, in order.
---@field flags? table<string, bridge.Param> The flags, by name. `dry_run` is typed as `--dry-run`.
---@field run fun(o: table<string, any>, emit: fun(data: any)): any, integer? Runs the command. `o` holds the arguments and flags by name, and `o.json`. It may return data to print and an exit code. `emit` prints data while the command is still running.
---@field format? fun(data: any, o: table<string, any>): string?, boolean? Returns the text to print for the data when `--json` is not given. A final newline is added unless it also returns true.
---@field literal? boolean Treat every word after the first argument as an argument, even if it looks like a flag.
---@field hidden? boolean Leave the command out of help and MCP.
---@field mcp? boolean False leaves the command out of MCP.
---@field effect? "read"|"write"|"destructive" Tells an MCP client how risky the command is. Default: `"destructive"`.

---An argument or a flag.
---@class bridge.Param
---@field [1]? string The name of a positional argument.
---@field type? "string"|"boolean"|"integer"|"number"|"duration"|"text"|"target"|"selector"|"path" Default: `"string"`. A `duration` arrives as seconds. A `text` is the remaining words joined, or stdin for `-`. The last three are strings with shell completion.
---@field help? string
---@field default? any
---@field choices? string[] The only values allowed.
---@field optional? boolean
---@field unless? string The name of a flag that replaces this argument. The flag must come before all arguments.
---@field variadic? boolean The value is a list: the remaining arguments, or each use of a repeated flag.
---@field mcp? boolean False leaves the parameter out of MCP.

-- # Tests

---In a file that `tmux-bridge test` runs, `test(name, body)` declares a test. Each test gets its own
---process, tmux server and home folder.
---@class test
---@field folder string The folder that holds the test file.
---@overload fun(name: string, body: function)
test = {}

---Fails unless the two values are equal. Tables are compared by content.
---@param got any
---@param want any
function test.equal(got, want) end

---Fails unless a regular expression matches `tostring(text)`.
---@param text any
---@param pattern string
function test.match(text, pattern) end

---Calls `fn(...)`, and fails unless it raises the expected error.
---@param expected string A `bridge.ErrorKind`, which must be the error's kind. Any other text must be your own error's kind, or a regular expression that matches the message without its `file:line:` prefix.
---@param fn function
---@param ... any
---@return any # The error that `fn` raised.
function test.fails(expected, fn, ...) end

---Runs `tmux-bridge` with these arguments, on the test's server.
---@param ... string
---@return bridge.SystemResult # Its output and exit code.
function test.run(...) end

---Opens a pane that runs bash, and waits for its prompt, `$ `.
---@param label? string
---@return bridge.Pane # The new pane. It already counts as read.
function test.shell(label) end
