-- Finds programs as a shell would.
local programs = {}

---The file that a command runs: its path as found, and with links followed.
---@param command string
---@return string? named
---@return string? real
function programs.find(command)
  local search = command:find("/", 1, true) and ":" or (os.getenv("PATH") or "") .. ":"
  for folder in search:gmatch("([^:]*):") do
    local path = folder == "" and command or folder .. "/" .. command
    local ok, file = pcall(bridge.fs.stat, path)
    if ok and file and not file.folder then
      local runs = bridge.system({ "/bin/sh", "-c", 'test -x "$0"', path }).code == 0
      if runs then return path, file.path end
    end
  end
end

---@param command string
---@return boolean
function programs.is_this(command)
  local this = bridge.fs.stat(bridge.fs.program)
  return this ~= nil and select(2, programs.find(command)) == this.path
end

---An absolute path to this program. The one on PATH is preferred, as it outlasts an upgrade.
---@return string
function programs.this()
  local named = programs.find("tmux-bridge")
  return named and named:sub(1, 1) == "/" and programs.is_this(named) and named or bridge.fs.program
end

return programs
