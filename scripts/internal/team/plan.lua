-- Checks a member's settings and turns them into a plan, before any pane or worktree is made.
local layout, profiles = require("internal.layout.create"), require("internal.agent.profiles")

local plan = {}

---The fields of a member, for `bridge.define`.
plan.FIELDS = "command: string|strings, cwd: string, env: table, worktree: string, "
  .. "window: boolean, prompt: string, ready: string"

---@class bridge.Plan
---@field label string
---@field program bridge.Program
---@field cwd string
---@field env table<string, string|number>
---@field worktree? bridge.Worktree
---@field window? boolean
---@field prompt? string
---@field ready? string

---@param server bridge.Server
function plan.require_local(server)
  local host = server.address.ssh
  if not host then return end
  bridge.fail("refused", "spawn, up and down work on this machine only, not on " .. host, {
    hint = "run tmux-bridge there: ssh " .. host .. " tmux-bridge ...",
  })
end

---@param base string
---@param path string?
---@return string
function plan.resolve(base, path)
  if not path then return base end
  return (path:find("^[/~]") or path == "") and path or base .. "/" .. path
end

---The caller's PATH, plus this program's folder if the agent would not find tmux-bridge on it.
---@return string
local function search_path()
  local path = os.getenv("PATH") or "/usr/bin:/bin"
  for folder in path:gmatch("[^:]+") do
    if bridge.fs.stat(folder .. "/tmux-bridge") then return path end
  end
  return path .. ":" .. bridge.fs.program:match("^(.*)/")
end

---@param new bridge.Plan
local function check_program(new)
  local name = new.program.name
  -- A program inside the worktree does not exist yet.
  if not name or new.worktree and name:find("^[^/]+/") then return end
  local look = { "/bin/sh", "-c", 'command -v -- "$0"', name }
  if bridge.system(look, { cwd = new.cwd, env = { PATH = new.env.PATH } }).code == 0 then return end
  bridge.fail("not_found", "there is no program " .. name .. (name:find("/") and "" or " on PATH"))
end

---@param server bridge.Server
---@param label string
---@param member bridge.Member
---@param shared { cwd: string, env?: table }
---@return bridge.Plan
function plan.new(server, label, member, shared)
  local env = { PATH = search_path() }
  for _, more in ipairs({ shared.env or {}, member.env or {} }) do
    layout.check_env(more)
    for name, value in pairs(more) do
      env[name] = value
    end
  end
  local command = member.command or { os.getenv("SHELL") or "sh" }
  ---@type bridge.Plan
  local new = {
    label = bridge.text.label(label),
    program = require("internal.team.command").prepare(command),
    cwd = layout.folder(server, plan.resolve(shared.cwd, member.cwd)),
    env = env,
    window = member.window,
    prompt = member.prompt and bridge.text.clean(member.prompt),
    ready = member.ready,
  }
  if new.ready then bridge.re.match("", new.ready) end -- raises if the pattern is invalid
  if new.prompt and not new.prompt:find("%S") then bridge.fail("invalid", "the prompt is empty") end
  local argv = type(member.command) == "string" and { member.command } or new.program.argv
  local function is_shell() return profiles.name_of({ { pid = 0, argv = argv } }) == "shell" end
  if new.prompt and (not member.command or is_shell()) then
    bridge.fail("refused", "a shell would run the prompt", { hint = "give an agent's command" })
  end
  if member.worktree then
    new.worktree = require("internal.team.worktrees").plan(new.cwd, member.worktree)
  end
  check_program(new)
  return new
end

return plan
