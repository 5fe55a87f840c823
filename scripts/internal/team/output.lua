-- Turns the results of starting members into what `spawn` and `up` print.
local output = {}

---@param result bridge.Started
---@return table
function output.row(result)
  local pane = result.pane
  return {
    label = result.label,
    pane = pane and pane.id,
    position = pane and pane.position,
    outcome = result.outcome,
    prompt = result.prompt,
    reason = result.error and tostring(result.error),
  }
end

---@param list table[]
---@return string
function output.format(list)
  local cells = {}
  for i, row in ipairs(list) do
    local prompt = row.prompt and "prompt " .. row.prompt
    cells[i] = { row.label, row.pane or "-", row.position or "-", row.outcome, prompt }
  end
  return bridge.text.table(cells)
end

return output
