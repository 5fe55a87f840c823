---Keeps a name from closing the header, or adding a line to it.
---@param name string
---@return string
local function plain(name) return (bridge.text.printable(name):gsub("[%[%]\n\t]", "_")) end

---The header that says who a message to `pane` is from.
---@param pane bridge.Pane
---@param sender bridge.Pane?
---@param id string? also adds how to reply
---@return string
return function(pane, sender, id)
  local words = { "[tmux-bridge", "from:outside" }
  local reachable = sender and sender.server == pane.server
  if sender then words[2] = "from:" .. plain(sender.label or sender.id):gsub(":", "_") end
  if sender and reachable then
    words[3] = "pane:" .. sender.id .. " at:" .. plain(sender.position)
  end
  if id then words[#words + 1] = "id:" .. id end
  return table.concat(words, " ") .. "] "
end
