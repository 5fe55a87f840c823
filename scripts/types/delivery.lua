---@meta

-- # Messages

---@class bridge.Pane
local pane = {}

---@alias bridge.Outcome "delivered"|"queued"|"held"|"sent"

---Gives the pane's agent a message, once and whole, and confirms that it took it. It needs no read.
---While a dialog, a draft or start-up is in the way it waits, for 10 minutes by default; with `hold`
---it stores the message instead, as the command does. `raw` drops the header. Raises `shell` or
---`dead` if the agent has exited, `agent` if one of its hooks blocks the message, and `refused` for a
---program that is [not safe to send to](messages.md#other-programs).
---
---```lua run
---print(bridge.pane("codex"):send("The tests pass now."))
---```
---@param text string
---@param options? bridge.SendOptions
---@return bridge.Outcome outcome
---@return string id
---@return string? reason Why it is held.
function pane:send(text, options) end

---@class bridge.SendOptions
---@field raw? boolean
---@field hold? boolean
---@field timeout? number

---Waits until the agent is idle, gives it a message, and returns its whole answer to that. Raises
---`agent` after an API error or a hook's block, `interrupted_turn`, or `incomplete` if the answer may be cut.
---
---```lua run
---local review = bridge.pane("codex"):ask("Review `git diff`.", { timeout = 600 })
---```
---@param text string
---@param options? { timeout?: number }
---@return string answer
function pane:ask(text, options) end

---The ids of the messages that are held for the pane, oldest first.
---@return string[]
function pane:held() end

---Sends to all the panes of a selector at once, or with nil to every agent, but never to the calling
---pane. With `ask` it collects their answers. One pane's failure is in its result, and raises nothing.
---
---```lua run
---for _, result in ipairs(bridge.broadcast("claude,codex", "Status?", { ask = true })) do
---  print(result.pane, result.answer or result.error)
---end
---```
---@param selector? string|bridge.Pane|table
---@param text string
---@param options? bridge.BroadcastOptions
---@return bridge.Delivery[]
function bridge.broadcast(selector, text, options) end

---@class bridge.BroadcastOptions
---@field ask? boolean
---@field raw? boolean
---@field hold? boolean
---@field timeout? number

---@class bridge.Delivery
---@field pane bridge.Pane
---@field outcome bridge.Outcome|"answered"|"failed"
---@field id? string
---@field answer? string
---@field reason? string Why it is held.
---@field error? bridge.Error

-- # Resumable runs

---Calls `fn` and stores its results, which may be strings, numbers, booleans, panes and tables of
---them. Under `run --resume`, a step that has finished returns those and is not run again, and an
---`ask` that was in flight inside a step is picked up. A loop may use a name again; two tasks may not.
---
---```lua run
---local plan = bridge.step("plan", function() return bridge.pane("claude"):ask("Plan the work.") end)
---```
---@param name string
---@param fn function
---@return any ...
function bridge.step(name, fn) end
