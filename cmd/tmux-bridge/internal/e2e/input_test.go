package e2e

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

// afterRead reads a pane, then runs an input command on it that must succeed.
func (w *world) afterRead(command, target string, args ...string) {
	w.t.Helper()
	w.ok("read", target)
	w.ok(append([]string{command, target}, args...)...)
}

func (w *world) noBuffers() {
	w.t.Helper()
	equal(w.t, w.Tmux("list-buffers"), "")
}

// awaitNoClients waits until every tmux client that tmux-bridge started has ended.
func (w *world) awaitNoClients() {
	w.t.Helper()
	tmuxtest.Eventually(w.t, "the tmux clients to end", func() bool {
		return !strings.Contains(w.shell("ps -A -ww -o args=").stdout, w.Socket+" source-file")
	})
}

func TestTypeSendsExactBytes(t *testing.T) {
	w := newWorld(t)
	r := w.Recorder("r", "")
	for _, words := range [][]string{
		{"a;"}, {";"}, {`\;`}, {"hello", "world"}, {"-R"}, {"--file", "x"}, {"--", "a"}, {"-"}, {"--help"}, {"Enter"}, {""},
		{"#{pane_id} #(touch ran) %s ~ $HOME"}, {"é字🙂\U000f0001"}, {"tab\there"}, {"two\nlines\n"}, {strings.Repeat("x", 17000)},
	} {
		w.afterRead("type", "r", words...)
		equal(t, r.Take(), strings.Join(words, " "))
	}
	w.noBuffers()
}

func TestTypeFromAFile(t *testing.T) {
	w := newWorld(t)
	r := w.Recorder("r", "")
	w.ok("read", "r")
	w.ok("type", "--file", w.write("text", "\ufeffone\r\ntwo"), "r")
	equal(t, r.Take(), "one\ntwo")

	large := strings.Repeat("0123456789abcde\n", 1<<20)
	w.ok("read", "r")
	w.given(large+"x").fails("limit of 16 MiB", "type", "--file", "-", "r")
	w.given("\xff\xfea\x00").fails("not UTF-8", "type", "--file", "-", "r")
	w.fails("no such file", "type", "--file", "absent", "r")
	w.fails("give text", "type", "r")
	w.given(large).ok("type", "--file", "-", "r")
	if got := r.Take(); got != large {
		t.Fatalf("%d of %d bytes arrived", len(got), len(large))
	}
	w.noBuffers()
}

func TestOnlyAShortLineIsKeystrokes(t *testing.T) {
	w := newWorld(t)
	r := w.Recorder("r", tmuxtest.BracketedPaste)
	w.Tmux("set-buffer", "the user's own")
	w.afterRead("type", "r", "y")
	w.afterRead("type", "r", "a\nb")
	equal(t, w.Tmux("list-buffers", "-F", "#{buffer_sample}"), "the user's own")
	w.Tmux("copy-mode", "-t", r.ID)
	w.afterRead("type", "r", "c\nd")
	w.Tmux("copy-mode", "-t", r.ID)
	w.afterRead("keys", "r", "q")
	contains(t, r.Take(), "y\x1b[200~a\nb\x1b[201~\x1b[200~c\nd\x1b[201~q")
}

func TestControlBytesAreRefused(t *testing.T) {
	w := newWorld(t)
	r := w.Recorder("r", "")
	w.ok("read", "r")
	for _, text := range []string{"a\x1b[201~rm x\n", "a\rb", "\x03", "\x7f", "\u009b201~"} {
		w.fails("control character", "type", "r", text)
		w.fails("control character", "message", "r", text)
	}
	equal(t, r.Take(), "")
	w.ok("type", "r", "the read was not used up")
}

func TestLinesDoNotRunInAShell(t *testing.T) {
	w := newWorld(t)
	// Without line editing, no shell can tell a paste from typing.
	plain := w.Pane("plain", "PS1='$ ' exec bash --norc --noprofile --noediting")
	w.Await(plain, "$")
	w.ok("read", "plain")
	w.fails("would run each line", "type", "plain", "touch ran\necho B")

	bash := w.Bash("bash")
	for _, pastes := range []string{"on", "off"} {
		w.Tmux("send-keys", "-t", bash, "C-u", "bind 'set enable-bracketed-paste "+pastes+"'; echo set-$((1+1))"+pastes, "Enter")
		w.Await(bash, "set-2"+pastes+"\n$")
		w.afterRead("type", "bash", "touch ran\necho\té "+pastes)
		w.Await(bash, "é "+pastes)
	}
	if _, err := os.Stat(w.Home + "/ran"); err == nil {
		t.Fatal("the first line ran")
	}
}

func TestKeys(t *testing.T) {
	w := newWorld(t)
	r := w.Recorder("r", "")
	for keys, want := range map[string]string{
		"Enter": "\r", ";": ";", "-R": "-R", "Esc": "\x1b", "Return": "\r", "Ctrl-C": "\x03", "ctrl+d": "\x04", "Backspace": "\x7f",
		"C-c Up": "\x03\x1b[A", "hello Tab": "hello\t", "Alt-x": "\x1bx", "Shift-Tab": "\x1b[Z", "a; b": "a;b", "ctrl-alt-delete-me": "ctrl-alt-delete-me",
	} {
		w.afterRead("keys", "r", strings.Fields(keys)...)
		equal(t, r.Take(), want)
	}
}

func TestEscapeAndTheNextKeyArriveApart(t *testing.T) {
	w := newWorld(t)
	pane := w.Pane("r", `stty raw -echo; printf ready; for _ in 1 2; do dd bs=64 count=1 2>/dev/null | od -An -tx1; done; cat`)
	w.Await(pane, "ready")
	w.afterRead("keys", "r", "Escape", "x")
	w.Await(pane, "78")
	if screen := w.Screen(pane); strings.Contains(screen, "1b 78") {
		t.Fatalf("one read got both:\n%s", screen)
	}
}

func TestSynchronizedPanesGetNothing(t *testing.T) {
	w := newWorld(t)
	target, other := w.Recorder("target", ""), w.Recorder("other", "")
	w.Tmux("join-pane", "-s", other.ID, "-t", target.ID)
	w.Tmux("set-option", "-w", "-t", target.ID, "synchronize-panes", "on")
	for _, own := range []string{"", "on"} {
		if own != "" {
			w.Tmux("set-option", "-p", "-t", target.ID, "synchronize-panes", own)
		}
		w.afterRead("type", "target", "a")
		w.afterRead("type", "target", "b\nc")
		w.afterRead("keys", "target", "Enter")
		equal(t, target.Take(), "ab\nc\r")
		equal(t, other.Take(), "")
		equal(t, w.Tmux("show-options", "-pqv", "-t", target.ID, "synchronize-panes"), own)
		equal(t, w.Tmux("show-options", "-wv", "-t", target.ID, "synchronize-panes"), "on")
	}
}

func TestDeadAndDisabledPanesAreErrors(t *testing.T) {
	w := newWorld(t)
	off := w.Recorder("off", "")
	w.Tmux("select-pane", "-d", "-t", off.ID)
	w.Tmux("set-option", "-g", "remain-on-exit", "on")
	dead := w.Pane("dead", "true")
	tmuxtest.Eventually(t, "the pane to die", func() bool { return w.Tmux("display", "-p", "-t", dead, "#{pane_dead}") == "1" })
	for target, says := range map[string]string{"off": "input turned off", "dead": "is dead"} {
		w.ok("read", target)
		w.fails(says, "type", target, "x")
		w.fails(says, "type", target, "a\npaste")
		w.fails(says, "keys", target, "Enter")
	}
	w.noBuffers()
}

func TestALongLineToACanonicalTerminalIsRefused(t *testing.T) {
	w := newWorld(t)
	r := w.Recorder("r", "stty icanon")
	w.ok("read", "r")
	w.fails("too long", "type", "r", strings.Repeat("x", 5000))
	w.fails("too long", "keys", "r", strings.Repeat("x", 5000), "Enter")
	w.fails("too long", "eval", `
		local pane = bridge.window({ command = "cat" }).pane
		bridge.tmux("respawn-pane", "-k", "-t", pane.id, "cat")
		pane:read()
		pane:type(("x"):rep(5000))`)
	lines := strings.Repeat(strings.Repeat("x", 999)+"\n", 20)
	w.ok("type", "r", lines)
	equal(t, r.Take(), lines)
}

func TestTheGuard(t *testing.T) {
	w := newWorld(t)
	r := w.Recorder("codex", "")
	for _, command := range []string{"type", "message", "msg", "keys"} {
		equal(t, w.run(command, "codex", "x"), result{"", "error: must read the pane before interacting. Run: tmux-bridge read codex\n", 1})
	}
	w.Tmux("rename-session", "feat/x")
	w.ok("read", "feat/x:0.0")
	w.ok("type", r.ID, "one")
	w.fails("must read", "type", "codex", "two")
	equal(t, r.Take(), "one")

	w.Tmux("set-option", "-p", "-t", r.ID, "@name", "my agent")
	w.fails("Run: tmux-bridge read 'my agent'", "keys", "my agent", "x")
}

func TestAMarkBelongsToOneReader(t *testing.T) {
	w := newWorld(t)
	r := w.Recorder("r", "")
	a, b := w.with("TMUX_PANE="+w.Pane("", "cat")), w.with("TMUX_PANE="+w.Pane("", "cat"))
	a.ok("read", "r")
	b.fails("must read", "type", "r", "b")
	w.fails("must read", "type", "r", "outside")
	a.fails("must read", "eval", `bridge.pane("r"):type("workflow")`)
	a.ok("type", "r", "a")

	w.ok("read", "r")
	var racers sync.WaitGroup
	for range 8 {
		racers.Go(func() { w.run("type", "r", "x") })
	}
	racers.Wait()
	equal(t, r.Take(), "ax")
}

func TestAMarkDoesNotSurviveARestart(t *testing.T) {
	w := newWorld(t)
	pane := w.Pane("", "cat")
	w.ok("read", pane)
	w.Tmux("respawn-pane", "-k", "-t", pane, "cat")
	w.fails("must read", "type", pane, "x")

	// The new server's first pane has the same id.
	w.fails("is gone", "eval", `
		local pane = bridge.pane("`+pane+`")
		pane:read()
		pcall(bridge.tmux, "kill-server")
		repeat until pcall(bridge.session, { command = "cat" })
		assert(bridge.panes()[1].id == pane.id)
		pane:kill()
		pane:type("x")`)
	w.fails("must read", "type", pane, "x")
	equal(t, strings.TrimSpace(w.Screen(pane)), "")
}

func TestMessageHeader(t *testing.T) {
	w := newWorld(t)
	r := w.Recorder("r", "")
	sender := w.Pane("", "cat")
	inside := w.with("TMUX_PANE=" + sender)
	inside.afterRead("message", "r", "hi", "there")
	equal(t, r.Take(), "[tmux-bridge from:%1 pane:%1 at:main:1.0] hi there")
	w.ok("name", sender, "claude")
	inside.afterRead("msg", "r", "-x")
	equal(t, r.Take(), "[tmux-bridge from:claude pane:%1 at:main:1.0] -x")
	w.Tmux("set-option", "-p", "-t", sender, "@name", "a pane:%9]\nb")
	inside.afterRead("msg", "r", "hi")
	equal(t, r.Take(), "[tmux-bridge from:a pane_%9__b pane:%1 at:main:1.0] hi")

	other := tmuxtest.New(t)
	for _, outside := range []*world{w, w.with("TMUX_PANE=%99"), inside.with("TMUX=" + other.Socket + ",1,0")} {
		outside.afterRead("message", "r", "hi")
		equal(t, r.Take(), "[tmux-bridge from:outside] hi")
	}
}

func TestAStoppedServerTimesOutAndInputIsNotRepeated(t *testing.T) {
	w := newWorld(t)
	r := w.Recorder("r", "")
	pid := w.Tmux("display", "-p", "#{pid}")
	server, _ := strconv.Atoi(pid)
	defer syscall.Kill(server, syscall.SIGCONT) //nolint:errcheck // It exists.
	got := w.run("eval", `local pane = bridge.pane("r"); os.execute("kill -STOP `+pid+`"); pane:input({ text = "x" })`)
	equal(t, got.code, 124)
	contains(t, got.stderr, "did not answer", "may or may not")
	_ = syscall.Kill(server, syscall.SIGCONT)
	got = w.run("eval", `local pane = bridge.pane("r"); os.execute("kill -STOP `+pid+`"); bridge.timeout(1, function() pane:input({ text = "y" }) end)`)
	contains(t, got.stderr, "timed out after 1s; the input may or may not")
	raw := w.start("eval", `bridge.tmux("list-sessions")`)
	equal(t, w.run("list").code, 124)
	equal(t, raw.result().code, 124)
	_ = syscall.Kill(server, syscall.SIGCONT)
	w.awaitNoClients()
	if arrived := r.Take(); strings.Count(arrived, "x") > 1 || strings.Count(arrived, "y") > 1 {
		t.Fatalf("the pane got %q", arrived)
	}
}
