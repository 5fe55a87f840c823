---@meta

-- # Errors and clean-up

---The table that `bridge` functions raise. `tostring(err)` and `..` give its message.
---@class bridge.Error
---@field kind bridge.ErrorKind|string One of [these kinds](#bridgeerrorkind). Your own errors may use any other string.
---@field message string
---@field detail? string Extra lines of context, such as the last lines on screen.
---@field hint? string What to do next.
---@operator concat(any): string

---Every kind of error that tmux-bridge raises.
---@alias bridge.ErrorKind
---| "agent" # The agent's turn ended in an error, or one of its hooks blocked the message.
---| "ambiguous" # A target matches more than one pane, or `down` found more than one team.
---| "argument" # A function was called with a wrong argument.
---| "busy" # Another process is using the pane or the run, or `down` found unfinished work.
---| "cancelled" # The task was cancelled.
---| "changed" # The pane, its program or its dialog changed after it was last checked.
---| "closed" # A value was sent to a closed channel.
---| "dead" # The pane has closed, or its program has exited.
---| "deadlock" # Tasks or agents would wait for each other for ever.
---| "declaration" # A command's file does not return a valid declaration.
---| "git" # A git command failed.
---| "guard" # The pane was not read before input, or shows a dialog that the caller has not seen.
---| "incomplete" # The message was delivered, but its whole answer cannot be read.
---| "internal" # A bug in tmux-bridge.
---| "interrupted" # The process got Ctrl-C, SIGTERM or SIGHUP.
---| "interrupted_turn" # The agent's turn was interrupted.
---| "invalid" # A text, a file or a value cannot be used.
---| "limit" # A size or a count is over its limit.
---| "lost" # A message was pasted, but there is no sign that the program took it.
---| "no_server" # No tmux server listens on the socket.
---| "not_found" # No pane, file or program has that name.
---| "refused" # The action is not safe or not possible now. Nothing was done.
---| "shell" # The pane is at a shell, which would run the message as a command.
---| "system" # A file operation or another program failed.
---| "test" # A check in a test failed.
---| "timeout" # A time limit passed, or the server did not answer.
---| "tmux" # tmux rejected a command.
---| "unconfirmed" # A key was pressed to answer a dialog, but the dialog was not seen to close.
---| "unreachable" # The server or its host cannot be reached.
---| "usage" # The command line is wrong.
---| "version" # A stored file was written by a newer tmux-bridge.

---Raises a `bridge.Error`. If nothing catches it, the exit code is 124 for the kind `timeout`, 130
---for `interrupted`, and 1 for any other.
---@param kind string
---@param message string
---@param options? { hint?: string, detail?: string }
---@return any # Nothing, because it always raises. The type lets you write `x or bridge.fail(...)`.
function bridge.fail(kind, message, options) end

---@param err? any What `pcall` caught.
---@param ... string Error kinds.
---@return boolean # True if `err` is an error of one of these kinds.
function bridge.is(err, ...) end

---Runs `fn` when the workflow ends, including by an error, `os.exit`, Ctrl-C or SIGTERM. Deferred
---functions run in reverse order, and each may take 10 seconds.
---@param fn function
function bridge.defer(fn) end

---Calls `fn` and then `clean_up`, even if `fn` fails or is cancelled.
---@param fn function
---@param clean_up fun(err: any) Gets the error, if there was one. It may take 10 seconds.
---@return any ... The results of `fn`.
function bridge.ensure(fn, clean_up) end
