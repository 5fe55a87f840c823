---@meta

-- # Primitives
-- The bundled commands are built from these. A workflow seldom needs them.

---@class bridge.Pane
local pane = {}

---The screen now, with the values of the tmux `options` named. It does not count as a read.
---@param options? { options?: string[] }
---@return bridge.Screen
function pane:screen(options) end

---@class bridge.Screen
---@field lines string[] Its rows, as plain text.
---@field width integer
---@field height integer
---@field cursor_x integer From 0.
---@field cursor_y integer From 0.
---@field cursor_visible boolean
---@field title string
---@field alternate boolean A full-screen program is showing.
---@field command string
---@field pid integer
---@field dead boolean
---@field exit_code? integer Of a dead pane's program.
---@field reader? string After `recheck` in a command: the number of the calling pane, or `outside`.
---@field locked boolean A sender holds the pane's lock.
---@field options table<string, string> Those that were asked for, and are set.
local screen = {}

---The runs of one style in a row, counted from 1. A row off the screen has none.
---@param row integer
---@return bridge.Span[]
function screen:spans(row) end

---@class bridge.Span
---@field text string
---@field dim boolean
---@field bold boolean
---@field inverse boolean
---@field fg? string Nil for the default colour.
---@field bg? string

---The runs of visible characters in a row. One ends at a blank, at a change of style, and where line
---drawing meets other text. A single blank in reverse video, which is often a caret, counts as one.
---@param row integer
---@return bridge.ScreenWord[]
function screen:words(row) end

---@class bridge.ScreenWord: bridge.Span
---@field x integer Its first column, from 0.
---@field stop integer The column after its last.

---A screen made from the output of `capture-pane -e`, to test a profile with. It is 80 columns wide
---by default.
---@param capture string
---@param options? { width?: integer, height?: integer, cursor_x?: integer, cursor_y?: integer, cursor_visible?: boolean, title?: string, alternate?: boolean }
---@return bridge.Screen
function bridge.screen(capture, options) end

---Calls `fn` now, whenever the screen may have changed, and at least `every` so many seconds, until
---it returns a true value; then returns its results. After nil it may return why not, which a
---timeout shows along with `what`, and then the most seconds until the next call.
---`read` makes it count as a read, though not of a dialog. `options` is as in `screen`.
---@param fn fun(screen: bridge.Screen): ...
---@param options? { timeout?: number, what?: string, every?: number, options?: string[], read?: boolean }
---@return any ...
function pane:watch(fn, options) end

---The screen now, the rows that differ from the last read, and the other rows that it left out.
---Raises `guard` if there was no read.
---@return bridge.Screen
---@return integer[] changed
---@return integer[] unshown
function pane:recheck() end

---Gives pastes, then text, then keys, in one step or not at all. It needs no read, and looks for no
---dialog.
---@param options? bridge.Input
function pane:input(options) end

---@class bridge.Input
---@field pastes? string[] Each a paste of its own.
---@field text? string Keystrokes if it is one short line, else a paste.
---@field quoted? boolean Types all of `text`, with Ctrl-V before each newline and tab, for a line editor.
---@field keys? string[] tmux's names for them. Other words are typed.
---@field after? bridge.Screen Raises `changed` if the pane was restarted since. One from `recheck` uses up the read.
---@field same_program? boolean Raises `changed` if the foreground program is another by now. Inside a [wrapper](shells.md#wrappers), that is checked just before the input, not in the same step.
---@field set? table<string, string|false> Pane options to change in the same step.

---Returns what `fn` returns, and holds the pane's lock meanwhile: other tasks and processes can give
---it no input. `timeout` bounds the wait for the lock.
---@param fn function
---@param options? { timeout?: number }
---@return any ...
function pane:lock(fn, options) end

---Sets pane options, such as `@name`. False unsets one.
---@param options table<string, string|number|false>
function pane:set(options) end

---How many bytes of a line the terminal keeps, if the pane's program reads whole lines. Raises
---`refused` if the terminal is inside a wrapper and cannot be opened.
---@return integer?
function pane:line_limit() end

---The foreground processes, parents first. Under a [wrapper](shells.md#wrappers) such as `script`,
---they are those of the innermost terminal.
---@return bridge.Process[]
function pane:processes() end

---The same for many panes, in one look.
---@param panes bridge.Pane[]
---@return bridge.Process[][]
function bridge.processes(panes) end

---@class bridge.Process
---@field pid integer 0 where processes cannot be seen, as from a container.
---@field argv string[]

---The pane that seems to be calling, and this program's ancestors that have no terminal: one of
---those may be a daemon that serves other panes too.
---@return bridge.Pane?
---@return bridge.Process[]
function bridge.caller() end

---Returns `fn` with its arguments checked as those of `bridge` are, against a signature such as
---`"pane:greet(self: pane, who: string, {loud: boolean})"`. `fn` always gets an options table. Types
---are Lua's, `any`, `integer`, `count`, `seconds`, `strings`, `pane`, `server` and `screen`; `a|b` is
---either, `a?` is optional, and `...name` takes the rest.
---@generic F: function
---@param signature string
---@param fn F
---@return F
function bridge.define(signature, fn) end

---The names of the scripts in a folder such as `"commands"`, bundled or the user's.
---@param folder string
---@return string[]
---@return table<string, boolean> own Those that are in the config folder.
function bridge.scripts(folder) end

---The source of a bundled script, such as `"commands/read.lua"`.
---@param path string
---@return string?
function bridge.bundled(path) end

---A file's text, or stdin's for `"-"`, up to 16 MiB.
---@param path string
---@return string
function bridge.read_text(path) end

---@class bridge
---@field terminal? { width: integer, height: integer } The size of stdout, if that is a terminal.

---Files on this machine. What it creates, only the owner can read.
---@class bridge.fs
---@field state string The folder in which tmux-bridge keeps its state.
---@field program string The path of this program.
bridge.fs = {}

---The sorted names in a folder. A missing one has none.
---@param folder string
---@return string[]
function bridge.fs.list(folder) end

---What is at a path, if anything. Its `path` is absolute, with links followed.
---@param path string
---@return { id: string, path: string, folder: boolean, size: integer, modified: number }?
function bridge.fs.stat(path) end

---A file's content, or nil if it is missing, and the `id` that `stat` gives it.
---@param path string
---@param options? { offset?: integer, limit?: integer }
---@return string?
---@return string?
function bridge.fs.read(path, options) end

---Adds a line in one write, so that processes can share a file. With `sync` it is on disk at return.
---A file that has reached `rotate` bytes first becomes `PATH.1`.
---@param path string
---@param line string
---@param options? { sync?: boolean, rotate?: integer }
function bridge.fs.append(path, line, options) end

---Replaces a file in one step, and makes its folder if need be.
---@param path string
---@param text string
function bridge.fs.write(path, text) end

---Moves a file or a folder, and makes the folder above it if need be.
---@param from string
---@param to string
function bridge.fs.rename(from, to) end

---Removes a file or an empty folder, and says whether it did.
---@param path string
---@return boolean
function bridge.fs.remove(path) end

---Takes the lock of an existing file or folder if it is free, and keeps it while `fn` runs, or with
---no `fn` until this process ends. Returns whether it did, and then the results of `fn`.
---@param path string
---@param fn? function
---@return boolean
---@return any ...
function bridge.fs.lock(path, fn) end

---Calls `fn`. Within it, and in the tasks of its `all`, `race` and `map`, `context` gives the value.
---@param name string
---@param value any
---@param fn function
---@return any ...
function bridge.within(name, value, fn) end

---The value that the nearest `within` gave this name, or nil.
---@param name string
---@return any
function bridge.context(name) end

---A number that only the calling task has.
---@return integer
function bridge.task_id() end

---Starts a program that outlives this one, with no terminal, input or output. Returns its pid.
---@param argv string[]
---@return integer
function bridge.detach(argv) end

---Whether the pane's program is blocked in a read. Nil on macOS, which does not show that.
---@return boolean?
function pane:is_reading() end

---Whether a foreground process is computing, or waiting for a processor. False on macOS and on
---other hosts.
---@return boolean
function pane:is_running() end

---How many bytes of input the pane's program has not read, which `discard` drops. It leaves out
---terminals that cannot be opened, and is 0 on other hosts.
---@param options? { discard?: boolean }
---@return integer
function pane:unread(options) end

---@class bridge.text
bridge.text = {}

---The text as one word of sh, bash, zsh or fish.
---@param text string
---@return string
function bridge.text.shell(text) end

---The text, escaped for where tmux expands formats.
---@param text string
---@return string
function bridge.text.tmux(text) end

---The text with its control characters replaced, except newlines and tabs.
---@param text string
---@return string
function bridge.text.printable(text) end

---The text as a pane would get it, with no byte order mark or CRLF. Raises `invalid` if it cannot be
---sent.
---@param text string
---@return string
function bridge.text.clean(text) end

---Returns the text, or raises `invalid` if it cannot be a label.
---@param text string
---@return string
function bridge.text.label(text) end

---Whether all of the text matches a pattern in which `*` is any run of characters and `?` any one.
---@param pattern string
---@param text string
---@return boolean
function bridge.text.glob(pattern, text) end

---A hint, "did you mean 'x'?", if a known word is near enough.
---@param word string
---@param known string[]
---@return string?
function bridge.text.suggest(word, known) end

---32 hex digits that tell texts apart. It is no defence against someone who wants two to match.
---@param text string
---@return string
function bridge.text.hash(text) end

---Ten random letters and digits.
---@return string
function bridge.text.id() end

---Rows of cells, lined up in columns.
---@param rows any[][]
---@return string
function bridge.text.table(rows) end
