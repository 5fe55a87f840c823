-- Run with: tmux-bridge test approval_policy_test.lua
local policy = dofile(test.folder .. "/approval_policy.lua")

local function run(command) return (policy({ kind = "command", command = command })) end

local function edit(label, ...)
  return (policy({ kind = "edit", paths = { ... }, folder = "/app", pane = { label = label } }))
end

test("anyone tests, and nobody pushes", function()
  test.equal(run("go vet ./... && go test ./... 2>&1"), "yes")
  test.equal(run("git push origin main"), "no")
  test.equal(run("go test ./... | tee log"), nil)
end)

test("a flag that runs or writes something is left for a person", function()
  test.equal(run("go test -exec ./mine ./..."), nil)
  test.equal(run("git diff '--output=notes.txt'"), nil)
  test.equal(run("go test {-exec,./mine}"), nil)
end)

test("only the author edits", function()
  test.equal(edit("author", "/app/main.go", "/app/docs/use.md"), "yes")
  test.equal(edit("author", "/app/main.go", "/app/go.mod"), nil)
  test.equal(edit("author", "/elsewhere/main.go"), nil)
  test.equal(edit("reviewer", "/app/main.go"), "no")
end)
