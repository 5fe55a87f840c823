-- Finds, adds and removes the MCP entry in an agent's settings. The agent's own command adds it.
local jsonc, programs = require("internal.setup.jsonc"), require("internal.setup.programs")
local files, fs = require("internal.setup.files"), bridge.fs

local entry = {}

local NAME, BOM = "tmux-bridge", "\239\187\191"

---@param text string
---@param servers string
---@return string?
local function command_in_toml(text, servers)
  local header = ([=[^[\s\x{FEFF}]*\[\s*%s\s*\.\s*["']?%s["']?\s*\]]=]):format(servers, NAME)
  local section = bridge.re.match(text, header .. [=[((?s:.*?))(?:^\s*\[|\z)]=])
  local value = section
    and bridge.re.match(section, [[^\s*command\s*=\s*("(?:[^"\\]|\\.)*"|'[^']*')]])
  if not value then return section and "" end
  return value:match("^'(.*)'$") or bridge.json.decode(value)
end

---@param text string
---@param servers string
---@return string?
local function command_in_json(text, servers)
  local get = require("lib.stored").get
  local server = get("table", jsonc.decode(text), servers, NAME)
  return server and (get("string", server, "command") or get("string", server, "command", 1) or "")
end

---The program that an agent's entry runs, or nil if it has none, and the file that says so.
---@param agent bridge.Installable
---@return string?
---@return string path
function entry.find(agent)
  for _, path in ipairs(agent.config) do
    local read = path:find("%.toml$") and command_in_toml or command_in_json
    local ok, command = pcall(read, fs.read(path) or "", agent.servers)
    if not ok then
      bridge.fail("invalid", path .. ": " .. tostring(command), { hint = "repair that file first" })
    end
    if command then return command, path end
  end
  return nil, agent.config[1]
end

---@param argv string[]
local function require_program(argv)
  if programs.find(argv[1]) then return end
  local hint = "install it, then run this again"
  bridge.fail("not_found", argv[1] .. " is not on PATH", { hint = hint })
end

---Runs one of the agent's commands, and checks that the entry then runs this program, or is gone.
---@param agent bridge.Installable
---@param argv string[]
---@param wanted boolean
local function run(agent, argv, wanted)
  local result = bridge.system(argv, { timeout = 120 })
  local readable, command, path = pcall(entry.find, agent)
  local done = wanted and command and readable and programs.is_this(command)
    or not wanted and not command
  if result.code ~= 0 or not done then
    path = path or agent.config[1]
    local has_bom = (fs.read(path) or ""):sub(1, 3) == BOM
    bridge.fail("system", ("`%s` did not change %s"):format(table.concat(argv, " "), path), {
      detail = ((result.stderr .. result.stdout):gsub("\27%[[%d;]*m", ""):gsub("\r", "")),
      hint = has_bom and "the file starts with a byte order mark: save it without one" or nil,
    })
  end
end

---@param agent bridge.Installable
local function remove(agent)
  if agent.remove then return run(agent, agent.remove, false) end
  for _, path in ipairs(agent.config) do
    local text = fs.read(path) or ""
    local rest = jsonc.cut(text, agent.servers, NAME)
    if rest ~= text then files.write(path, rest) end
  end
end

---@param agent bridge.Installable
---@return bridge.Change
function entry.remove(agent)
  local command, path = entry.find(agent)
  if not command then return { outcome = "absent", path = path } end
  if agent.remove then require_program(agent.remove) end
  files.change(agent.config, function() remove(agent) end)
  return { outcome = "removed", path = path }
end

---An entry that runs this program stays as it is, with whatever the user has added to it.
---@param agent bridge.Installable
---@return bridge.Change
function entry.install(agent)
  local old, path = entry.find(agent)
  if old and programs.is_this(old) then return { outcome = "unchanged", path = path } end
  require_program(agent.add)
  local argv = { unpack(agent.add) }
  argv[#argv + 1] = programs.this()
  argv[#argv + 1] = "mcp"
  files.change(agent.config, function()
    if old then remove(agent) end
    run(agent, argv, true)
  end)
  local replaced = old and "the old one ran '" .. old .. "'; " or ""
  return {
    outcome = old and "updated" or "added",
    path = select(2, entry.find(agent)),
    note = replaced .. "restart " .. agent.name .. " to use it",
  }
end

return entry
