---@meta

-- # Tasks

---Starts `fn(...)` as a task. Only one task runs at a time, until it waits for something. If a task
---fails and nothing is waiting for it, the workflow fails. The end of the script cancels all tasks.
---```lua run
---local task = bridge.spawn(function(a, b) return a + b end, 1, 2)
---assert(task:wait() == 3)
---```
---@param fn function
---@param ... any
---@return bridge.Task # The new task, which you can wait for or cancel.
function bridge.spawn(fn, ...) end

---@class bridge.Task
---@field done boolean True once the task has returned, failed or been cancelled.
local task = {}

---Waits for the task to end. If the task failed, this raises its error.
---@return any ... The results of the task's function.
function task:wait() end

---Stops the task at its next instruction. `pcall` inside the task does not catch this.
function task:cancel() end

---Runs functions concurrently, and waits for them all. `work` may hold tasks too. If one fails, the
---other functions are cancelled and the error is raised.
---```lua run
---local states = bridge.all({
---  author = function() return bridge.pane("claude"):wait_state("idle") end,
---  reviewer = function() return bridge.pane("codex"):wait_state("idle") end,
---})
---print(states.author, states.reviewer)
---```
---@param work table<any, function|bridge.Task>
---@return table # The first result of each, under the same key as in `work`.
function bridge.all(work) end

---Like `all`, but it returns as soon as one finishes, and cancels the other functions.
---@param work table<any, function|bridge.Task>
---@return any value The first result of the one that finished.
---@return any key Its key in `work`.
function bridge.race(work) end

---Calls `fn(item, index)` for all items concurrently, or for `limit` items at a time. If one call
---fails, the others are cancelled and the error is raised.
---@generic T
---@param list T[]
---@param fn fun(item: T, index: integer): any
---@param options? { limit?: integer }
---@return any[] # The first result of each call, in the order of `list`.
function bridge.map(list, fn, options) end

---Calls `fn`. If it takes longer than `seconds`, this stops it and raises `timeout`.
---@param seconds number
---@param fn function
---@return any ... The results of `fn`.
function bridge.timeout(seconds, fn) end

---Pauses this task. Other tasks keep running.
---@param seconds number
function bridge.sleep(seconds) end

---Creates a queue for passing values between tasks.
---```lua run
---local jobs = bridge.channel()
---jobs:send("lint")
---jobs:close()
---for job in jobs.receive, jobs do
---  print(job)
---end
---```
---@param options? { capacity?: integer } `capacity` is the most values that the queue holds. Default: no limit.
---@return bridge.Channel # The new, empty channel.
function bridge.channel(options) end

---@class bridge.Channel
local channel = {}

---Adds any value except nil. It waits while the channel is full, and raises `closed` if it is closed.
---@param value any
function channel:send(value) end

---Waits for a value.
---@return any # The oldest value, or nil once the channel is closed and empty.
function channel:receive() end

---Closes the channel. Values that are already in it can still be received.
function channel:close() end
