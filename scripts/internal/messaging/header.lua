-- Writes the header that tells an agent who a message is from.

---Keeps a name from closing the header, or adding a line to it.
---@param name string
---@return string
local function plain(name) return (bridge.text.printable(name):gsub("[%[%]\n\t]", "_")) end

---The header of a message to `pane`, without its closing bracket.
---@param pane bridge.Pane
---@param sender bridge.Pane?
---@return string
---@return boolean reachable the receiver can reply to the sender's pane
return function(pane, sender)
  if not sender then return "[tmux-bridge from:outside", false end
  local from = "[tmux-bridge from:" .. plain(sender.label or sender.id):gsub(":", "_")
  if sender.server ~= pane.server then return from, false end
  return from .. " pane:" .. sender.id .. " at:" .. plain(sender.position), true
end
