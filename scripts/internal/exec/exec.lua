local primary = require("internal.exec.primary")
local probe = require("internal.exec.probe")
local prompt = require("internal.exec.prompt")
local script = require("internal.exec.script")

local START_TIME = 5
-- How long to wait for someone to stop typing.
local TYPING_TIME = 3

---Runs fn to its end, even if the task is cancelled meanwhile.
---@param fn function
local function uninterrupted(fn)
  bridge.ensure(function() end, fn)
end

---@class bridge.ExecJob
---@field pane bridge.Pane
---@field command string
---@field running? boolean nil before it starts, and false once it has ended
---@field at? bridge.ShellPrompt where it was entered
---@field folder? string

---@param job bridge.ExecJob
---@param tap bridge.Tap
---@param line string what was entered
local function await_start(job, tap, line)
  local pane, marker = job.pane, script.markers(job.folder)
  local deadline = bridge.now() + START_TIME
  local theirs, restored
  while true do
    local late = bridge.now() > deadline
    job.running = select(2, tap:read(marker, { what = "the command to start", patience = 0.02 }))
      or nil
    if job.running then return end
    if late then break end
    theirs, restored = require("internal.exec.collision").repair(pane, tap, job.at, line)
    if restored then prompt.refuse(pane, primary.DRAFT, pane:screen()) end
    bridge.sleep(0.005)
  end
  bridge.fail("refused", "the shell in pane " .. pane .. " did not start the command", {
    detail = pane:read(5),
    hint = theirs and "this was typed at the same moment, and must be typed again: " .. theirs
      or "it may be another user's shell, or may have been waiting for other input",
  })
end

---@param job bridge.ExecJob
---@param tap bridge.Tap
---@return boolean started false if it is another's turn
local function start(job, tap)
  local pane = job.pane
  local at = prompt.find(pane)
  if not at then return false end
  local line
  -- The probe comes first, since the tap takes about as long to make its folder.
  local function prepare()
    if not line then
      local folder, piped = tap:open()
      local text
      text, line = script.of(at, job.command, folder, piped)
      tap:store(text)
      job.folder = folder
    end
    job.at = at
    return line, { [prompt.TURN] = job.folder, [primary.LAST] = at.signature }
  end
  if #job.command > 65536 then prepare() end -- It may take longer than a probe is allowed.
  local deadline = bridge.now() + TYPING_TIME
  while true do
    local outcome
    uninterrupted(function()
      outcome = probe.enter(pane, tap, at, prepare)
      if outcome == "entered" then await_start(job, tap, line) end
    end)
    if outcome == "entered" then return true end
    if outcome == "unseen" then prompt.refuse(pane, "it does not take typed text", at.screen) end

    -- A prompt that redraws itself looks like typing, so a changed one gets another try.
    bridge.sleep(0.05)
    local now = assert(prompt.find(pane)) -- No other exec starts while the lock is held.
    if outcome == "draft" and now.signature == at.signature then
      prompt.refuse(pane, primary.DRAFT, now.screen)
    elseif bridge.now() > deadline or now.shell ~= at.shell then
      prompt.refuse(pane, "someone is typing in it", now.screen)
    end
    at = now
  end
end

---@param job bridge.ExecJob
---@param tap bridge.Tap
---@return bridge.ExecResult
local function finish(job, tap)
  local _, stop = script.markers(job.folder)
  local pane, pid = job.pane, job.pane.pid
  local output, ended = tap:read(stop, { what = "the command" })
  job.running = false
  local code = ended and tonumber((tap:read("\a")))
  if code then
    -- The result matters more than this, and the pane may have closed since.
    pcall(
      function() primary.learn(pane, job.at, pane:read_file(job.folder .. "/prompts", 0, 65536)) end
    )
    return { output = output, code = code }
  end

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
    hint = "it was interrupted or ended the shell, someone took the pane's pipe, or $TMPDIR is full",
  })
end

---@param job bridge.ExecJob
---@return bridge.ExecResult
local function run(job)
  return job.pane:tap(function(tap)
    local pause = 0.005
    while true do
      if job.pane:lock(function() return start(job, tap) end) then return finish(job, tap) end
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
