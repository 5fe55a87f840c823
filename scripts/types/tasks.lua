---@meta

-- # Tasks

---Starts `fn(...)` as a task. Tasks take turns: one runs until it waits. A task that fails while
---nobody waits for it fails the workflow, and one that outlasts the main chunk is cancelled.
---```lua run
---local task = bridge.spawn(function(a, b) return a + b end, 1, 2)
---assert(task:wait() == 3)
---```
---@param fn function
---@param ... any
---@return bridge.Task
function bridge.spawn(fn, ...) end

---@class bridge.Task
---@field done boolean It has returned, failed or been cancelled.
local task = {}

---Waits for the task to end, then returns its results or raises its error.
---@return any ...
function task:wait() end

---Stops the task at its next instruction. `pcall` does not catch that.
function task:cancel() end

---Runs functions, and waits for tasks, all at once. Returns the first result of each under its
---key. If one fails, the other functions are cancelled and its error is raised.
---```lua run
---local states = bridge.all({
---  author = function() return bridge.pane("claude"):wait_state("idle") end,
---  reviewer = function() return bridge.pane("codex"):wait_state("idle") end,
---})
---print(states.author, states.reviewer)
---```
---@param work table<any, function|bridge.Task>
---@return table
function bridge.all(work) end

---Like `all`, but ends with the first to finish, and returns its result and its key.
---@param work table<any, function|bridge.Task>
---@return any value
---@return any key
function bridge.race(work) end

---Calls `fn(item, index)` for every item at once, or `limit` at a time, and returns the results in
---order. It fails as `all` does.
---@generic T
---@param list T[]
---@param fn fun(item: T, index: integer): any
---@param options? { limit?: integer }
---@return any[]
function bridge.map(list, fn, options) end

---Returns what `fn` returns, or stops it after this long and raises `timeout`.
---@param seconds number
---@param fn function
---@return any ...
function bridge.timeout(seconds, fn) end

---Lets other tasks run for this long.
---@param seconds number
function bridge.sleep(seconds) end

---A queue between tasks. Without `capacity`, `send` never waits.
---```lua run
---local jobs = bridge.channel()
---jobs:send("lint")
---jobs:close()
---for job in jobs.receive, jobs do
---  print(job)
---end
---```
---@param options? { capacity?: integer }
---@return bridge.Channel
function bridge.channel(options) end

---@class bridge.Channel
local channel = {}

---Adds any value but nil, once there is room. Raises `closed` on a closed channel.
---@param value any
function channel:send(value) end

---Waits for the next value. Returns nil once the channel is closed and empty.
---@return any
function channel:receive() end

---Ends the channel. The values in it can still be received.
function channel:close() end
