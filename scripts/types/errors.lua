---@meta

-- # Errors and clean-up

---What `bridge` raises. `tostring` and `..` give its message.
---@class bridge.Error
---@field kind bridge.ErrorKind|string Your own errors may have any other.
---@field message string
---@field detail? string Lines that show the situation, such as the end of the screen.
---@field hint? string The next step.
---@operator concat(any): string

---Every kind of error that tmux-bridge raises.
---@alias bridge.ErrorKind
---| "agent" # The agent's turn ended in an error, or one of its hooks blocked the message.
---| "ambiguous" # A target matches more than one pane.
---| "argument" # A function was called with a wrong argument.
---| "busy" # Another process holds the pane or the run, or `down` found unfinished work.
---| "cancelled" # The task was cancelled.
---| "changed" # The pane, its program or its dialog is no longer the one that was seen.
---| "closed" # A value was sent to a closed channel.
---| "dead" # The pane or its program has ended.
---| "deadlock" # Tasks or agents would wait for each other for ever.
---| "declaration" # A command's file does not return a valid declaration.
---| "git" # A git command failed.
---| "guard" # The pane was not read before input, or shows a dialog that the caller has not seen.
---| "incomplete" # The message was delivered, but its whole answer cannot be read.
---| "internal" # A bug in tmux-bridge.
---| "interrupted" # Ctrl-C, SIGTERM or SIGHUP.
---| "interrupted_turn" # The agent's turn was interrupted.
---| "invalid" # A text, a file or a value cannot be used.
---| "limit" # A size or a count is over its limit.
---| "lost" # A message was pasted, and nothing shows that the program took it.
---| "no_server" # No tmux server listens on the socket.
---| "not_found" # No pane, file or program has that name.
---| "refused" # The action is not safe or not possible now. Nothing was done.
---| "shell" # The pane is at a shell, which would run the message.
---| "system" # A file operation or another program failed.
---| "test" # A check in a test failed.
---| "timeout" # A time limit passed, or the server did not answer.
---| "tmux" # tmux rejected a command.
---| "unconfirmed" # A dialog's key was pressed, and the dialog was not seen to close.
---| "unreachable" # The server or its host cannot be reached.
---| "usage" # The command line is wrong.
---| "version" # A stored file was written by a newer tmux-bridge.

---Raises a `bridge.Error`. Uncaught, the kind `timeout` exits 124, `interrupted` 130, and others 1.
---@param kind string
---@param message string
---@param options? { hint?: string, detail?: string }
---@return any # It never does.
function bridge.fail(kind, message, options) end

---Whether what `pcall` caught is an error of one of these kinds.
---@param err? any
---@param ... string
---@return boolean
function bridge.is(err, ...) end

---Has `fn` run when the workflow ends, also by an error, `os.exit`, Ctrl-C or SIGTERM. The last one
---deferred runs first, and each has 10 seconds.
---@param fn function
function bridge.defer(fn) end

---Returns what `fn` returns. `clean_up` runs after it, even if it fails or is cancelled, and has
---10 seconds. It is given the error, if there is one.
---@param fn function
---@param clean_up fun(err: any)
---@return any ...
function bridge.ensure(fn, clean_up) end
