package e2e

import (
	"os"
	"strings"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

func (w *world) sentID(args ...string) string {
	w.t.Helper()
	return decode[struct{ ID string }](w.t, w.ok(append([]string{"send", "--json"}, args...)...)).ID
}

// told waits for an agent to be sent one failure notice with these words.
func (a *standin) told(parts ...string) {
	a.t.Helper()
	tmuxtest.Eventually(a.t, "the notice", func() bool { return len(a.submitted()) > 0 })
	a.drained()
	equal(a.t, len(a.submitted()), 1)
	contains(a.t, a.submitted()[0], parts...)
}

// takeBack tells the bridge that the stand-in gives back an unanswered message, as Claude Code does.
func (w *world) takeBack() {
	w.write(".config/tmux-bridge/agents/standin.lua", `
		local profile = loadstring(bridge.bundled("agents/standin.lua"))()
		profile.submit.takes_back = true
		return profile`)
}

func TestAQueuedMessageIsLoggedWhenItIsRead(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a")
	w.ok("send", "a", "mock:slow 1000")
	id := w.sentID("a", "next")
	contains(t, w.ok("held"), id+"  a   -     queued  next")
	w.fails("already been given", "held", "--drop", id)
	a.press("Escape")
	w.drained()
	contains(t, w.ok("log", "--last", "1", "--json"), id, `"delivered"`)
	equal(t, w.run("list").stderr, "")
}

func TestTheSenderOfAQueuedMessageIsToldWhenTheAgentExits(t *testing.T) {
	w := newWorld(t)
	a, sender := w.standin("a"), w.standin("sender")
	w.ok("send", "a", "mock:slow 1000")
	id := w.with("TMUX_PANE="+sender.id).sentID("a", "never read")
	a.press("C-d")
	sender.told(id, "exited before it had read")
	text, _ := os.ReadFile(w.state("undelivered", id+".txt"))
	equal(t, string(text), "never read")
}

// startLongCommand leaves the agent working on a message that it has begun to answer.
func (a *standin) startLongCommand() {
	a.t.Helper()
	a.ok("send", a.id, "mock:run sleep 1000")
	a.await("asking")
	a.press("y")
	a.await("working")
}

func TestQueuedMessagesThatArePutBackAreSubmittedAgain(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a", "--give-back")
	a.startLongCommand()
	one, two := w.sentID("a", "one"), w.sentID("a", "two")
	a.press("Escape")
	w.drained()
	equal(t, len(a.submitted()), 4)
	contains(t, a.submitted()[3], one+"] one", two+"] two")
	equal(t, w.run("list").stderr, "")
}

func TestAPersonsDraftKeepsAMessageThatIsPutBack(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a", "--give-back")
	a.startLongCommand()
	w.ok("send", "a", "one")
	a.press("mine", "Escape")
	a.await("draft")
	w.ok("wait", "a", "--quiet", "1.5")
	contains(t, w.Screen(a.id), "] one", "\n  mine")
	equal(t, len(a.submitted()), 2)
	a.press("Enter")
	w.drained()
	equal(t, w.run("list").stderr, "")
}

func TestAMessageThatIsGivenBackIsTakenOut(t *testing.T) {
	w := newWorld(t)
	w.takeBack()
	a, sender := w.standin("a", "--give-back"), w.standin("sender")
	id := w.with("TMUX_PANE="+sender.id).sentID("a", "mock:slow 1000\nmore")
	a.press("Escape")
	sender.told(id, "interrupted before it answered")
	equal(t, w.ok("send", "a", "next"), "delivered\n")

	asker := w.start("ask", "a", "mock:slow 1000")
	a.await("working")
	tmuxtest.Eventually(t, "the follower", func() bool { return len(w.couriers()) > 0 })
	a.press("Escape")
	contains(t, asker.result().stderr, "interrupted")
	equal(t, w.ok("ask", "a", "mock:say free"), "free\n")
	w.drained()
	equal(t, w.run("list").stderr, "")
}

func TestABlockedMessageIsAnErrorWithTheReason(t *testing.T) {
	w := newWorld(t)
	a, sender := w.standin("a"), w.standin("sender")
	for _, command := range []string{"send", "ask"} {
		said := w.fails("blocked it: no "+command, command, "a", "mock:block no "+command)
		equal(t, strings.Contains(said, "may or may not"), false)
	}
	equal(t, w.ok("send", "a", "mock:slow 1000"), "delivered\n")
	id := w.with("TMUX_PANE="+sender.id).sentID("a", "mock:block not later either")
	a.press("Escape")
	sender.told(id, "blocked it: not later either")
}

func TestHeldDropsAMessage(t *testing.T) {
	w := newWorld(t)
	a, sender := w.standin("a"), w.standin("sender")
	a.press("draft")
	a.await("draft")
	first := w.with("TMUX_PANE="+sender.id).sentID("a", "first")
	second := w.sentID("a", "second")
	contains(t, w.ok("held", "a"), first+"  a   sender  held   first\n"+second)
	w.fails("is not paused", "held", "--release", first)
	w.fails("no message with the id", "held", "--drop", "absent")
	w.ok("held", "--drop", first)
	a.press("C-u")
	sender.told(first, "dropped")
	a.took("second")
}

func TestAgentsDoNotAnswerEachOtherForEver(t *testing.T) {
	w := newWorld(t)
	a, b := w.standin("a"), w.standin("b")
	asA, asB := w.with("TMUX_PANE="+a.id), w.with("TMUX_PANE="+b.id)
	w.ok("send", "a", "begin")
	for range 50 {
		equal(t, asA.ok("send", "b", "ping") == "held\n" || asB.ok("send", "a", "pong") == "held\n", false)
	}
	a.await("idle")
	equal(t, asA.ok("eval", `(bridge.pane("b"):send("from a workflow"))`), "delivered\n")
	id := asA.sentID("b", "one too many")
	contains(t, w.run("list").stderr, "50 times with no turn by a person", "held --release "+id)
	equal(t, decode[[]struct{ Held int }](t, w.ok("status", "b", "--json"))[0].Held, 1)
	asA.ok("read", "b")
	asA.fails("50 times", "message", "b", "by the old way")
	b.await("idle")
	equal(t, w.ok("send", "b", "others still get through"), "delivered\n")

	asA.fails("only a person", "held", "--release", id)
	w.ok("held", "--release", id)
	w.drained()
	contains(t, b.submitted()[len(b.submitted())-1], "one too many")
	equal(t, len(b.submitted()), 53)

	// The count of a is still at its limit, until a person has a turn there.
	a.press("carry on", "Enter")
	w.Await(a.id, "> carry on\n\n● ACK")
	equal(t, asA.ok("send", "b", "ping") == "held\n", false)
	w.drained()
}

func TestAMessageIsNotInTmuxsCommandLog(t *testing.T) {
	w := newWorld(t)
	w.Tmux("set-option", "-s", "message-limit", "100000")
	w.standin("a")
	w.ok("ask", "a", "hunter2")
	w.ok("send", "--raw", "a", "hunter2")
	w.ok("send", w.Pane("", "cat"), "hunter2")
	notInCommandLog(t, w.Server, "hunter2")
}
