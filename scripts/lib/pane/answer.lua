local decisions, dialogs = require("lib.approval.decisions"), require("lib.approval.dialogs")

---@param pane bridge.Pane
---@param prompt bridge.Request
---@param answer "yes"|"no"
---@param options { timeout?: number }
local function answer_dialog(pane, prompt, answer, options)
  local judged = dialogs.sighting(prompt)
  if not judged or prompt.pane ~= pane then
    bridge.fail("argument", "pane:answer: 'prompt' must come from this pane's prompt()")
  elseif answer ~= "yes" and answer ~= "no" then
    bridge.fail("argument", 'pane:answer: \'answer\' must be "yes" or "no", not ' .. answer)
  elseif answer == "yes" and not prompt.whole then
    bridge.fail("refused", "the request in pane " .. pane .. " is in doubt: " .. prompt.doubt)
  end
  local ok, failure = pcall(require("lib.approval.press"), pane, judged, answer, options.timeout)
  if ok or failure.kind == "unconfirmed" then
    decisions.record(prompt, ok and answer or "unconfirmed", "pane:answer")
  end
  if not ok then error(failure, 0) end
end

return bridge.define(
  "pane:answer(self: pane, prompt: table, answer: string, {timeout: seconds})",
  answer_dialog
)
