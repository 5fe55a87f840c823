local javascript = require("lib.javascript")

test("the calls of a script are plain Lua values", function()
  local source = [[const patch = `a\nb`
    await Promise.all([tools.exec_command({cmd: "ls", tty: false, n: [1]}), tools.apply_patch(patch)])]]
  test.equal(javascript.calls(source, "tools"), {
    { name = "exec_command", arguments = { { cmd = "ls", tty = false, n = { 1 } } } },
    { name = "apply_patch", arguments = { "a\nb" } },
  })
  test.equal(javascript.calls("text(1)", "tools"), {})
end)

test("a script that does not prove its calls gives nil and the reason", function()
  local calls, reason = javascript.calls("tools.exec_command(load('x'))", "tools")
  test.equal(calls, nil)
  test.equal(reason, "the script computes an argument of exec_command")
  test.fails("argument", javascript.calls, nil, "tools")
end)
