package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

// A standin is the stand-in agent, running under a shell as a person would run it.
type standin struct {
	*world
	id, record string
}

func (w *world) standin(label string, flags ...string) *standin {
	w.t.Helper()
	a := &standin{w, w.Bash(label), filepath.Join(w.Home, label+".jsonl")}
	w.Tmux("send-keys", "-t", a.id, "standin --record "+a.record+" "+strings.Join(flags, " "), "Enter")
	w.Await(a.id, "stand-in agent ·")
	if !strings.Contains(strings.Join(flags, " "), "--start-delay") && !slices.Contains(flags, "--trust") {
		a.await("idle")
	}
	return a
}

func (a *standin) await(state string) {
	a.t.Helper()
	a.ok("wait", a.id, "--state", state, "--timeout", "60")
}

func (a *standin) press(keys ...string) {
	a.Tmux(append([]string{"send-keys", "-t", a.id}, keys...)...)
}

// submitted returns the messages that the agent has taken, with their headers.
func (a *standin) submitted() (messages []string) {
	data, _ := os.ReadFile(a.record)
	for line := range strings.Lines(string(data)) {
		if strings.HasSuffix(line, "\n") {
			messages = append(messages, decode[struct{ Text string }](a.t, line).Text)
		}
	}
	return messages
}

var header = regexp.MustCompile(`^\[tmux-bridge from:[^\]]*\] `)

// took waits for the agent to have taken just these texts, in this order.
func (a *standin) took(want ...string) {
	a.t.Helper()
	tmuxtest.Eventually(a.t, "the messages", func() bool { return len(a.submitted()) >= len(want) })
	var got []string
	for _, message := range a.submitted() {
		got = append(got, header.ReplaceAllString(message, ""))
	}
	equal(a.t, strings.Join(got, "\n--\n"), strings.Join(want, "\n--\n"))
}

func (w *world) state(path ...string) string {
	return filepath.Join(append([]string{w.Home, ".local/state/tmux-bridge"}, path...)...)
}

// drained waits until nothing is held and every courier has ended.
func (w *world) drained() {
	w.t.Helper()
	tmuxtest.Eventually(w.t, "the couriers", func() bool {
		queues, _ := filepath.Glob(w.state("held", "[0-9]*"))
		return len(queues) == 0
	})
}

// couriers returns the pids of the couriers that were started in this world.
func (w *world) couriers() (pids []int) {
	for line := range strings.Lines(w.ok("eval", `bridge.system({ "ps", "-A", "-ww", "-o", "pid=,args=" }).stdout`)) {
		if pid := 0; strings.Contains(line, " courier "+w.state()) {
			_, _ = fmt.Sscan(line, &pid)
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestSendDeliversOnceAndWhole(t *testing.T) {
	w := newWorld(t)
	a, sender := w.standin("a", "--ignore-enter", "200ms"), w.with("TMUX_PANE="+w.Pane("me", "cat"))
	texts := []string{
		"a line", "1\n2\n3\n4\n5", strings.Repeat("3 KB of text\n", 250) + "end", strings.Repeat("x", 40000), "!touch ran", "/exit",
		`ends in \`, "see @notes.md", "- dash", "字字字\n🙂", "[Pasted 5 bytes]", strings.Repeat("tall\n", 30) + "end",
	}
	for _, text := range texts {
		a.await("idle")
		equal(t, sender.given(text).ok("send", "a", "-"), "delivered\n")
	}
	a.took(texts...)
	if first := a.submitted()[0]; !regexp.MustCompile(
		`^\[tmux-bridge from:me pane:%1 at:main:1\.0 id:\w{10}; to reply: tmux-bridge send %1 'TEXT'\] a line$`).MatchString(first) {
		t.Fatal(first)
	}
	equal(t, w.Tmux("display", "-p", "-t", a.id, "#{@bridge-lock}#{@bridge-delivery}"), "")
	w.noBuffers()

	w.fails("the message is empty", "send", "a", " ")
	w.fails("control character", "send", "a", "\x1b[201~")
	a.await("idle")
	w.ok("send", "--raw", "a", "no header")
	equal(t, a.submitted()[len(texts)], "no header")
	a.await("idle")
	equal(t, w.ok("send", "--raw", "a", "/exit"), "delivered\n")
}

func TestSendQueuesBehindWork(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a")
	w.ok("send", "a", "mock:slow 1000")
	equal(t, w.ok("send", "a", "next"), "queued\n")
	equal(t, w.ok("wait", "a", "--state", "working"), "working\n")
	a.took("mock:slow 1000", "next")
}

func TestEightSendersAtOnce(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a")
	var senders sync.WaitGroup
	for s := range 8 {
		senders.Go(func() {
			for m := range 10 {
				if r := w.run("send", "a", fmt.Sprintf("sender %d\nmessage %d", s, m)); r.code != 0 {
					t.Error(r.stderr)
				}
			}
		})
	}
	senders.Wait()
	w.drained()
	next := make([]int, 8)
	for _, message := range a.submitted() {
		var s, m int
		_, _ = fmt.Sscanf(header.ReplaceAllString(message, ""), "sender %d\nmessage %d", &s, &m)
		equal(t, header.ReplaceAllString(message, ""), fmt.Sprintf("sender %d\nmessage %d", s, next[s]))
		next[s]++
	}
	equal(t, fmt.Sprint(next), "[10 10 10 10 10 10 10 10]")
}

func TestADialogHoldsMessagesInOrder(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a")
	w.ok("send", "a", "mock:run touch ran")
	a.await("asking")
	for _, text := range []string{"y", "second", "third"} {
		equal(t, w.ok("send", "a", text), "held\n")
	}
	equal(t, decode[[]struct{ Held int }](t, w.ok("status", "a", "--json"))[0].Held, 3)
	got := w.run("eval", `bridge.pane("a"):send("waits", { timeout = 0.1 })`)
	equal(t, got.code, 124)
	contains(t, got.stderr, "a dialog is open")
	w.ok("read", "a")
	w.fails("is asking something", "message", "a", "y")

	// The next command replaces a courier that was killed.
	tmuxtest.Eventually(t, "one courier", func() bool { return len(w.couriers()) == 1 })
	_ = syscall.Kill(w.couriers()[0], syscall.SIGKILL)
	a.press("Escape")
	tmuxtest.Eventually(t, "the deliveries", func() bool { return w.ok("list") != "" && len(a.submitted()) == 4 })
	w.drained()
	a.took("mock:run touch ran", "y", "second", "third")
	if _, err := os.Stat(w.Home + "/ran"); err == nil {
		t.Fatal("the dialog was approved")
	}
	tmuxtest.Eventually(t, "the courier's end", func() bool { return len(w.couriers()) == 0 })
}

func TestADraftAndStartUpHoldAMessage(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a", "--trust")
	w.Await(a.id, "Trust this folder?")
	equal(t, w.ok("send", "a", "first"), "held\n")
	a.press("y")
	a.took("first")
	w.drained()

	a.press("half a thought")
	a.await("draft")
	equal(t, w.ok("send", "a", "second"), "held\n")
	a.press(", finished", "Enter")
	a.took("first", "half a thought, finished", "second")
	w.drained()
}

func TestTheSenderIsToldWhenTheAgentDies(t *testing.T) {
	w := newWorld(t)
	a, sender := w.standin("a"), w.standin("sender")
	a.press("draft")
	a.await("draft")
	id := decode[struct{ ID string }](t, w.with("TMUX_PANE="+sender.id).ok("send", "--json", "a", "touch ran")).ID
	w.ok("send", "a", "from outside")
	a.press("C-u", "C-d")
	tmuxtest.Eventually(t, "the notice", func() bool { return len(sender.submitted()) == 1 })
	w.drained()
	kept := w.state("undelivered", id+".txt")
	contains(t, sender.submitted()[0], "message "+id+" to a was not seen to arrive", kept)
	text, _ := os.ReadFile(kept)
	equal(t, string(text), "touch ran")
	contains(t, w.run("list").stderr, "warning: message ", "has exited")
	equal(t, w.run("list").stderr, "")

	contains(t, w.fails("is at a shell", "send", "a", "touch ran"), "hint: to run a command: tmux-bridge exec a")
	equal(t, strings.Contains(w.Screen(a.id), "touch ran"), false)
}

func TestAMessageThatCannotBeStoredIsAnError(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a")
	blocked := w.with("XDG_STATE_HOME=" + w.write("a-file", ""))
	equal(t, blocked.ok("send", "a", "one"), "delivered\n")
	blocked.afterRead("type", "a", "draft")
	a.await("draft")
	blocked.fails("nor stored", "send", "a", "two")
	a.took("one")
}

// pasteAndDie starts a send, and kills it after its paste and before its Enter.
func (a *standin) pasteAndDie(text string) {
	doomed := a.start("send", a.id, text)
	a.Await(a.id, "[tmux-bridge from")
	_ = doomed.Process.Kill()
	doomed.result()
}

func TestAKilledSenderDoesNotBlockThePane(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a", "--ignore-enter", "2s")
	a.pasteAndDie("orphan")
	w.ok("send", "a", "next")
	a.took("orphan", "next")
	w.drained()
}

func TestAnOrphanThatAPersonAddedToIsTheirDraft(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a", "--ignore-enter", "2s")
	a.pasteAndDie("orphan")
	a.press("and my own words")
	equal(t, w.ok("send", "a", "next"), "held\n")
	a.took()
	a.press("C-u")
	a.took("next")
	w.drained()
}

func TestSendGivesUpOnTheLockAtItsTimeout(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a")
	got := w.run("eval", `
		local a = bridge.pane("a")
		bridge.spawn(a.lock, a, function() bridge.sleep(1000) end)
		a:watch(function(screen) return screen.locked end)
		a:send("hello", { timeout = 0.1 })`)
	equal(t, got.code, 124)
	contains(t, got.stderr, "another sender has the pane")
	w.Tmux("select-pane", "-d", "-t", a.id)
	equal(t, strings.Contains(w.fails("input turned off", "send", "a", "hello"), "may or may not"), false)
	a.took()
}

func TestKeysAfterEscapeDoNotAnswerTheNextDialog(t *testing.T) {
	w := newWorld(t)
	pane := w.Pane("q", `stty raw -echo; printf 'One? [y/N] '; dd bs=1 count=1 >/dev/null 2>&1; printf '\r\nTwo? [y/N] '; cat`)
	w.Await(pane, "One?")
	w.ok("read", "q")
	// Later Escapes give a slow machine time to show the second.
	w.fails("the keys after that were not sent", slices.Concat([]string{"keys", "q"}, slices.Repeat([]string{"Escape"}, 50), []string{"y"})...)
}

func TestInputRefusesADialogThatWasNotRead(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a")
	w.ok("read", "a")
	other := w.with("TMUX_PANE=" + w.Pane("", "cat"))
	other.ok("send", "a", "mock:run touch first")
	other.ok("wait", "a", "--state", "asking")
	w.fails("a dialog appeared or changed", "type", "a", "y")
	w.fails("a dialog appeared or changed", "keys", "a", "Enter")

	w.ok("read", "a")
	a.press("Escape")
	other.ok("wait", "a", "--state", "idle")
	other.ok("send", "a", "mock:run touch second")
	other.ok("wait", "a", "--state", "asking")
	w.fails("touch second", "type", "a", "y")
	w.afterRead("type", "a", "y")
	a.await("idle")
	made, _ := filepath.Glob(w.Home + "/[fs][ie][rc]*")
	equal(t, fmt.Sprint(made), "["+w.Home+"/second]")
}

func TestBroadcast(t *testing.T) {
	w := newWorld(t)
	me, a, b := w.standin("w-me"), w.standin("w-a"), w.standin("w-b")
	w.Bash("w-shell")
	inside := w.with("TMUX_PANE=" + me.id)
	got := inside.run("broadcast", "w-*", "one")
	equal(t, got.code, 1)
	contains(t, got.stdout, "w-a      delivered\nw-b      delivered\nw-shell  failed     pane w-shell (%3) is at a shell")
	equal(t, inside.ok("broadcast", "--all", "--ask", "mock:say two"), "## w-a\ntwo\n\n## w-b\ntwo\n")
	inside.fails("no pane found with label 'absent'", "broadcast", "w-a,absent", "three")
	inside.fails("no other pane", "broadcast", "w-me", "three")
	a.took("one", "mock:say two")
	b.took("one", "mock:say two")
	me.took()
}
