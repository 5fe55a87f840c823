package e2e

import (
	"os"
	"strings"
	"testing"
)

// shell runs a line of sh in the world.
func (w *world) shell(line string) result {
	c := w.command()
	c.Path, c.Args = "/bin/sh", []string{"sh", "-c", line}
	var stdout, stderr strings.Builder
	c.Stdout, c.Stderr = &stdout, &stderr
	if err := c.Run(); c.ProcessState == nil {
		w.t.Fatal(err)
	}
	return result{stdout.String(), stderr.String(), c.ProcessState.ExitCode()}
}

func TestAClosedStdoutEndsQuietlyAfterCleanUp(t *testing.T) {
	w := newWorld(t)
	w.write("w.lua", `bridge.defer(function() io.stderr:write("cleaned") end) while true do print("line") end`)
	equal(t, w.shell(`(tmux-bridge run w.lua; echo " $?" >&2) | head -n 1`), result{"line\n", "cleaned 141\n", 0})
	w.Await(w.Pane("p", "seq -f '%070g' 2000; echo end; cat"), "end")
	equal(t, w.shell(`tmux-bridge read p --all | head -c 1`), result{"0", "", 0})
	w.fails("upload: broken pipe", "eval", `error("upload: broken pipe")`)
}

func TestAHangUpDoesNotEndAWorkflowUnderNohup(t *testing.T) {
	w := newWorld(t)
	equal(t, w.shell(`nohup tmux-bridge eval 'os.execute("kill -HUP $PPID") bridge.sleep(0.2) print("alive")'`).stdout, "alive\n")
}

// With a file size limit of 0, every write fails as on a full disk.
func TestAFullStateFolder(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a")
	full := func(line string) result { return w.shell("trap '' XFSZ; ulimit -f 0; " + line) }
	equal(t, full("tmux-bridge send a one"), result{"delivered\n", "", 0})
	equal(t, full("tmux-bridge read a | cat >/dev/null; tmux-bridge type a draft").code, 0)
	a.await("draft")
	contains(t, full("tmux-bridge send a two").stderr, "nor stored", "file too large")
	w.write("w.lua", `bridge.step("costly", function() print("paid for") end)`)
	got := full("tmux-bridge run w.lua")
	equal(t, got.stdout, "")
	contains(t, got.stderr, "file too large")
	a.press("C-u")
	a.await("idle")
	w.ok("send", "a", "three")
	a.took("one", "three")
}

// Each input is endless or far past its limit, and the process has a cap on memory and time.
func TestLimitsRefuseQuickly(t *testing.T) {
	w := newWorld(t)
	r := w.Recorder("r", "")
	w.ok("read", "r")
	equal(t, os.Symlink(plainProgram, w.Home+"/plain"), nil)
	for line, says := range map[string]string{
		"yes | ./plain type --file - r":                        "limit of 16 MiB",
		"./plain message --file /dev/zero r":                   "limit of 16 MiB",
		"yes | ./plain send r -":                               "limit of 16 MiB",
		"./plain run /dev/zero":                                "limit of 16 MiB",
		"seq -f 'f(%g)' 500000 | ./plain run -":                "different constants",
		`./plain keys r "$(printf '%0100000d' 0)"`:             "64 KiB at most",
		`./plain name r "$(printf 'x%0100000d' 0)"`:            "256 bytes at most",
		`./plain eval 'bridge.system({ "yes" })'`:              "more than 256 MiB",
		`./plain eval '("x"):rep(1e12)'`:                       "error: ",
		`./plain eval 'while true do bridge.spawn(print) end'`: "more than 100000 tasks",
		`./plain eval 'local function f() f() end f()'`:        "stack overflow",
	} {
		got := w.shell("ulimit -t 30; ulimit -d 2000000; " + line)
		if got.code != 1 || !strings.Contains(got.stderr, says) || strings.Contains(got.stderr, "goroutine") {
			t.Errorf("%s: exit %d: %.300s", line, got.code, got.stderr)
		}
	}
	equal(t, r.Take(), "")
}
