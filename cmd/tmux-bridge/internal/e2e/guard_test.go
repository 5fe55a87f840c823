package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestADialogTakesInputOnlyOnceItWasShown(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a")
	w.ok("send", "a", "mock:run touch made")
	a.await("asking")
	const refusal = "did not show in full"
	for _, look := range []string{"wait a --state asking", "wait a --quiet 0.01", "wait a --for touch", "read a 1", "read a --new"} {
		w.ok(strings.Fields(look)...)
		contains(t, w.fails(refusal, "keys", "a", "Enter"), "touch made", "read the pane's last")
		w.fails(refusal, "type", "a", "y")
	}
	for _, look := range []string{`wait_state("asking")`, "wait_quiet(0)", `wait("touch")`, "expect({ touch = true })", "read(1)", "watch(tostring, { read = true })"} {
		w.fails(refusal, "eval", `local pane = bridge.pane("a") pane:`+look+` pane:keys("Enter")`)
	}
	c, enter := w.tools(), object{"target": "a", "keys": "Enter"}
	c.ok("status", nil)
	c.fails("must read", "keys", enter)
	c.ok("wait", object{"target": "a", "state": "asking"})
	c.fails(refusal, "keys", enter)
	if _, err := os.Stat(w.Home + "/made"); err == nil {
		t.Fatal("the dialog was approved")
	}

	// Looking again takes nothing away.
	for _, look := range []string{"read a", "read a --new", "read a 1", "wait a --state asking"} {
		w.ok(strings.Fields(look)...)
	}
	w.ok("type", "a", "y")
	a.await("idle")
	_, err := os.Stat(w.Home + "/made")
	equal(t, err, nil)
}

func TestAYesOrNoQuestionIsOneLine(t *testing.T) {
	w := newWorld(t)
	pane := w.Pane("q", `for n in 1 2; do echo working; printf "Delete $n? [y/N] "; read -r a; echo "said $a$n"; done; cat`)
	w.ok("wait", "q", "--for", `1\? \[y/N`)
	w.fails("did not show in full", "type", "q", "y")
	w.ok("read", "q", "1")
	w.ok("type", "q", "y")
	w.ok("read", "q", "--new")
	w.ok("keys", "q", "Enter")
	w.ok("eval", `local pane = bridge.pane("q") pane:wait([=[^Delete (2)\? \[y/N\]]=]) pane:type("n", { enter = true })`)
	w.Await(pane, "said n2")
}
