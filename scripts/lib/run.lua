-- What `tmux-bridge run` does around a workflow.
local log, steps = require("lib.log"), require("lib.steps")

---Begins a run, and returns the function that ends it with an exit code.
---@param file string "-" for stdin, which cannot be resumed
---@param args string[]
---@param resume boolean
---@return fun(code: integer): boolean resumable
return function(file, args, resume)
  local found = file ~= "-" and bridge.fs.stat(file)
  if found then
    steps.begin(found.path, args, resume)
  elseif resume then
    bridge.fail("usage", "only a workflow in a file can be resumed")
  end
  local entry = { event = "run", id = bridge.text.id(), file = found and found.path or "-" }
  entry.outcome = resume and "resumed" or "started"
  log.record(entry)
  return function(code)
    entry.outcome, entry.code = code == 0 and "finished" or "failed", code
    log.record(entry)
    return steps.finish(code == 0)
  end
end
