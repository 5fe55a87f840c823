test("a server is restarted after each crash, then given up", function()
  local pane = test.shell("server")
  pane:exec([[cd; cat >server <<'END'
trap "exit 1" INT; echo started >>starts
sleep 0.2; echo "FATAL: crash $(grep -c . starts)"; seq 100; while :; do sleep 0.1; done
END]])

  local result = test.run("run", test.folder .. "/restart_on_crash.lua", "server", "sh server")
  test.match(
    result.stderr,
    [[(?s)1 crashed: FATAL: crash 1\n.*3 crashed: FATAL: crash 3\n.*giving up]]
  )
  test.equal(pane:exec("grep -c . starts").output, "3\n")
end)
