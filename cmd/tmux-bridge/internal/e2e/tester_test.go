package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

func TestTesterReportsEachTest(t *testing.T) {
	w := newWorld(t)
	w.fails("no tests were found", "test")
	w.fails("no such file", "test", "none_test.lua")
	w.write("a_test.lua", `test("good", function() print("unseen") end)
test("bad", function()
  print("seen")
  test.equal({ 1 }, { 2 })
end)
test("leaves early", function() os.exit(0) error("unreached") end)
test("misspelt", function() test.eqaul(1, 1) end)`)
	w.write("sub/b_test.lua", "test(")
	w.write(".hidden/c_test.lua", "error('skipped')")
	equal(t, w.run("test"), result{`ok    a_test.lua: good
FAIL  a_test.lua: bad
      seen
      error: a_test.lua:4: values differ
        4 | test.equal({ 1 }, { 2 })
        got  [1]
        want [2]
FAIL  a_test.lua: leaves early
      error: os.exit was called before the test had ended
FAIL  a_test.lua: misspelt
      error: a_test.lua:7: attempt to call field 'eqaul' (a nil value)
        7 | test("misspelt", function() test.eqaul(1, 1) end)
      hint: did you mean 'equal'?
FAIL  sub/b_test.lua: (loading)
      error: sub/b_test.lua:1: syntax error near '<eof>'
        1 | test(
1 passed, 4 failed
`, "", 1})
	equal(t, w.ok("test", "a_test.lua", "--only", "goo"), "ok    a_test.lua: good\n1 passed, 0 failed\n")
	equal(t, w.ok("test", "a_test.lua", "--only", "goo", "--json"), `{"file":"a_test.lua","name":"good","ok":true,"output":"unseen\n"}`+"\n")
}

func TestTesterStopsASlowTest(t *testing.T) {
	w := newWorld(t)
	w.write("a_test.lua", "test('slow', function()\n  while true do end\nend)")
	r := w.run("test", "--timeout", "2")
	contains(t, r.stdout, "error: a_test.lua:2: timed out after 2s\n", "0 passed, 1 failed")
	equal(t, r.code, 1)
}

func TestTesterIsolates(t *testing.T) {
	w := newWorld(t)
	w.Bash("mine")
	w.write("a_test.lua", `for i = 1, 3 do
  test("alone " .. i, function()
    test.equal({ bridge.panes(), seen, (io.open(os.getenv("HOME") .. "/mark")) }, { {} })
    seen = io.open(os.getenv("HOME") .. "/mark", "w")
    test.shell("mine")
    test.equal(bridge.system({ "tmux", "list-panes", "-aF", "#{socket_path}" }).stdout, bridge.info().socket .. "\n")
    bridge.tmux("kill-server")
  end)
end`)
	contains(t, w.with("TMUX="+w.Socket+",1,0", "TMUX_PANE=%0").ok("test"), "3 passed")
	equal(t, w.ok("resolve", "mine"), "%0\n")
}

func TestTesterLeavesNothingRunning(t *testing.T) {
	w := newWorld(t)
	w.write("a_test.lua", `test("a", function()
  local pane = test.shell()
  local job = bridge.system({ "sh", "-c", "echo $PPID" }).stdout
  os.execute("sleep 1000 >/dev/null 2>&1 & echo $! >job")
  bridge.fs.write("pids", table.concat({ pane.pid, pane.server_pid, job, (bridge.fs.read("job")) }, " "))
  if os.getenv("LINGER") then bridge.sleep(1000) end
end)`)
	gone := func() {
		pids, _ := os.ReadFile(filepath.Join(w.Home, "pids"))
		equal(t, len(strings.Fields(string(pids))), 4)
		for _, word := range strings.Fields(string(pids)) {
			pid, _ := strconv.Atoi(word)
			tmuxtest.Eventually(t, "the end of process "+word, func() bool {
				stat, _ := os.ReadFile("/proc/" + word + "/stat") // In a container, nobody may collect it.
				return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
			})
		}
		folders, _ := filepath.Glob(filepath.Join(w.Home, "tb*"))
		equal(t, len(folders), 0)
		_ = os.Remove(filepath.Join(w.Home, "pids"))
	}
	w.ok("test")
	gone()
	r := w.with("LINGER=1").start("test")
	w.awaitFile("pids")
	_ = r.Process.Signal(os.Interrupt)
	equal(t, r.result().code, 130)
	gone()
}
