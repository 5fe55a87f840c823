package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

// testCompletion presses Tab in a real shell, and compares the words that the program then gets.
func testCompletion(t *testing.T, shell, load string) {
	w := newWorld(t)
	const nasty = "odd$(touch pwned) `touch pwned`;'\"\\!&#~[x]"
	for _, label := range []string{"reviewer", "my agent", "café", "k=v@h", nasty} {
		w.Pane(label, "cat")
	}
	other := tmuxtest.New(t)
	other.Pane("elsewhere", "cat")
	w.Tmux("set-environment", "-g", "OTHER", other.Socket)
	named := filepath.Join(w.Home, fmt.Sprint("tmux-", os.Getuid()))
	equal(t, os.MkdirAll(named, 0o700), nil)
	equal(t, os.Symlink(other.Socket, filepath.Join(named, "second")), nil)
	w.write("flow one.lua", "")
	w.ownCommand("greet", `print("noise") return { summary = "a: b", run = print, flags = { dry_run = { type = "boolean" } } }`)
	// Only completion reaches the real program.
	w.write("bin/tmux-bridge", `#!/bin/sh
[ "$1" != completion ] || PATH=${PATH#*:} exec tmux-bridge "$@"
printf '%s|' "$@" >>"$HOME/words"; echo >>"$HOME/words"
`)
	pane := w.Pane("", `PATH="$HOME/bin:$PATH" exec `+shell)
	w.Tmux("send-keys", "-t", pane, load+"; echo loaded-$OTHER", "Enter")
	w.Await(pane, "loaded-/")

	for i, c := range []struct{ typed, want string }{
		{"broa\t", "broadcast"},
		{"gre\t--dr\t", "greet|--dry-run"},
		{"help resol\t", "help|resolve"},
		{"cour\t", "cour"},
		{"setup claude gem\t", "setup|claude|gemini"},
		{"wait rev\t--state wor\t", "wait|reviewer|--state|working"},
		{"wait --state=wor\t", "wait|--state=working"},
		{"ask --timeout 5 caf\t", "ask|--timeout|5|café"},
		{"read my\t", "read|my agent"},
		{"read my\\ a\t", "read|my agent"},
		{"read 'my a\t", "read|my agent"},
		{"read k=v@\t", "read|k=v@h"},
		{"read od\t", "read|" + nasty},
		{"read 'od\t", "read|" + nasty},
		{"read \"od\t", "read|" + nasty},
		{"status reviewer,my\t", "status|reviewer,my agent"},
		{"broadcast --all rev\t", "broadcast|--all|rev"},
		{"send reviewer rev\t", "send|reviewer|rev"},
		{"type reviewer --fi\t", "type|reviewer|--fi"},
		{"-S $OTHER read els\t", "-S|" + other.Socket + "|read|elsewhere"},
		{"read -L second els\t", "read|-L|second|elsewhere"},
		{"-S /no/such read rev\t", "-S|/no/such|read|rev"},
		{"run flo\t", "run|flow one.lua"},
		{"type --file=flo\t", "type|--file=flow one.lua"},
		{"read flo\t", "read|flo"},
	} {
		w.Tmux("send-keys", "-t", pane, "-l", "tmux-bridge "+c.typed+"\r")
		var lines []string
		tmuxtest.Eventually(t, c.typed, func() bool {
			words, _ := os.ReadFile(filepath.Join(w.Home, "words"))
			lines = strings.Split(string(words), "|\n")
			return len(lines) > i+1
		})
		if lines[i] != c.want {
			t.Errorf("%q gave %q, want %q", c.typed, lines[i], c.want)
		}
	}
	if _, err := os.Stat(filepath.Join(w.Home, "pwned")); err == nil {
		t.Error("a label ran")
	}
}

func TestCompletionInBash(t *testing.T) {
	testCompletion(t, "bash --norc --noprofile", `eval "$(tmux-bridge completion bash)"`)
}

func TestManPage(t *testing.T) {
	w := newWorld(t)
	w.ownCommand("read", `return { summary = "my own read", run = print }`)
	page := w.ok("man-page")
	contains(t, page, `tmux\-bridge read [flags] <target> [lines]`, `\-\-timeout DURATION`, "The same as message.", `\-S, \-\-socket PATH`)
	equal(t, strings.Contains(page, "my own") || strings.Contains(page, "courier"), false)
}
