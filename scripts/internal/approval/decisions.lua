-- Logs and formats the decisions on dialogs.
local subject = require("internal.agent.subject")

local decisions = {}

---@param prompt bridge.Request
---@param outcome string
---@param rule? string
---@param reason? string
---@return bridge.Decision
function decisions.record(prompt, outcome, rule, reason)
  local pane, text = assert(prompt.pane), subject(prompt)
  require("internal.log.writer").record({
    event = "approve",
    to = pane,
    outcome = outcome,
    rule = rule,
    reason = reason,
    text = text,
  })
  return {
    time = bridge.now(),
    pane = pane.id,
    label = pane.label,
    agent = prompt.agent,
    kind = prompt.kind,
    outcome = outcome,
    text = bridge.text.printable(text),
    rule = rule and bridge.text.printable(rule),
    reason = reason and bridge.text.printable(reason),
  }
end

---@param text string
---@return string
local function short(text)
  text = text:gsub("  +", " ")
  return #text > 200 and require("internal.text.cut")(text, 199) .. "…" or text
end

---The decision as a single line of text.
---@param d bridge.Decision
---@return string
function decisions.line(d)
  local words = { d.label or d.pane, d.outcome, short(d.text) }
  words[#words + 1] = d.rule and "[" .. short(d.rule) .. "]"
  words[#words + 1] = d.reason and "(" .. short(d.reason) .. ")"
  return bridge.text.table({ words })
end

return decisions
