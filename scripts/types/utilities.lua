---@meta

-- # People and programs

---Prints the time and the values on stderr. Tables are printed as JSON.
---@param ... any
function bridge.log(...) end

---Asks a yes-or-no question on the terminal, never on stdin. Raises `refused` if there is no terminal.
---@param question string
---@return boolean # True if the user answered `y` or `yes`.
function bridge.confirm(question) end

---Shows up to 500 bytes of text in the status line of every attached tmux client. On tmux 3.2, only
---the most recently used client shows it.
---@param text string
---@return integer # The number of clients that showed it.
function bridge.notify(text) end

---Runs a program on this machine, without a shell. Other tasks keep running. `env` adds to the
---environment. A timeout or cancellation kills the program's whole process group.
---```lua run
---local sorted = bridge.system({ "sort" }, { stdin = "b\na\n", timeout = 60 })
---assert(sorted.code == 0 and sorted.stdout == "a\nb\n")
---```
---@param argv (string|number)[]
---@param options? { stdin?: string, cwd?: string, env?: table<string, string|number>, timeout?: number }
---@return bridge.SystemResult # The program's output and exit code. A non-zero code does not raise an error.
function bridge.system(argv, options) end

---@class bridge.SystemResult
---@field stdout string Up to 256 MiB. More raises `limit`.
---@field stderr string Has the same limit.
---@field code integer The exit code, or 128 plus the signal's number if a signal ended the program.

---@return number # The Unix time in seconds, with a fraction.
function bridge.now() end

-- # Text

---@class bridge.text
bridge.text = {}

---Reads a file of up to 16 MiB. The path `"-"` reads stdin.
---@param path string
---@return string # The file's content.
function bridge.read_text(path) end

---@param text string
---@return string # The text, quoted as one word for sh, bash, zsh or fish.
function bridge.text.shell(text) end

---@param text string
---@return string # The text, escaped so that tmux does not expand formats in it.
function bridge.text.tmux(text) end

---@param text string
---@return string # The text with its control characters replaced, except newlines and tabs.
function bridge.text.printable(text) end

---@param pattern string `*` matches any number of characters, and `?` matches one.
---@param text string
---@return boolean # True if the pattern matches the whole text.
function bridge.text.glob(pattern, text) end

---@param rows any[][]
---@return string # One line for each row, with the cells aligned in columns.
function bridge.text.table(rows) end

-- # JSON

---@class bridge.json
---@field null userdata Represents `null` in a list. In an object, a `null` becomes a missing key.
bridge.json = {}

---An empty table becomes `[]`, and a pane becomes an object of its fields. Raises `invalid` for a
---value that JSON cannot represent.
---@param value? any
---@param options? { indent?: boolean }
---@return string # JSON with sorted keys. It is one line unless you set `indent`.
function bridge.json.encode(value, options) end

---Raises `invalid` if the text is not JSON.
---@param text string
---@return any # The decoded value.
function bridge.json.decode(text) end

---Marks a table so that it is encoded as `{}`, not `[]`, when it is empty.
---@param fields table
---@return table # The same table.
function bridge.json.object(fields) end

-- # Regular expressions

---Patterns here and in waits use [Go's syntax](https://pkg.go.dev/regexp/syntax), not Lua's. `^` and
---`$` match at each line. Write them in long brackets to avoid double escapes: `[[\d+ passed]]`.
---@class bridge.re
bridge.re = {}

---Finds the first match.
---@param text string
---@param pattern string
---@return string? ... Its groups, or the whole match if the pattern has no groups, or nil if nothing matches. An unmatched group is `""`.
function bridge.re.match(text, pattern) end

---@param text string
---@param pattern string
---@return fun(): string, ... # An iterator over all matches. For each, it gives the same values as `match`.
function bridge.re.gmatch(text, pattern) end

---@param text string
---@param pattern string
---@param replacement string|function A string, in which `${1}` is the first group, or a function that is called with the groups. If the function returns nil or false, the match is kept.
---@return string # The text with every match replaced.
function bridge.re.gsub(text, pattern, replacement) end

---@param text string
---@param pattern string
---@return string[] # The pieces of text between the matches.
function bridge.re.split(text, pattern) end

---@param text string
---@return string # A pattern that matches exactly this text.
function bridge.re.quote(text) end

---@return { n: integer, [integer]: any } # The arguments, and their count as `n`.
table.pack = function(...) end

table.unpack = function(list, i, j) end
