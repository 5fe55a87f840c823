local JOBS = os.getenv("HOME") .. "/jobs.txt"

local function queue(...)
  bridge.fs.write(JOBS, "mock:say one\r\n\r\nmock:say two\nmock:say three\nmock:say four")
  return bridge.spawn(test.run, "run", ...)
end

local function stuck_worker(label) return bridge.launch(label, { command = "standin --think 1h" }) end

test("every job is done although a worker dies in the middle of one", function()
  local doomed = stuck_worker("worker-1")
  bridge.launch("worker-2", { command = "standin" })
  local run = queue(test.folder .. "/queue.lua", JOBS)
  doomed:wait_state("working")
  doomed:kill()
  local result = run:wait()
  test.equal((result.stdout:gsub("##.-\n", "")), "one\ntwo\nthree\nfour\n")
  test.match(result.stderr, "worker-1 is gone")
end)

test("with no worker left it fails, and can be resumed", function()
  test.shell("keeper")
  local doomed = stuck_worker("worker-1")
  local run = queue(test.folder .. "/queue.lua", JOBS)
  doomed:wait_state("working")
  doomed:kill()
  test.match(run:wait().stderr, "every worker is gone")
  bridge.launch("worker-1", { command = "standin" })
  bridge.launch("worker-2", { command = "standin" })
  test.match(queue("--resume", test.folder .. "/queue.lua", JOBS):wait().stdout, "^four$")
end)
