-- Makes sessions, windows and panes.
local groups, labels = require("internal.layout.groups"), require("internal.layout.labels")

local layout = {}

---The options that every new pane takes, for `bridge.define`.
local OPTIONS = "command: string|strings, cwd: string, env: table, label: string"
local DIRECTIONS = { below = "-v", right = "-h", above = "-vb", left = "-hb" }

---@param words string[]
---@param ... string
local function append(words, ...)
  for _, word in ipairs({ ... }) do
    words[#words + 1] = word
  end
end

---The absolute path of a folder. Raises if it is missing, since tmux would silently use another.
---@param server bridge.Server
---@param path string
---@return string
function layout.folder(server, path)
  local found, ssh = server:folder(path), server.address.ssh
  if not found then
    bridge.fail("not_found", "there is no folder " .. path .. (ssh and " on " .. ssh or ""))
  end
  return found or path
end

---@param env table
function layout.check_env(env)
  for name, value in pairs(env) do
    local named = type(name) == "string" and name:find("^[^=]+$")
    if not named or type(value) ~= "string" and type(value) ~= "number" then
      bridge.fail("argument", "option 'env' must map names to strings")
    end
  end
end

---Adds to a tmux command the words that say what a pane runs, and where.
---@param server bridge.Server
---@param words string[]
---@param options bridge.NewPane
---@return string[] words
function layout.add_program(server, words, options)
  local env, command = options.env or {}, options.command
  layout.check_env(env)
  if options.cwd then append(words, "-c", bridge.text.tmux(layout.folder(server, options.cwd))) end
  for name, value in pairs(env) do
    append(words, "-e", (name == "PATH" and "TMUX_BRIDGE_PATH" or name) .. "=" .. value)
  end
  append(words, "--")
  if env.PATH then -- tmux would replace it with its client's.
    local run = type(command) == "table" and '"$@"' or '"$SHELL" ${1+-c} "$@"'
    local script = "PATH=$TMUX_BRIDGE_PATH; unset TMUX_BRIDGE_PATH; exec " .. run
    append(words, "/bin/sh", "-c", script, "sh")
  elseif type(command) == "table" and #command == 1 then
    command = "exec " .. bridge.text.shell(command[1]) -- tmux hands a single word to the shell.
  end
  local argv = type(command) == "table" and command or { command }
  append(words, unpack(argv --[=[@as string[]]=]))
  return words
end

---Runs a tmux command that makes a pane, in the background.
---@param server bridge.Server
---@param words string[]
---@param options bridge.NewPane
---@return bridge.Pane
function layout.create(server, words, options)
  if options.label then labels.check(server, options.label) end
  append(words, "-d", "-P", "-F", "#{pane_id} #{window_width}x#{window_height}")
  layout.add_program(server, words, options)
  local id, size = server:tmux(unpack(words)):match("(%%%d+) (%d+x%d+)")
  -- tmux 3.2 gives a new session the size of the client, whatever was asked for.
  if words[1] == "new-session" and size ~= words[3] .. "x" .. words[5] then
    pcall(server.tmux, server, "resize-window", "-t", id, "-x", words[3], "-y", words[5])
    pcall(server.tmux, server, "set-option", "-wu", "-t", id, "window-size")
  end
  local pane = server:panes(id, { lenient = true })[1]
  if not pane then
    bridge.fail("dead", "the new pane " .. id .. " closed at once: its command exited")
  end
  return options.label and pane:name(options.label) or pane
end

---@param server bridge.Server
---@param options bridge.NewSession
---@return bridge.Session
local function session(server, options)
  local words = { "new-session", "-x", options.width or 120, "-y", options.height or 40 }
  if options.name then append(words, "-s", groups.name(options.name, "session")) end
  return groups.of("session", layout.create(server, words, options))
end

---The id of the session that was asked for, else the caller's, else the first one.
---@param server bridge.Server
---@param wanted string|bridge.Session|nil
---@return string?
local function session_id(server, wanted)
  if type(wanted) == "table" then return wanted.id end
  if wanted then return server:pane(wanted .. ":").session_id end
  local running, panes = pcall(server.panes, server)
  local pane = running and (server == bridge.server and bridge.self() or panes[1])
  return pane and pane.session_id or nil
end

---@param server bridge.Server
---@param options bridge.NewWindow
---@return bridge.Window
local function window(server, options)
  local id = session_id(server, options.session)
  local words = id and { "new-window", "-t", id .. ":" }
    or { "new-session", "-x", "120", "-y", "40" }
  if options.name then append(words, "-n", groups.name(options.name, "window")) end
  return groups.of("window", layout.create(server, words, options))
end

---@param pane bridge.Pane
---@param options bridge.Split
---@return bridge.Pane
local function split(pane, options)
  local direction = DIRECTIONS[options.direction or "below"]
  if not direction then
    bridge.fail("argument", "pane:split: the direction must be below, right, above or left")
  end
  local words = { "split-window", direction, "-t", pane.id, options.size and "-l", options.size }
  local new = layout.create(pane.server, words, options)
  if options.tile then
    pane:get_window():tile()
    new:refresh()
  end
  return new
end

local SESSION = "{name: string, width: count, height: count, " .. OPTIONS .. "}"
local WINDOW = "{name: string, session: string|table, " .. OPTIONS .. "}"
local SPLIT = "{direction: string, size: string, tile: boolean, " .. OPTIONS .. "}"
layout.session = bridge.define("bridge.session(self: server, " .. SESSION .. ")", session)
layout.window = bridge.define("bridge.window(self: server, " .. WINDOW .. ")", window)
layout.split = bridge.define("pane:split(self: pane, " .. SPLIT .. ")", split)

return layout
