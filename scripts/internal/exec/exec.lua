-- `pane:exec`: runs a command in a pane's shell, and returns its output and exit code.
local option = require("internal.options")
local probe = require("internal.exec.probe")
local prompt = require("internal.exec.prompt")
local prompt_text = require("internal.exec.prompt_text")
local script = require("internal.exec.script")

-- How long to wait for the command to start, and for a person to stop typing.
local START_SECONDS, TYPING_SECONDS = 5, 3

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
  local deadline = bridge.now() + START_SECONDS
  local stray, restored
  while true do
    local late = bridge.now() > deadline
    job.running = select(2, tap:read(marker, { what = "the command to start", patience = 0.02 }))
      or nil
    if job.running then return end
    if late then break end
    stray, restored = require("internal.exec.stray_keys")(pane, tap, job.at, line)
    if restored then prompt.refuse(pane, prompt_text.DRAFT, pane:screen()) end
    bridge.sleep(0.005)
  end
  bridge.fail("refused", "the shell in pane " .. pane .. " did not start the command", {
    detail = pane:read(5),
    hint = stray and "this was typed at the same moment, and must be typed again: " .. stray
      or "it may be another user's shell, or may have been waiting for other input",
  })
end

---@param job bridge.ExecJob
---@param tap bridge.Tap
---@return boolean started false while another exec runs in the pane
local function start(job, tap)
  local pane = job.pane
  local at = prompt.find(pane)
  if not at then return false end
  local line
  -- Called after the probe, so that the tap makes its folder while the probe runs.
  local function prepare()
    if not line then
      local folder, piped = tap:open()
      local text
      text, line = script.of(at, job.command, folder, piped)
      tap:store(text)
      job.folder = folder
    end
    job.at = at
    return line, { [option.exec] = job.folder, [option.prompt] = at.signature }
  end
  if #job.command > 65536 then prepare() end -- Storing it could outlast the probe.
  local deadline = bridge.now() + TYPING_SECONDS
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
      prompt.refuse(pane, prompt_text.DRAFT, now.screen)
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
    -- A failure here must not lose the result: the pane may have closed since.
    local path = job.folder .. "/prompts"
    pcall(function() prompt_text.learn(pane, job.at, pane:read_file(path, 0, 65536)) end)
    return { output = output, code = code }
  end

  -- At a Ctrl-C a shell drops the rest of the script.
  local screen = pane:screen()
  local detail = require("internal.text.cut")(output, -2000):gsub("\r", ""):gsub("%s+$", "")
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
