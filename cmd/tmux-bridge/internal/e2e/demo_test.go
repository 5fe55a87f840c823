package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

// demo returns a shell line that runs a copy of the demo with this test's programs.
func (w *world) demo() string {
	if err := os.CopyFS(w.Home+"/examples", os.DirFS(repository+"/examples")); err != nil {
		w.t.Fatal(err)
	} else if err := os.Mkdir(w.Home+"/tmp", 0o700); err != nil {
		w.t.Fatal(err)
	}
	return "TMPDIR=" + w.Home + "/tmp DEMO_PACE=0 sh " + w.Home + "/examples/demo/run.sh"
}

// demoRuns reports whether a process has the demo's home. Only Linux shows that.
func (w *world) demoRuns() bool {
	all, _ := filepath.Glob("/proc/[0-9]*/environ")
	return slices.ContainsFunc(all, func(path string) bool {
		environment, _ := os.ReadFile(path)
		return strings.Contains(string(environment), "HOME="+w.Home+"/tmp/")
	})
}

func (w *world) checkDemoIsGone() {
	tmuxtest.Eventually(w.t, "the demo's processes to end", func() bool { return !w.demoRuns() })
	left, _ := filepath.Glob(w.Home + "/tmp/*")
	equal(w.t, strings.Join(left, " "), "")
}

func checkDemoResults(t *testing.T, said string) {
	t.Helper()
	contains(t, strings.Join(strings.Fields(said), " "),
		"worker-1: deploy v2 done on staging worker-2: deploy v2 done on canary worker-3: production left alone",
		"## claude I write. ## codex I review. ## gemini I tidy up.",
		"claude yes git diff --stat gemini no rm -r build",
		"review 1: The flag has no test. review 2: LGTM",
		"closed claude closed codex closed gemini")
}

func TestDemoPiped(t *testing.T) {
	w := newWorld(t)
	shell := exec.Command("sh", "-c", w.demo())
	shell.Env = w.Env
	said, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	checkDemoResults(t, string(said))
	w.checkDemoIsGone()
}

func TestDemoInsideTmux(t *testing.T) {
	for key, code := range map[string]string{"Enter": "0", "C-c": "130"} {
		t.Run(key, func(t *testing.T) {
			w := newWorld(t)
			pane := w.Pane("outer", `until [ "$(stty size)" = "24 80" ]; do sleep 0.05; done; `+w.demo()+`; echo "exit $?."; cat`)
			w.Await(pane, "codex (stand-in)")
			if key == "Enter" {
				w.Await(pane, "Press Enter")
				equal(t, w.demoRuns(), runtime.GOOS == "linux")
			}
			w.Tmux("send-keys", "-t", pane, key)
			if w.Await(pane, "exit "+code+"."); key == "Enter" {
				checkDemoResults(t, w.Screen(pane))
			}
			w.checkDemoIsGone()
			equal(t, w.Tmux("list-panes", "-a", "-F", "#{@name}"), "outer")
		})
	}
}
