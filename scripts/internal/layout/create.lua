-- Makes sessions, windows and panes.
local labels = require("internal.layout.labels")
local escape = bridge.text.tmux

local GONE = "can't find|no current target|not running|server exited"

local layout = {}

---The options that every new pane takes, for `bridge.define`.
layout.OPTIONS = "command: string|strings, cwd: string, env: table, label: string"

---@param name string
---@param kind "session"|"window"
---@return string
function layout.name(name, kind)
  if name == "" or name:find("%c") or kind == "session" and name:find("[:.]") then
    local rule = kind == "session" and "control characters, ':' or '.'" or "control characters"
    bridge.fail(
      "invalid",
      ("%q cannot name a %s: it must have text, and no %s"):format(name, kind, rule)
    )
  end
  return escape(name)
end

---The absolute path of a folder that exists. tmux would start in another without a word.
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
function layout.program(server, words, options)
  ---@param ... string
  local function add(...)
    for _, word in ipairs({ ... }) do
      words[#words + 1] = word
    end
  end
  local env, command = options.env or {}, options.command
  layout.check_env(env)
  if options.cwd then add("-c", escape(layout.folder(server, options.cwd))) end
  for name, value in pairs(env) do
    add("-e", (name == "PATH" and "TMUX_BRIDGE_PATH" or name) .. "=" .. value)
  end
  add("--")
  if env.PATH then -- tmux would replace it with its client's.
    local run = type(command) == "table" and '"$@"' or '"$SHELL" ${1+-c} "$@"'
    add("/bin/sh", "-c", "PATH=$TMUX_BRIDGE_PATH; unset TMUX_BRIDGE_PATH; exec " .. run, "sh")
  elseif type(command) == "table" and #command == 1 then
    command = "exec " .. bridge.text.shell(command[1]) -- tmux hands a single word to the shell.
  end
  local argv = type(command) == "table" and command or { command }
  add(unpack(argv --[=[@as string[]]=]))
  return words
end

---Runs a tmux command that makes a pane, in the background.
---@param server bridge.Server
---@param words string[]
---@param options bridge.NewPane
---@return bridge.Pane
function layout.create(server, words, options)
  if options.label then labels.check(server, options.label) end
  for _, word in ipairs({ "-d", "-P", "-F", "#{pane_id} #{window_width}x#{window_height}" }) do
    words[#words + 1] = word
  end
  layout.program(server, words, options)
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

local methods = {}

---@param group bridge.Session|bridge.Window
---@return bridge.Pane[]
function methods.panes(group)
  local panes = {}
  for _, pane in ipairs(group.server:panes()) do
    if pane[group.kind .. "_id"] == group.id then panes[#panes + 1] = pane end
  end
  return panes
end

---@param group bridge.Session|bridge.Window
---@param options bridge.Split?
---@return bridge.Pane
function methods.split(group, options)
  return group.server
    :pane(group.server:tmux("display-message", "-p", "-t", group.id, "#{pane_id}"))
    :split(options)
end

---@param group bridge.Session|bridge.Window
function methods.tile(group) group.server:tmux("select-layout", "-t", group.id, "tiled") end

---@param group bridge.Session|bridge.Window
---@param name string
function methods.rename(group, name)
  group.server:tmux("rename-" .. group.kind, "-t", group.id, "--", layout.name(name, group.kind))
  group.name = name
end

---@param group bridge.Session|bridge.Window
function methods.kill(group) layout.kill(group.server, group.kind, group.id) end

---Closes something by its id. What is already gone is no error.
---@param server bridge.Server
---@param kind string
---@param id string
function layout.kill(server, kind, id)
  local ok, err = pcall(server.tmux, server, "kill-" .. kind, "-t", id)
  if not ok and not bridge.re.match(tostring(err), GONE) then error(err, 0) end
end

local handle = {
  __metatable = "group",
  __index = function(group, key)
    if methods[key] then return methods[key] end
    bridge.fail("argument", ("%s has no '%s'"):format(group.kind, tostring(key)), {
      hint = bridge.text.suggest(
        tostring(key),
        { "id", "name", "pane", "panes", "split", "tile", "rename", "kill" }
      ) or "its first pane is .pane",
    })
  end,
}

---@param kind "session"|"window"
---@param pane bridge.Pane
---@return table
function layout.handle(kind, pane)
  local name = kind == "session" and pane.session or pane.window_name
  return setmetatable(
    { kind = kind, id = pane[kind .. "_id"], name = name, pane = pane, server = pane.server },
    handle
  )
end

return layout
