---@meta

-- # Finding panes

---@class bridge
---@field version string The version of tmux-bridge.
bridge = {}

---Finds a pane by its [target](commands.md#targets): a label, a pane id (`%3`),
---`session:window[.pane]` or a window index. Raises `not_found` or `ambiguous`.
---```lua run
---local shell = bridge.pane("shell")
---print(shell.id, shell.cwd)
---```
---@param target string|bridge.Pane
---@return bridge.Pane # The one pane that matches exactly.
function bridge.pane(target) end

---Finds panes by a selector: a comma-separated list of targets and label globs (`"claude,worker-*"`),
---or a Lua list of selectors and panes. With no selector, it finds every pane.
---@param selector? string|bridge.Pane|(string|bridge.Pane)[]
---@param options? { lenient?: boolean } `lenient` skips a target that matches no pane, which is otherwise an error.
---@return bridge.Pane[] # The panes in the selector's order, without duplicates.
function bridge.panes(selector, options) end

---@return bridge.Pane? # The pane that this script runs in, or nil if it runs outside the server.
function bridge.self() end

---A tmux pane. Its fields are read-only, and hold what tmux last reported. The same pane is always
---the same Lua value, so you can compare panes and use them as table keys. It prints as `claude (%3)`.
---@class bridge.Pane
---@field id string Such as `%3`.
---@field label? string
---@field position string `session:window.pane`
---@field session string The session's name.
---@field session_id string
---@field window integer The window's index.
---@field window_id string
---@field window_name string
---@field index integer The pane's index in its window.
---@field width integer In columns.
---@field height integer In rows.
---@field command string tmux's name for the foreground program. After a call of `processes`, `agent` or `state`, it names the program inside any [wrapper](shells.md#wrappers).
---@field cwd string The working folder.
---@field pid integer The pid of the program that the pane started with.
---@field dead boolean True if that program has exited and tmux has kept the pane open.
---@field server bridge.Server
---@field server_pid integer
---@operator concat(any): string
local pane = {}

---Updates the fields from tmux. Raises `dead` if the pane has closed.
---@return bridge.Pane # The same pane.
function pane:refresh() end

---Labels the pane, and shows the label on its border. Raises `refused` if another pane has that label.
---@param label string
---@return bridge.Pane # The same pane.
function pane:name(label) end

-- # Reading and typing

---Reads the pane's last lines (default: 50). This counts as a read for the
---[read guard](workflows.md#the-read-guard): `type`, `keys` and `message` raise `guard` without one.
---@param lines? integer
---@param options? { all?: boolean, new?: boolean } `all` reads the whole scrollback. `new` reads only what appeared or changed since this script's last `read`, if there was one.
---@return string # The text, with wrapped rows joined into lines.
---@overload fun(self: bridge.Pane, options: { all?: boolean, new?: boolean }): string
function pane:read(lines, options) end

---Types text, then presses Enter if `enter` is set. Long or multi-line text goes as one paste. It
---raises `invalid` and sends nothing if the text is over 16 MiB, or has a control character other
---than newline and tab.
---```lua run
---local shell = bridge.pane("shell")
---shell:read()
---shell:type("echo $((6 * 7))", { enter = true })
---shell:wait("^42$")
---```
---@param text string
---@param options? { enter?: boolean }
function pane:type(text, options) end

---Presses keys, given by their tmux names (`Enter`, `C-c`, `Up`) or common names (`Esc`, `Ctrl-C`).
---A word that is not a key name is typed as text.
---@param key string
---@param ... string
function pane:keys(key, ...) end

---Types a header that names the sender, then the text, without pressing Enter. Raises `refused` if
---the pane shows a dialog.
---@param text string
function pane:message(text) end

-- # Waiting
-- A wait has no time limit unless you give `timeout`. It raises `dead` if the pane dies.

---Waits until a regular expression matches the screen or later output. It counts as a read, but lets
---you answer a dialog only if the match covers the whole dialog. Otherwise call `read` first.
---```lua run
---local shell = bridge.pane("shell")
---shell:read()
---shell:type("echo $((3 + 4)) passed", { enter = true })
---print(shell:wait([[^(\d+) passed]], { new = true, timeout = 60 }))
---```
---@param pattern string
---@param options? { timeout?: number, new?: boolean } `new` ignores earlier output. New output starts just before this task's last input to the pane, or at this call if the task has since slept or looked at the pane.
---@return string ... The pattern's groups, or the whole match if it has no groups.
function pane:wait(pattern, options) end

---Waits until one of several patterns matches. Each call continues where the previous match ended,
---so no text matches twice. It counts as a read, and `new` works as in `wait`.
---```lua run
---local shell = bridge.pane("shell")
---shell:read()
---shell:type("test -d / && echo found || echo missing", { enter = true })
---assert(shell:expect({ ["^found$"] = true, ["^missing$"] = false }, { new = true }))
---```
---@param cases table<string, any> Maps each pattern to a plain value, or to a function that is called with the groups.
---@param options? { timeout?: number, new?: boolean }
---@return any ... The value of the pattern that matched first, or the results of its function.
function pane:expect(cases, options) end

---Waits until the pane has printed nothing for this long. It counts as a read, except of a dialog.
---@param seconds number
---@param options? { timeout?: number }
function pane:wait_quiet(seconds, options) end

---Follows new output line by line, from the same point as `wait` with `new`. `timeout` applies to
---each line. It does not count as a read.
---```lua run
---local shell = bridge.pane("shell")
---shell:read()
---shell:type("seq 3", { enter = true })
---for line in shell:lines({ timeout = 60 }) do
---  if line == "3" then break end
---end
---```
---@param options? { timeout?: number }
---@return fun(): string, boolean # An iterator. It gives each finished line, and true if lines before it [may have been missed](shells.md#following-output).
function pane:lines(options) end

-- # Agents

---Finds out what the pane's program is doing. If the agent's profile has no `records`, this may watch
---the pane for up to 1 second to see whether the screen is changing.
---@param screen? bridge.Screen The screen to judge. Default: a new capture.
---@return bridge.State state The current state.
---@return bridge.Observation details The reason for the state, the input box and any dialog. See [bridge.Observation](extending.md#bridgeobservation).
function pane:state(screen) end

---[Agents](agents.md#states) explains each state.
---@alias bridge.State "idle"|"draft"|"working"|"asking"|"starting"|"shell"|"dead"|"unknown"

---Waits until the pane is in one of these states. It counts as a read, except of a dialog.
---@param states bridge.State|bridge.State[]
---@param options? { timeout?: number }
---@return bridge.State state The state that was reached.
---@return bridge.Observation details As for `pane:state`. If the pane has closed, it has only `state` and `rule`.
function pane:wait_state(states, options) end

---Identifies the program in the pane.
---@return string name The agent's name, such as `"claude"`. It is `"shell"` for a shell, and `"generic"` for any other program.
---@return bridge.Profile profile The [profile](extending.md#bridgeprofile) with that name.
---@return bridge.Process? process The agent's process, or nil if the program is not an agent.
function pane:agent() end
