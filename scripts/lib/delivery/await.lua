local attempt, ledger = require("lib.delivery.attempt"), require("lib.delivery.ledger")

-- One dialog often follows another, and a person who has cleared a draft may start a new one.
local CLEAR_SECONDS = 0.3

---@class bridge.Await
---@field timeout? number
---@field taken? fun(): boolean
---@field ahead? fun(): boolean Whether other messages come first.
---@field on_screen? fun(seen: bridge.Classified)

---Delivers a message once the way is clear.
---@param pane bridge.Pane
---@param message bridge.Message
---@param options bridge.Await
---@return string outcome
return function(pane, message, options)
  local blocked_at = -math.huge
  ---@param screen bridge.Screen
  local function step(screen)
    local book = ledger.read(screen)
    local begun = ledger.outcome(book, message.id) or book.open and book.open.id == message.id
    if not ledger.outcome(book, message.id) then
      local seen = attempt.look(pane, screen, message)
      if options.on_screen then options.on_screen(seen) end
      -- An open message looks like a draft, and any sender may finish it.
      local obstacle = attempt.obstacle(seen, message)
      if obstacle and (seen.prompt or not book.open) then
        if seen.prompt or (seen.composer or "") ~= "" then blocked_at = bridge.now() end
        return nil,
          begun and obstacle .. "; the text is pasted, and may yet be submitted" or obstacle
      end
      if not begun and options.ahead and options.ahead() then
        return nil, "held messages come first"
      end
      local rest = blocked_at + CLEAR_SECONDS - bridge.now()
      if rest > 0 then bridge.sleep(rest) end
    end
    local outcome, obstacle = attempt.make(pane, message, options.taken)
    if not outcome then blocked_at = bridge.now() end
    return outcome, obstacle
  end
  local what = "a moment to deliver the message"
  return pane:watch(
    step,
    { timeout = options.timeout, what = what, every = 0.5, options = attempt.OPTIONS }
  )
end
