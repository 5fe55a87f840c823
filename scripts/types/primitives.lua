---@meta

-- # Screens

---@class bridge.Pane
local pane = {}

---Captures the screen. This does not count as a read.
---@param options? { options?: string[] } `options` names tmux options whose values to capture too.
---@return bridge.Screen # The screen as it is now.
function pane:screen(options) end

---@class bridge.Screen
---@field lines string[] The rows, as plain text.
---@field width integer
---@field height integer
---@field cursor_x integer The cursor's column, counted from 0.
---@field cursor_y integer The cursor's row, counted from 0.
---@field cursor_visible boolean
---@field title string The pane's title.
---@field alternate boolean True if a full-screen program is using the alternate screen.
---@field command string tmux's name for the foreground program.
---@field pid integer
---@field dead boolean
---@field exit_code? integer The exit code of the program, if the pane is dead.
---@field reader? string Set by `recheck` in a command: the calling pane's id without its `%`, or `outside`.
---@field locked boolean True if a sender holds the pane's lock.
---@field options table<string, string> The requested tmux options. Unset ones are left out.
local screen = {}

---@param row integer Counted from 1.
---@return bridge.Span[] # The row, split wherever its style changes. Empty if the row is off the screen.
function screen:spans(row) end

---@class bridge.Span
---@field text string
---@field dim boolean
---@field bold boolean
---@field inverse boolean
---@field fg? string The text colour, or nil for the default.
---@field bg? string The background colour, or nil for the default.

---Splits a row into words. A word ends at a space, at a change of style, and where box-drawing
---characters meet other text. One space in reverse video is also a word, since it is often a cursor.
---@param row integer
---@return bridge.ScreenWord[] # The words, from left to right.
function screen:words(row) end

---@class bridge.ScreenWord: bridge.Span
---@field x integer The word's first column, counted from 0.
---@field stop integer The column just after the word.

---Builds a screen from the output of `capture-pane -e`, for testing a profile.
---@param capture string
---@param options? { width?: integer, height?: integer, cursor_x?: integer, cursor_y?: integer, cursor_visible?: boolean, title?: string, alternate?: boolean }
---@return bridge.Screen # The screen. It is 80 columns wide unless you give `width`.
function bridge.screen(capture, options) end

---Calls `fn` now, and again whenever the screen may have changed, until it returns a true value. To
---keep waiting, `fn` returns nil. It may add a reason, which a timeout error shows, and then the most
---seconds to wait before the next call.
---@param fn fun(screen: bridge.Screen): ...
---@param options? { timeout?: number, what?: string, every?: number, options?: string[], read?: boolean } `what` names the awaited thing in errors. `every` is the most seconds between calls. `options` is as in `pane:screen`. `read` makes the wait count as a read, except of a dialog.
---@return any ... The results of the last call of `fn`.
function pane:watch(fn, options) end

-- # Low-level input

---Compares the screen with the caller's last read. Raises `guard` if there was no read.
---@return bridge.Screen screen The screen as it is now.
---@return integer[] changed The numbers of the rows that changed since that read.
---@return integer[] unshown The numbers of the other rows that the read did not show.
function pane:recheck() end

---Sends pastes, then text, then keys, as one atomic step. It needs no prior read, and does not check
---for a dialog.
---@param options? bridge.Input
function pane:input(options) end

---@class bridge.Input
---@field pastes? string[] Each string is a separate paste.
---@field text? string Sent as keystrokes if it is one short line, and otherwise as a paste.
---@field quoted? boolean Send all of `text` as keystrokes, with Ctrl-V before each newline and tab, for a line editor.
---@field keys? string[] tmux key names. Any other word is typed as text.
---@field after? bridge.Screen Raise `changed` if the pane has restarted since this screen. A screen from `recheck` also uses up the read.
---@field same_program? boolean Raise `changed` if the foreground program has changed. Inside a [wrapper](shells.md#wrappers), this is checked just before the input, not in the same step.
---@field set? table<string, string|false> Pane options to change in the same step.

---Calls `fn` while holding the pane's lock, so that no other task or process can send it input.
---@param fn function
---@param options? { timeout?: number } `timeout` limits the wait for the lock.
---@return any ... The results of `fn`.
function pane:lock(fn, options) end

---Sets pane options, such as `@name`. The value false unsets an option.
---@param options table<string, string|number|false>
function pane:set(options) end

---Finds out how the pane's innermost terminal passes input to its program.
---@return "lines"|"keys"|"editor"|nil # As whole lines, as single keys, or to a line editor. Nil if the terminal cannot be opened.
function pane:input_mode() end

---Raises `refused` if the terminal is inside a wrapper and cannot be opened.
---@return integer? # The longest input line that the terminal accepts, in bytes. Nil if the program does not read whole lines.
function pane:line_limit() end

---Checks for input that the program has not read. Terminals that cannot be opened are skipped.
---@param options? { discard?: boolean } `discard` also throws that input away.
---@return integer # The number of unread bytes. Always 0 over ssh.
function pane:unread(options) end

-- # Processes

---Under a [wrapper](shells.md#wrappers) such as `script`, this looks at the innermost terminal.
---@return bridge.Process[] # The pane's foreground processes, parents first.
function pane:processes() end

---Like `pane:processes`, for many panes in one request.
---@param panes bridge.Pane[]
---@return bridge.Process[][] # One list for each pane, in the same order.
function bridge.processes(panes) end

---@class bridge.Process
---@field pid integer 0 if the processes cannot be seen, as from inside a container.
---@field argv string[]

---@return boolean? # True if the pane's program is blocked in a read. Nil on macOS, which does not report that.
function pane:is_reading() end

---@return boolean # True if a foreground process is running or waiting for a CPU. Always false on macOS and over ssh.
function pane:is_running() end

---Gives the evidence behind `bridge.self`, which is usually what you want.
---@return bridge.Pane? pane The pane that appears to be calling, or nil if there is none.
---@return bridge.Process[] ancestors This process's ancestors that have no terminal. If one is a daemon shared by several panes, `pane` may be wrong.
function bridge.caller() end

---Starts a background program that outlives this one. It has no terminal, input or output.
---@param argv string[]
---@return integer # The program's pid.
function bridge.detach(argv) end

-- # Writing commands and methods

---Adds argument checks to a function, from a signature such as
---`"pane:greet(self: pane, who: string, {loud: boolean})"`. The types are Lua's own, plus `any`,
---`integer`, `count`, `seconds`, `strings`, `pane`, `server` and `screen`. `a|b` accepts either type,
---`a?` is optional, and `...name` takes the remaining arguments.
---@generic F: function
---@param signature string
---@param fn F If the signature has options, `fn` gets a table of them even when the caller gives none.
---@return F # A function that checks its arguments and then calls `fn`.
function bridge.define(signature, fn) end

---Lists the scripts in a folder such as `"commands"`.
---@param folder string
---@return string[] names The names of the bundled scripts and the user's, sorted and without `.lua`.
---@return table<string, boolean> own True for each name that has a file in the user's config folder.
function bridge.scripts(folder) end

---@param path string Such as `"commands/read.lua"`.
---@return string? # The source of that bundled script, or nil if there is none.
function bridge.bundled(path) end

---@class bridge
---@field terminal? { width: integer, height: integer } The terminal's size, or nil if stdout is not a terminal.

---Calls `fn` with a named value that `bridge.context` can read. The tasks that `all`, `race` and
---`map` start inside `fn` see the value too.
---@param name string
---@param value any
---@param fn function
---@return any ... The results of `fn`.
function bridge.within(name, value, fn) end

---@param name string
---@return any # The value that the innermost `bridge.within` gave this name, or nil.
function bridge.context(name) end

---@return integer # A number that identifies the calling task.
function bridge.task_id() end

---Prepares text to be sent to a pane. Raises `invalid` if it cannot be sent.
---@param text string
---@return string # The text with any byte order mark removed, and CRLF changed to LF.
function bridge.text.clean(text) end

---Raises `invalid` if the text is not a valid label.
---@param text string
---@return string # The same text.
function bridge.text.label(text) end

---@param word string
---@param known string[]
---@return string? # A hint such as `"did you mean 'x'?"`, or nil if no known word is close.
function bridge.text.suggest(word, known) end

---@param text string
---@return string # A hash of 32 hex digits. It is not cryptographic, so collisions can be made on purpose.
function bridge.text.hash(text) end

---@return string # Ten random letters and digits.
function bridge.text.id() end

-- # Local files

---These functions work on this machine. Only the owner can read the files that they create.
---@class bridge.fs
---@field state string The folder in which tmux-bridge keeps its state.
---@field program string The path of the tmux-bridge binary.
bridge.fs = {}

---@param folder string
---@return string[] # The names in the folder, sorted. Empty if the folder does not exist.
function bridge.fs.list(folder) end

---@param path string
---@return { id: string, path: string, folder: boolean, size: integer, modified: number }? # Nil if the path does not exist. `id` is the inode number, `path` is absolute with links followed, `size` is in bytes, and `modified` is a Unix time.
function bridge.fs.stat(path) end

---@param path string
---@param options? { offset?: integer, limit?: integer } Reads at most `limit` bytes (default: 256 MiB), starting at `offset`.
---@return string? content The bytes read, or nil if the file does not exist.
---@return string? id The file's `id`, as in `stat`.
function bridge.fs.read(path, options) end

---Appends a line in a single write, so that several processes can share the file.
---@param path string
---@param line string
---@param options? { sync?: boolean, rotate?: integer } `sync` waits until the line is on disk. A file that has reached `rotate` bytes is first renamed to `PATH.1`.
function bridge.fs.append(path, line, options) end

---Replaces a file atomically, and creates its folder if needed.
---@param path string
---@param text string
function bridge.fs.write(path, text) end

---Moves a file or a folder, and creates the new parent folder if needed.
---@param from string
---@param to string
function bridge.fs.rename(from, to) end

---Removes a file or an empty folder.
---@param path string
---@return boolean # True if it was removed.
function bridge.fs.remove(path) end

---Locks an existing file or folder, without waiting. It holds the lock while `fn` runs or, with no
---`fn`, until this process ends.
---@param path string
---@param fn? function
---@return boolean locked False if the lock is taken or the path does not exist. `fn` is then not called.
---@return any ... The results of `fn`.
function bridge.fs.lock(path, fn) end
