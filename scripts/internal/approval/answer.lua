-- The pane methods with which a script reads and answers a dialog itself.
local dialogs = require("internal.approval.dialogs")
local dialogs, press = require("internal.approval.dialogs"), require("internal.approval.press")

local methods = {}

---A dialog that has just come may be half drawn, and its call not yet stored.
---@param pane bridge.Pane
---@return bridge.Request?
local function prompt(pane)
  local now = dialogs.look(pane)
  local deadline = now.time + dialogs.GRACE_SECONDS
  while now.prompt and now.time < deadline do
    bridge.sleep(0.05)
    local before = now
    now = dialogs.look(pane)
    if now.key == before.key and dialogs.ripe(now) then break end
  end
  return now.prompt
end

methods.prompt = bridge.define("pane:prompt(self: pane)", prompt)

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
  local decision, failure =
    press(pane, assert(judged), { answer = answer, timeout = options.timeout })
  if not decision then error(failure, 0) end
  if decision.outcome == "unconfirmed" then
    bridge.fail(
      "unconfirmed",
      "the dialog in pane " .. pane .. " was not seen to take the " .. answer,
      {
        hint = "look at the pane: the key may yet be taken, so it is not pressed again",
      }
    )
  end
end

methods.answer = bridge.define(
  "pane:answer(self: pane, prompt: table, answer: string, {timeout: seconds})",
  answer_dialog
)

return methods
