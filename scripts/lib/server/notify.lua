---@param server bridge.Server
---@param text string
---@return integer
local function notify(server, text)
  -- A message goes through strftime and format expansion, and #[ starts a style.
  local line = bridge.text.printable((text:sub(1, 500):gsub("%s+", " "):gsub("#%[", "# [")))
  local format, told = bridge.text.tmux(line):gsub("%%", "%%%%"), 0
  for client in server:tmux("list-clients", "-F", "#{client_name}"):gmatch("[^\n]+") do
    if pcall(server.tmux, server, "display-message", "-d", "5000", "-c", client, "--", format) then
      told = told + 1
    end
  end
  return told
end

return bridge.define("bridge.notify(self: server, text: string)", notify)
