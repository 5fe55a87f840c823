package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tmux-bridge/tmux/tmuxtest"
)

// viewer attaches a client from a pane of another server, and returns a way to type as its user.
func (w shellWorld) viewer() func(keys ...string) {
	outer := tmuxtest.New(w.t)
	pane := outer.Pane("", "exec env -u TMUX tmux -S "+w.Socket+" attach")
	outer.Await(pane, "ready$")
	return func(keys ...string) { outer.Tmux(append([]string{"send-keys", "-t", pane}, keys...)...) }
}

// A person starts typing a line at a random (seeded) moment during each exec. It must run as typed, and only at its own Enter.
func execYieldsToAPerson(w shellWorld) {
	began := time.Now()
	w.gives("true", "", 0)
	usual, random, press := time.Since(began), rand.New(rand.NewPCG(1, uint64(len(w.dialect.start)))), w.viewer()
	for round, slowly := range []int{0, 4} {
		name := fmt.Sprint("line", round)
		text := "echo build/app.log >" + name
		// exec waits for 2 seconds after a person's key, which tmux times in whole seconds.
		time.Sleep(time.Until(time.Unix(decode[int64](w.t, w.show("#{session_activity}"))+2, 0)))
		r := w.world.start("exec", "sh", "true")
		time.Sleep(time.Duration(random.Int64N(int64(usual))))
		for _, key := range text[:slowly] {
			press("-l", string(key))
		}
		press("-l", text[slowly:])
		if got := r.result(); got.code != 0 && !strings.Contains(got.stderr, "pane sh (%0) ") || w.exists(name) {
			w.t.Fatalf("round %d: %+v\n%s", round, got, w.Screen("%0"))
		}
		press("Enter")
		tmuxtest.Eventually(w.t, "the line to run as typed in "+name, func() bool {
			written, _ := os.ReadFile(filepath.Join(w.Home, name))
			return string(written) == "build/app.log\n"
		})
		press("Enter") // Without a line editor, the prompt may have come after the text.
	}
}

func TestExecWaitsAfterAPersonsKey(t *testing.T) {
	w := newShellWorld(t, bash)
	press := w.viewer()
	began := time.Now()
	press("echo pre''ssed", "Enter")
	w.Await("%0", "pressed")
	w.gives("true", "", 0)
	equal(t, time.Since(began) > time.Second, true)
}

func TestExecInSynchronizedPanes(t *testing.T) {
	w := newShellWorld(t, bash)
	other := w.Tmux("split-window", "-d", "-P", "-F", "#{pane_id}", "-t", "%0", "cat")
	w.Tmux("set-option", "-w", "-t", "%0", "synchronize-panes", "on")
	w.gives("echo alone", "alone\n", 0)
	equal(t, strings.TrimSpace(w.Screen(other)), "")
}

// Keys that the shell has not echoed yet get in front of the line. The timing is too narrow to
// hit, so they are added to the step that enters it.
func execPutsBackUnechoedKeys(w shellWorld) {
	w.gives("true", "", 0)
	w.ok("eval", w.internal(`
		local pane, probe = bridge.pane("sh"), require("internal.exec.probe")
		local enter = probe.enter
		function probe.enter(pane, tap, ...)
			local function press(_, screen, keys, options)
				if options then table.insert(keys, #keys - 1, "touch ran") end
				return tap:press(screen, keys, options)
			end
			return enter(pane, { press = press }, ...)
		end
		local ok, err = pcall(pane.exec, pane, "touch ours")
		assert(not ok and err.kind == "refused", tostring(err))`))
	equal(w.t, w.exists("ran") || w.exists("ours"), false)
	w.press("--", "-whole", "Enter")
	tmuxtest.Eventually(w.t, "the line to run as typed", func() bool { return w.exists("ran-whole") })
}
