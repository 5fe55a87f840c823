//go:build peers

package e2e

import (
	"os"
	"strings"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

func TestPeerExecOnAnotherHost(t *testing.T) {
	h := newTwoHosts(t)
	h.far.Bash("sh")
	equal(t, h.run(onBox("exec", "sh", `echo "it's $HOME"; (exit 3)`)...), result{stdout: "it's " + h.far.Home + "\n", code: 3})
	equal(t, strings.Count(h.ok(onBox("exec", "sh", "seq 100000")...), "\n"), 100_000)

	// Each has a session, so together they need more than one connection has.
	equal(t, h.ok(onBox("eval", `
		local numbers = {}
		for i = 1, 12 do numbers[i] = i end
		print(table.concat(bridge.map(numbers, function(i)
			local pane = bridge.window({ session = "main", command = "PS1='$ ' exec bash --norc" }).pane
			pane:wait("^\\$")
			return pane:exec("echo >>~/here; until [ $(wc -l <~/here) = 12 ]; do sleep 0.1; done; printf " .. i).output
		end, { limit = 12 })))`)...), "123456789101112\n")
}

func TestPeerADroppedLinkEndsAnExec(t *testing.T) {
	h := newTwoHosts(t)
	pane := h.far.Bash("sh")
	r := h.start(onBox("exec", "sh", "echo ^C-$((6*7)); read -r; echo end-$((6*7))")...)
	h.far.Await(pane, "C-42")
	tmuxtest.Eventually(t, "the command to be under way", func() bool { return h.far.Tmux("show-options", "-pqv", "-t", pane, "@bridge-lock") == "" })
	h.box.Drop()
	got := r.result()
	equal(t, got.code, 1)
	contains(t, got.stderr, "lost the link to box")
	h.far.Tmux("send-keys", "-t", pane, "Enter")
	h.far.Await(pane, "end-42")
}

func TestPeerSendAndAskOnAnotherHost(t *testing.T) {
	h := newTwoHosts(t)
	record := h.far.Home + "/record"
	h.Pane("agent", "exec standin")
	pane := h.far.Pane("agent", "exec standin --record "+record)
	h.ok(onBox("wait", "agent", "--state", "idle")...)
	equal(t, strings.Count(h.ok(onBox("ask", "agent", "mock:long 300")...), "\n"), 300)
	equal(t, h.ok(onBox("send", "agent", "first")...), "delivered\n")
	h.far.Await(pane, "ACK 2")

	h.far.Tmux("send-keys", "-t", pane, "draft")
	h.far.Await(pane, "draft")
	equal(t, h.ok(onBox("send", "agent", "second")...), "held\n")
	h.box.Drop()
	h.far.Tmux("send-keys", "-t", pane, "C-u")
	h.far.Await(pane, "ACK 3")
	tmuxtest.Eventually(t, "the queue to empty", func() bool { return h.ok(onBox("eval", `print(#bridge.pane("agent"):held())`)...) == "0\n" })
	data, _ := os.ReadFile(record)
	equal(t, [3]int{strings.Count(string(data), "first"), strings.Count(string(data), "second"), strings.Count(string(data), "\n")}, [3]int{1, 1, 3})
}
