package e2e

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
)

type logged struct {
	V                                  int
	Event, From, To, Outcome, Text, ID string
	ToLabel                            string `json:"to_label"`
}

func (w *world) logged(args ...string) (entries []logged) {
	for line := range strings.Lines(w.ok(append([]string{"log", "--json"}, args...)...)) {
		entries = append(entries, decode[logged](w.t, line))
	}
	return entries
}

func TestLog(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a")
	w.Pane("cat", "cat")
	equal(t, w.ok("log"), "")
	inside := w.with("TMUX_PANE=" + a.id)
	inside.afterRead("type", "cat", "hunter2")
	w.afterRead("keys", "cat", "hunter3")
	id := decode[logged](t, w.ok("send", "--json", "a", "hello")).ID
	w.ok("run", w.write("flow.lua", w.internal(`require("internal.log.writer").record({ event = "note", to = bridge.pane("a"), text = "\27]0;x\7\n" })`)))

	all := w.logged()
	equal(t, len(all), 6)
	equal(t, all[0], logged{V: 1, Event: "type", From: "%0", To: "%1", ToLabel: "cat"})
	equal(t, all[2], logged{1, "send", "", "%0", "delivered", "hello", id, "a"})
	equal(t, all[3].Outcome+" "+all[5].Outcome, "started finished")
	equal(t, len(w.logged("cat")), 2)
	equal(t, len(w.logged("%0")), 3)
	equal(t, len(w.logged("--since", "1h")), 6)
	equal(t, len(w.logged("--until", "2001-01-01")), 0)
	equal(t, w.logged("--last", "1")[0], all[5])
	w.fails("is not a time", "log", "--since", "lately")
	contains(t, w.ok("log"), "outside -> a  delivered  hello\n")

	stored, _ := os.ReadFile(w.state("log.jsonl"))
	equal(t, strings.Contains(string(stored), "hunter"), false)
	for path, mode := range map[string]os.FileMode{w.state(): 0o700, w.state("log.jsonl"): 0o600} {
		info, _ := os.Stat(path)
		equal(t, info.Mode().Perm(), mode)
	}
	_ = os.WriteFile(w.state("log.jsonl"), append(stored, `{"v":1,"time":1e10,"event":"\u001b[2J","text":"\u009b"}`+"\n{\"torn"...), 0o600)
	w.afterRead("keys", "cat", "x")
	equal(t, len(w.logged()), 8)
	equal(t, strings.ContainsAny(w.ok("log"), "\x1b\a\u009b"), false)
}

func TestTheLogIsBoundedAndFollowedAcrossRotation(t *testing.T) {
	w := newWorld(t)
	write := func(writer, count int) {
		code := `for i = 1, %d do assert(require("internal.log.writer").record({ event = "%d", id = tostring(i), text = ("x"):rep(3000) })) end`
		if r := w.run("eval", w.internal(fmt.Sprintf(code, count, writer))); r.code != 0 {
			t.Error(r.stderr)
		}
	}
	write(9, 1)
	follower := w.command("log", "--follow", "--json")
	output, _ := follower.StdoutPipe()
	if err := follower.Start(); err != nil {
		t.Fatal(err)
	}
	defer follower.Wait()         //nolint:errcheck // It is killed.
	defer follower.Process.Kill() //nolint:errcheck // It is running.
	lines := bufio.NewScanner(output)
	lines.Scan()

	// Each round fills more than half of a file.
	for range 4 {
		var writers sync.WaitGroup
		for writer := range 4 {
			writers.Go(func() { write(writer, 400) })
		}
		writers.Wait()
		last := map[string]int{}
		for range 4 * 400 {
			lines.Scan()
			entry := decode[logged](t, lines.Text())
			last[entry.Event]++
			equal(t, entry.ID, fmt.Sprint(last[entry.Event]))
		}
	}
	files, _ := os.ReadDir(w.state())
	equal(t, len(files), 2)
	for _, file := range files {
		info, _ := file.Info()
		equal(t, info.Size() < 5<<20+20_000, true)
	}
}

func TestWideCharactersAreCutWholeAndAligned(t *testing.T) {
	w := newWorld(t)
	w.Recorder("r", "")
	for _, pad := range []string{"", "x", "xx"} {
		w.afterRead("message", "r", pad+strings.Repeat("字", 700))
	}
	equal(t, strings.Count(w.ok("log"), "字...\n"), 3)
	equal(t, strings.Count(w.ok("log", "--json"), `字"`), 3)
	equal(t, w.ok("eval", `bridge.text.table({ { "日本語", 1 }, { "e\204\129", 2 }, { "👩‍💻", 3 }, { "a", 4 } })`),
		"日本語  1\ne\u0301       2\n👩‍💻      3\na       4\n")
}
