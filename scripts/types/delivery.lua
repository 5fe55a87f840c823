---@meta

-- # Messages

---@class bridge.Pane
local pane = {}

---Delivers a message to the pane's agent, and confirms that it arrived. It needs no prior read.
---If a dialog, a draft or start-up is in the way, it waits. Raises `shell` or `dead` if the agent
---has exited, `agent` if one of the agent's hooks blocks the message, and `refused` if the program
---is [not safe to send to](messages.md#other-programs).
---```lua run
---print(bridge.pane("codex"):send("The tests pass now."))
---```
---@param text string
---@param options? bridge.SendOptions
---@return bridge.Outcome outcome What happened to the message.
---@return string id The message's id, as shown in its header and in the log.
---@return string? reason Why the message is held, if it is.
function pane:send(text, options) end

---@class bridge.SendOptions
---@field raw? boolean Send the text with no header and no escaping, as a slash command needs.
---@field hold? boolean Do not wait: store the message for later delivery, as the `send` command does.
---@field timeout? number How long to wait for the way to clear. Default: 600 seconds.

---@alias bridge.Outcome
---| "delivered" # The agent took the message.
---| "queued" # The agent is working, and has the message in its own queue.
---| "held" # The message is stored, and will be delivered when the way is clear.
---| "sent" # The program is not an agent, and read the text as lines of input.

---Waits until the agent is idle, sends it a message, and waits for the answer. Raises `agent` after
---an API error or if a hook blocks the message, `interrupted_turn` if the turn is interrupted, and
---`incomplete` if part of the answer may be missing.
---```lua run
---local review = bridge.pane("codex"):ask("Review `git diff`.", { timeout = 600 })
---```
---@param text string
---@param options? { timeout?: number }
---@return string # The agent's whole final answer.
function pane:ask(text, options) end

---@return string[] # The ids of the messages held for the pane, oldest first, followed by any paused ones.
function pane:held() end

---Sends a message to all selected panes at once, except the calling pane. A nil selector means every
---agent. A failure in one pane is reported in its result, and is not raised.
---```lua run
---for _, result in ipairs(bridge.broadcast("claude,codex", "Status?", { ask = true })) do
---  print(result.pane, result.answer or result.error)
---end
---```
---@param selector? string|bridge.Pane|table
---@param text string
---@param options? bridge.BroadcastOptions
---@return bridge.Delivery[] # One result for each pane, in the selector's order.
function bridge.broadcast(selector, text, options) end

---@class bridge.BroadcastOptions: bridge.SendOptions
---@field ask? boolean Use `pane:ask` in place of `pane:send`, and collect the answers. `timeout` then has no default, `hold` is ignored, and `raw` is an error.

---@class bridge.Delivery
---@field pane bridge.Pane
---@field outcome bridge.Outcome|"answered"|"failed"
---@field id? string The message's id.
---@field answer? string Set if the outcome is `answered`.
---@field reason? string Why the message is held, if it is.
---@field error? bridge.Error Set if the outcome is `failed`.

-- # Resumable runs

---Calls `fn` and stores its results: strings, numbers, booleans, panes, and tables of those. Under
---[`run --resume`](workflows.md#resumable-runs), a finished step does not run again, and an `ask`
---that was still waiting is not sent again. A loop may reuse a name, but two tasks may not share one.
---```lua run
---local plan = bridge.step("plan", function() return bridge.pane("claude"):ask("Plan the work.") end)
---```
---@param name string
---@param fn function
---@return any ... The results of `fn`, or the stored ones if the step finished in an earlier run.
function bridge.step(name, fn) end
