test("each shell gets a row, also one that refuses", function()
  test.shell("repo-a"):exec("name=alpha code=0")
  test.shell("repo-b"):exec("name=beta code=3")
  bridge.window({ label = "repo-c", command = "cat" })

  local script = test.folder .. "/many_shells.lua"
  local result = test.run("run", script, "repo-*", "echo $name; echo more; (exit $code)")
  test.match(result.stdout, [[^repo-a \S+ +0 +alpha\nrepo-b \S+ +3 +beta\n]])
  test.match(result.stdout, [[^repo-c \S+ +- .*not at a shell prompt]])
  test.equal(result.code, 1)
  test.equal(test.run("run", script, "repo-a,repo-b", "true").code, 0)
end)
