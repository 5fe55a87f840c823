-- Takes our own text out of an input box.
local EMPTY_SECONDS, MOST_ROWS = 3, 5000

---The caller has seen nothing but these messages in the box. The keys go in one
---step, so whatever a person types next comes after them, and they do nothing to an empty box or a dialog.
---@param pane bridge.Pane
---@param screen bridge.Screen
---@param messages bridge.Pasted[]
return function(pane, screen, messages)
  local rows = screen.height -- Presses of the submit key may have added some.
  local keys = { "A" } -- This leaves vim's normal mode. In any other it is one more letter to erase.
  for _, message in ipairs(messages) do
    local fingerprint = message.fingerprint
    rows = rows + fingerprint.lines + 4 * (fingerprint.size + fingerprint.others) / screen.width
  end
  for row = 1, math.min(rows, MOST_ROWS) do
    keys[2 * row], keys[2 * row + 1] = "C-u", "BSpace"
  end
  pane:input({ keys = keys, after = screen, same_program = true })
  pcall(
    pane.watch,
    pane,
    function(later)
      return (select(2, pane:state(later)).composer or "") == "" and pane:unread() == 0
    end,
    { timeout = EMPTY_SECONDS, every = 0.05, what = "an empty input box" }
  )
end
