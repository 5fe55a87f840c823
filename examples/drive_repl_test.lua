test("each sum gets its own answer, and the REPL is closed", function()
  test.shell()
  local result =
    test.run("run", test.folder .. "/drive_repl.lua", "6 * 7", "1 +", "6 * 7", "1 << 10")
  test.equal(result.stdout, "6 * 7 = 42\n1 + = ? not a sum\n6 * 7 = 42\n1 << 10 = 1024\n")
  test.equal(#bridge.panes(), 1)
end)
