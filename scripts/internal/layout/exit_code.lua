-- Gets the exit code of a dead pane's program.

---@param pane bridge.Pane
---@param screen bridge.Screen
---@return integer? code nil if a signal ended the program
return function(pane, screen)
  for _ = 1, 3 do
    if screen.exit_code then break end
    -- tmux sees the terminal close first, and may miss the exit until another child of its own ends.
    pane.server:tmux("run-shell", "sleep 0.05")
    screen = pane:screen()
  end
  return screen.exit_code
end
