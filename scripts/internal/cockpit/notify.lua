-- `bridge.notify`: shows a message in the status line of every attached client.

---@param server bridge.Server
---@param text string
---@return integer
local function notify(server, text)
  -- A message goes through strftime and format expansion, and #[ starts a style.
  local line = require("internal.text.cut")(text, 500):gsub("%s+", " "):gsub("#%[", "# [")
  local format, count = bridge.text.tmux(bridge.text.printable(line)):gsub("%%", "%%%%"), 0
  for client in server:tmux("list-clients", "-F", "#{client_name}"):gmatch("[^\n]+") do
    if pcall(server.tmux, server, "display-message", "-d", "5000", "-c", client, "--", format) then
      count = count + 1
    elseif server:info().version:find("^3%.2") then
      -- In tmux 3.2, -c takes no client, so only the most recently used one can be notified.
      server:tmux("display-message", "-d", "5000", "--", format)
      return 1
    end
  end
  return count
end

return bridge.define("bridge.notify(self: server, text: string)", notify)
