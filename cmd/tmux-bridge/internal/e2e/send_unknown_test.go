package e2e

import (
	"os"
	"strings"
	"testing"

	"tmux-bridge/tmux/host"
)

func (w *world) lacks(name string) {
	w.t.Helper()
	if _, err := os.Stat(w.Home + "/" + name); err == nil {
		w.t.Fatalf("%s was made", name)
	}
}

func TestSendToAProgramThatReadsLines(t *testing.T) {
	w := newWorld(t)
	lines := w.Pane("r", "exec sed -u 's/^/got /'")
	equal(t, w.ok("send", "--raw", "r", "one\ntwo"), "sent\n")
	w.Await(lines, "got one\ngot two")

	asking := w.Pane("q", `printf 'Delete it? [y/N] '; read a; echo "answer:$a"; cat`)
	w.Await(asking, "[y/N]")
	equal(t, w.ok("send", "--raw", "q", "yes"), "held\n")
	w.afterRead("keys", "q", "n", "Enter")
	w.Await(asking, "answer:n\nyes\nyes")
	w.drained()

	for _, shown := range []string{">>> half typed", "Password: ", "rm: remove x? ", `Go on?\n> 1. Yes\n  2. No\n`} {
		pane := w.Pane("", "printf '.\\n"+shown+"'; cat")
		w.Await(pane, shown[:3])
		equal(t, w.ok("send", pane, "hello"), "held\n")
		equal(t, strings.Contains(w.Screen(pane), "hello"), false)
		w.Tmux("kill-pane", "-t", pane)
	}
	w.drained()
}

func TestSendRefusesAProgramThatIsNotReadingLines(t *testing.T) {
	w := newWorld(t)
	r := w.Recorder("r", "")
	contains(t, w.fails("takes single keys", "send", "r", "hello"), "return { program = ", "`type`", "`exec`")
	equal(t, r.Take(), "")
	w.fails("not seen to be reading", "send", w.Pane("", "exec sleep 1000"), "hello")

	shell := w.Bash("sh")
	w.Tmux("send-keys", "-t", shell, "sh -c 'echo busy; until [ -e stop ]; do sleep 0.05; done; stty raw; echo raw; until [ -e end ]; do sleep 0.05; done; stty sane'", "Enter")
	w.Await(shell, "busy\n")
	w.fails("not seen to be reading", "send", "sh", "x; touch ran")
	w.fails("one line only", "send", "sh", "x\ntouch ran")
	w.write("stop", "")
	w.Await(shell, "\nraw")
	w.fails("takes single keys", "send", "sh", "x; touch ran")
	w.write("end", "")
	w.ok("exec", "sh", "--timeout", "1m", "true")

	prompt := "env PS1='❯ ' bash --norc --noprofile"
	for says, command := range map[string]string{
		"is at a shell":     inScript(prompt),
		"takes single keys": "TMUX= exec tmux -u -f /dev/null -S inner new-session " + host.Quote(prompt) + " \\; set -g destroy-unattached on",
		"does not show one": relayed(prompt),
	} {
		pane := w.Pane("", command)
		w.Await(pane, "❯")
		w.fails(says, "send", pane, "Done; touch ran")
		equal(t, strings.Contains(w.Screen(pane), "Done"), false)
	}
	remote := w.Pane("", "printf 'me@box:~$ '; cat")
	w.Await(remote, "box")
	w.fails("is at a shell", "send", remote, "hello")
	other := w.Pane("", "exec bash -c 'exec -a ksh bash --norc'")
	w.ok("wait", other, "--state", "shell")
	w.fails("is at a shell", "send", other, "hello")
	w.fails("ksh", "exec", other, "true")
	w.lacks("ran")
}

func TestSendRefusesAnAgentWithNoProfile(t *testing.T) {
	w := newWorld(t)
	pane := w.Pane("", "cp $(command -v standin) other; exec ./other")
	w.Await(pane, "ready")
	hint := "put `return { program = \"other\" }` in ~/.config/tmux-bridge/agents/other.lua"
	w.fails(hint, "send", pane, "hello")
	w.Tmux("send-keys", "-t", pane, "mock:run touch ran", "Enter")
	w.Await(pane, "Run this command?")
	w.fails(hint, "send", pane, "hello")
	w.lacks("ran")
}

// relayed runs a command behind a program named ssh, which hides it as the real one would.
func relayed(command string) string { return "exec " + inScriptNamed("ssh", command) }

func TestAnAgentBehindSSHGetsFullDelivery(t *testing.T) {
	w := newWorld(t)
	a := &standin{w, w.Pane("a", relayed("standin --record "+w.Home+"/a.jsonl")), w.Home + "/a.jsonl"}
	a.await("idle")
	contains(t, w.ok("status", "a"), "standin")
	equal(t, w.ok("send", "a", "mock:run touch ran"), "delivered\n")
	a.await("asking")
	equal(t, w.ok("send", "a", "y"), "held\n")
	a.press("Escape")
	a.took("mock:run touch ran", "y")
	w.drained()

	a.press("mine")
	a.await("draft")
	equal(t, w.ok("send", "a", "last"), "held\n")
	a.press("Enter")
	a.took("mock:run touch ran", "y", "mine", "last")
	w.drained()
	w.fails("its answer cannot be read", "ask", "a", "hello")
	w.lacks("ran")
}
