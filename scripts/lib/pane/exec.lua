local prompt = require("lib.exec.prompt")
local script = require("lib.exec.script")

-- The pane option that names the folder of the latest exec. The lock is held only until
-- a command starts, so that others can give it input or interrupt it.
local TURN = "@bridge-exec"
local START_TIME = 5

---Runs fn to its end, even if the task is cancelled meanwhile.
---@param fn function
local function uninterrupted(fn)
  bridge.ensure(function() end, fn)
end

---@param pane bridge.Pane
---@return boolean
local function another_is_running(pane)
  local folder = pane:screen({ options = { TURN } }).options[TURN]
  local pid = folder and tonumber(folder:match("(%d+)%-%w+$"))
  if not (folder and pid) then return false end
  return pane:read_file(folder .. "/run", 0, 1) ~= "" and pane:launch(pid) ~= nil
end

---@class bridge.ExecJob
---@field pane bridge.Pane
---@field command string
---@field running? boolean nil before it starts, and false once it has ended

---@param job bridge.ExecJob
---@param tap bridge.Tap
---@return string? stop the marker that ends the output; nil if it is another's turn
local function start(job, tap)
  local pane = job.pane
  if another_is_running(pane) then return nil end
  local at = prompt.find(pane)
  uninterrupted(function() prompt.check_empty(pane, at) end)
  local folder, piped = tap:open()
  local text, line = script.of(at, job.command, folder, piped)
  local first, stop = script.markers(folder)
  tap:store(text)
  uninterrupted(function()
    local set = { [TURN] = folder, [prompt.OPTION] = at.signature }
    pane:input({ text = line, keys = { "Enter" }, after = at.screen, set = set })
    local ok, started = pcall(
      bridge.timeout,
      START_TIME,
      function() return select(2, tap:read(first, { what = "the command to start" })) end
    )
    job.running = ok and started or nil
    if job.running then return end
    bridge.fail("refused", "the shell in pane " .. pane .. " did not start the command", {
      detail = pane:read(5),
      hint = "it may be another user's shell, or may have been waiting for other input",
    })
  end)
  return stop
end

---@param job bridge.ExecJob
---@param tap bridge.Tap
---@param stop string
---@return bridge.ExecResult
local function finish(job, tap, stop)
  local pane, pid = job.pane, job.pane.pid
  local output, ended = tap:read(stop, { what = "the command" })
  job.running = false
  local code = ended and tonumber((tap:read("\a")))
  if code then return { output = output, code = code } end

  -- At a Ctrl-C a shell drops the rest of the script.
  local screen = pane:screen()
  local detail = output:sub(-2000):gsub("\r", ""):gsub("%s+$", "")
  if screen.dead or screen.pid ~= pid then
    bridge.fail("dead", "the shell in pane " .. pane .. " exited", { detail = detail })
  end
  local interrupted = output:match("^(.*)%^C")
  if interrupted then return { output = interrupted, code = 130 } end
  return bridge.fail("changed", "the end of the command in pane " .. pane .. " was not seen", {
    detail = detail,
    hint = "it was interrupted or ended the shell, or someone took the pane's pipe; read the pane",
  })
end

---@param job bridge.ExecJob
---@return bridge.ExecResult
local function run(job)
  return job.pane:tap(function(tap)
    local pause = 0.005
    while true do
      local stop = job.pane:lock(function() return start(job, tap) end)
      if stop then return finish(job, tap, stop) end
      bridge.sleep(pause)
      pause = math.min(2 * pause, 0.2)
    end
  end)
end

---@param pane bridge.Pane
---@param command string
---@param options { timeout?: number }
---@return bridge.ExecResult
local function exec(pane, command, options)
  command = bridge.text.clean(command)
  if not command:find("%S") then bridge.fail("invalid", "the command is empty") end
  local job = { pane = pane, command = command }
  local ok, result
  bridge.ensure(function()
    ok, result = pcall(bridge.timeout, options.timeout or math.huge, function() return run(job) end)
  end, function()
    local cancelled = ok == nil
    if cancelled and job.running then
      bridge.log("the command is still running in pane " .. pane)
    end
  end)
  if ok then return result end
  if job.running then
    result.message = result.message .. "; the command is still running"
  elseif result.kind == "timeout" and job.running == nil then
    result.message = result.message .. "; the command was not run in pane " .. pane
  end
  error(result, 0)
end

return bridge.define("pane:exec(self: pane, command: string, {timeout: seconds})", exec)
