-- Begins and ends the journal and the log entries of one `tmux-bridge run`.
local journal, log = require("internal.runs.journal"), require("internal.log.writer")

---Begins a run, and returns the function that ends it with an exit code.
---@param file string "-" for stdin, which cannot be resumed
---@param args string[]
---@param resume boolean
---@param force boolean
---@return fun(code: integer): boolean resumable
return function(file, args, resume, force)
  if force and not resume then bridge.fail("usage", "--force goes with --resume") end
  local found = file ~= "-" and bridge.fs.stat(file)
  if found then
    journal.begin({ file = found.path, args = args, resume = resume, force = force })
  elseif resume then
    bridge.fail("usage", "only a workflow in a file can be resumed")
  end
  local entry = { event = "run", id = bridge.text.id(), file = found and found.path or "-" }
  entry.outcome = resume and "resumed" or "started"
  log.record(entry)
  return function(code)
    entry.outcome, entry.code = code == 0 and "finished" or "failed", code
    log.record(entry)
    return journal.finish(code == 0)
  end
end
