---@meta

-- # Shell commands

---@class bridge.Pane
local pane = {}

---Runs shell code in the pane's own bash, zsh, fish or sh, so `cd` and variables persist. It needs
---no prior read. Raises `refused` unless the shell is at an empty prompt. After a `timeout`
---(default: none) the command keeps running. See [Shells](shells.md).
---```lua run
---local result = bridge.pane("shell"):exec("make test", { timeout = 600 })
---if result.code ~= 0 then print(result.output) end
---```
---@param command string
---@param options? { timeout?: number }
---@return bridge.ExecResult # The command's output and exit code.
function pane:exec(command, options) end

---@class bridge.ExecResult
---@field output string Stdout and stderr together, without terminal escapes.
---@field code integer The exit code, or 130 after Ctrl-C.

-- # Capturing a shell's output

---Calls `fn` with a tap, and cleans up afterwards, even if `fn` fails. `exec` is built on this.
---@generic T
---@param fn fun(tap: bridge.Tap): T
---@return T # The result of `fn`.
function pane:tap(fn) end

---A private folder on the pane's machine, with a script named `run` for the shell to source. The
---script must keep the FIFO `held` open while it runs, and create the file `done` when it finishes.
---@class bridge.Tap
local tap = {}

---Waits until the folder exists, and takes over the pane's `pipe-pane` if nothing else is using it.
---@return string folder The folder's path.
---@return boolean piped False if `pipe-pane` was in use. The script must then write its output to the FIFO `out`.
function tap:open() end

---Writes the script `run`. Call it once, after `open`.
---@param script string
function tap:store(script) end

---Presses keys, unless the cursor has moved since `screen` was captured, or a person pressed a key
---in the pane in the last 1 to 2 seconds. The check, the keys and `set` are one atomic step.
---@param screen bridge.Screen
---@param keys string[]
---@param options? { set?: table<string, string> } `set` holds pane options to change.
---@return boolean # True if the keys were pressed.
function tap:press(screen, keys, options) end

---Reads output until `marker` appears.
---@param marker string
---@param options? { what?: string, patience?: number } `what` names the awaited thing in error messages.
---@return string output The output before the marker, without terminal escapes.
---@return boolean found False if the script ended, the pane closed or `patience` seconds passed first.
function tap:read(marker, options) end
