---@meta

-- # Finding panes

---@class bridge
---@field version string The version of tmux-bridge.
bridge = {}

---The one pane that a target names: a label, a pane id (`%3`), `session:window[.pane]` or a window
---index. The match is exact. Raises `not_found` or `ambiguous`.
---```lua run
---local shell = bridge.pane("shell")
---print(shell.id, shell.cwd)
---```
---@param target string|bridge.Pane
---@return bridge.Pane
function bridge.pane(target) end

---The panes that a selector names, each once and in its order; with no selector, every pane. A
---selector is a comma list of targets and label globs (`"claude,worker-*"`), or a list of selectors
---and panes. A target that names no pane is an error, unless `lenient` is set.
---@param selector? string|bridge.Pane|(string|bridge.Pane)[]
---@param options? { lenient?: boolean }
---@return bridge.Pane[]
function bridge.panes(selector, options) end

---The pane that this program runs in, or nil outside the server.
---@return bridge.Pane?
function bridge.self() end

---Its fields hold what tmux last said, and cannot be set. One pane is one value, so panes can be
---compared and used as keys. It prints as `claude (%3)`.
---@class bridge.Pane
---@field id string Such as `%3`.
---@field label? string
---@field position string `session:window.pane`
---@field session string
---@field session_id string
---@field window integer The window's index.
---@field window_id string
---@field window_name string
---@field index integer Within its window.
---@field width integer
---@field height integer
---@field command string tmux's name for the foreground program. After `processes`, that of the one inside any [wrapper](shells.md#wrappers).
---@field cwd string
---@field pid integer Of the program that the pane started with.
---@field dead boolean That program has exited, and tmux keeps the pane.
---@field server bridge.Server
---@field server_pid integer
---@operator concat(any): string
local pane = {}

---Brings the fields up to date. Raises `dead` if the pane is gone.
---@return bridge.Pane
function pane:refresh() end

---Gives the pane a label, and shows it on the border. Raises `refused` if another pane has it.
---@param label string
---@return bridge.Pane
function pane:name(label) end

-- # Reading and typing

---The last 50 lines, or as many as asked for, with wrapped rows joined. `all` gives the whole
---scrollback, and `new` only what appeared or changed since this script's last `read`. Counts as a
---read: `type`, `keys` and `message` each need one, use it up, and raise `guard` without it.
---@param lines? integer
---@param options? { all?: boolean, new?: boolean }
---@return string
---@overload fun(self: bridge.Pane, options: { all?: boolean, new?: boolean }): string
function pane:read(lines, options) end

---Types text, and with `enter` presses Enter. Long text, or several lines, go as one paste. Text
---with a control character, or over 16 MiB, raises `invalid`, and none of it is sent.
---```lua run
---local shell = bridge.pane("shell")
---shell:read()
---shell:type("echo $((6 * 7))", { enter = true })
---shell:wait("^42$")
---```
---@param text string
---@param options? { enter?: boolean }
function pane:type(text, options) end

---Presses keys by their tmux names (`Enter`, `C-c`, `Up`) or usual ones (`Esc`, `Ctrl-C`). A word
---that names no key is typed.
---@param key string
---@param ... string
function pane:keys(key, ...) end

---Types text behind a header that says who it is from, without Enter. Raises `refused` while the
---pane shows a dialog.
---@param text string
function pane:message(text) end

-- # Waiting

---Waits until a regular expression matches the screen or later output. Returns its groups, or the
---whole match if it has none, and counts as a read. `new` ignores what is there already: it counts
---from just before this task's last input to the pane or, after a look or a sleep, from now.
---Like every wait, it has no limit without `timeout`, and raises `dead` if the pane dies.
---To answer a dialog, the match must span all of it; or else call `read` first.
---```lua run
---local shell = bridge.pane("shell")
---shell:read()
---shell:type("echo $((3 + 4)) passed", { enter = true })
---print(shell:wait([[^(\d+) passed]], { new = true, timeout = 60 }))
---```
---@param pattern string
---@param options? { timeout?: number, new?: boolean }
---@return string ...
function pane:wait(pattern, options) end

---Waits for the first of several patterns, calls its function with the groups, and returns what
---that returns. A case that is no function is itself returned. Each call goes on where the last
---match ended, so no text matches twice. Counts as a read; `new` is as in `wait`.
---```lua run
---local shell = bridge.pane("shell")
---shell:read()
---shell:type("test -d / && echo found || echo missing", { enter = true })
---assert(shell:expect({ ["^found$"] = true, ["^missing$"] = false }, { new = true }))
---```
---@param cases table<string, any>
---@param options? { timeout?: number, new?: boolean }
---@return any ...
function pane:expect(cases, options) end

---Waits until the pane has had no output for this long. Counts as a read, though not of a dialog.
---@param seconds number
---@param options? { timeout?: number }
function pane:wait_quiet(seconds, options) end

---An iterator over each new line, once it is finished. It starts where `new` does in `wait`, and
---`timeout` is for each line. Its second value is true if lines before this one left the
---scrollback unseen. It does not count as a read.
---```lua run
---local shell = bridge.pane("shell")
---shell:read()
---shell:type("seq 3", { enter = true })
---for line in shell:lines({ timeout = 60 }) do
---  if line == "3" then break end
---end
---```
---@param options? { timeout?: number }
---@return fun(): string, boolean
function pane:lines(options) end

-- # Agents

---What the pane's program is doing, judged from the screen that is given, or else a fresh one. For
---an agent with no `records`, it may watch the pane for up to a second to see whether that keeps still.
---@param screen? bridge.Screen
---@return bridge.State
---@return bridge.Observation
function pane:state(screen) end

---Waits until the pane is in one of these states. Counts as a read, though not of a dialog.
---@param states bridge.State|bridge.State[]
---@param options? { timeout?: number }
---@return bridge.State
---@return bridge.Observation
function pane:wait_state(states, options) end

---The profile that knows the pane's program: an agent's, else `"shell"`, else `"generic"`.
---@return string name
---@return bridge.Profile
---@return bridge.Process?
function pane:agent() end
