---@meta

-- # Shell commands

---@class bridge.Pane
local pane = {}

---Runs shell code in the pane's own bash, zsh, fish or sh, so `cd` and variables last. It needs no
---prior read. It fails with kind "refused" unless the pane is at an empty prompt. After a `timeout`
---(by default there is none) the command goes on. See [shells.md](shells.md).
---```lua run
---local result = bridge.pane("shell"):exec("make test", { timeout = 600 })
---if result.code ~= 0 then print(result.output) end
---```
---@param command string
---@param options? { timeout?: number }
---@return bridge.ExecResult
function pane:exec(command, options) end

---@class bridge.ExecResult
---@field output string Stdout and stderr together, without terminal escapes.
---@field code integer The exit code; 130 after a Ctrl-C.

---How the pane's innermost terminal hands over input: as whole lines, as keys, or to a line editor.
---@return "lines"|"keys"|"editor"|nil mode Nil if the terminal cannot be opened.
function pane:input_mode() end

---The primitive under `exec`: calls `fn` with a tap, and cleans up however that ends.
---@generic T
---@param fn fun(tap: bridge.Tap): T
---@return T
function pane:tap(fn) end

---A private folder on the pane's host, from which its shell can source the script `run`. The script
---keeps the FIFO `held` open while it runs, and makes the file `done` if it reaches its end.
---@class bridge.Tap
local tap = {}

---Borrows the pane's `pipe-pane` if it is free. If not, the script must write to the FIFO `out`.
---@return string folder
---@return boolean piped
function tap:open() end

---Writes `run`. Call it once, after `open`.
---@param script string
function tap:store(script) end

---Presses keys in one step, unless the cursor has moved since `screen` or a person pressed a key in
---the pane within the last second or two. `set` changes pane options in that step.
---@param screen bridge.Screen
---@param keys string[]
---@param options? { set?: table<string, string> }
---@return boolean pressed
function tap:press(screen, keys, options) end

---The output up to `marker`, without terminal escapes. An error names `what` was awaited.
---@param marker string
---@param options? { what?: string, patience?: number }
---@return string output
---@return boolean found False if the shell left the script, the pane closed or `patience` seconds passed.
function tap:read(marker, options) end
