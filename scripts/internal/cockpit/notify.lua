---@param server bridge.Server
---@param text string
---@return integer
local function notify(server, text)
  -- A message goes through strftime and format expansion, and #[ starts a style.
  local line = bridge.text.printable(
    (require("internal.text.cut")(text, 500):gsub("%s+", " "):gsub("#%[", "# ["))
  )
  local format, told = bridge.text.tmux(line):gsub("%%", "%%%%"), 0
  for client in server:tmux("list-clients", "-F", "#{client_name}"):gmatch("[^\n]+") do
    if pcall(server.tmux, server, "display-message", "-d", "5000", "-c", client, "--", format) then
      told = told + 1
    elseif server:info().version:find("^3%.2") then
      -- There -c takes no client, so only the one that was used last can be told.
      server:tmux("display-message", "-d", "5000", "--", format)
      return 1
    end
  end
  return told
end

return bridge.define("bridge.notify(self: server, text: string)", notify)
