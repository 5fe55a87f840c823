-- `pane:answer`, with which a script answers a dialog itself.
local dialogs, press = require("internal.approval.dialogs"), require("internal.approval.press")

---@param pane bridge.Pane
---@param prompt bridge.Request
---@param answer "yes"|"no"
---@param options { timeout?: number }
local function answer_dialog(pane, prompt, answer, options)
  local snapshot = dialogs.snapshot_of(prompt)
  if not snapshot or prompt.pane ~= pane then
    bridge.fail("argument", "pane:answer: 'prompt' must come from this pane's prompt()")
  elseif answer ~= "yes" and answer ~= "no" then
    bridge.fail("argument", 'pane:answer: \'answer\' must be "yes" or "no", not ' .. answer)
  elseif answer == "yes" and not prompt.whole then
    bridge.fail("refused", "the request in pane " .. pane .. " is in doubt: " .. prompt.doubt)
  end
  local decision, failure =
    press(pane, assert(snapshot), { answer = answer, timeout = options.timeout })
  if not decision then error(failure, 0) end
  if decision.outcome == "unconfirmed" then
    bridge.fail("unconfirmed", "pane " .. pane .. ": " .. decision.reason, {
      hint = "look at the pane: the program may still read the key, so it is not pressed again",
    })
  end
end

return bridge.define(
  "pane:answer(self: pane, prompt: table, answer: string, {timeout: seconds})",
  answer_dialog
)
