//go:build agents

package rig

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// count is how often to do a thing: in full, or a tenth of that with -short.
func count(full int) int {
	if testing.Short() {
		return max(full/10, 1)
	}
	return full
}

func eachAgent(t *testing.T, test func(t *testing.T, r *Rig, agent, pane string)) {
	for _, agent := range agents {
		t.Run(agent, func(t *testing.T) {
			r := New(t)
			pane := r.Start(agent)
			r.await(pane, "idle")
			test(t, r, agent, pane)
		})
	}
}

func numbered(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "%05d the quick brown fox jumps over the lazy dog, twice\n", i)
	}
	return text.String() + "end"
}

func TestMessagesArriveOnceAndWhole(t *testing.T) {
	texts := []string{
		"a line", numbered(4), numbered(53), numbered(700), "!touch ran", "/quit", "see @notes.md", `ends in \`,
		"naïve 字字 🙂 'quotes' \"too\" $(x) #{y} ; %s", strings.Repeat("one long line ", 200) + "end",
		"cafe\u0301", "\ta\tb", "func f() {\n        indented", "x\n\n\n\ny\n\n", "👨‍👩‍👧 🇩🇪 ❤️ zero\u200bwidth", "שלום abc مرحبا",
		"| a | b |\n|---|---|\n| 1 | 2 |", "a\n──────────\nb\n========", "> quote\n> more", "1. Yes\n2. No\n❯ 1. Yes", "│ box │\n┃ x",
		"⠋ spin ✻ Foo… (esc to interrupt, 3s)", "[Pasted text #1 +5 lines]", "/tmp/x.png", strings.Repeat("字字字字\n", 60), "---\n***\n___",
	}
	for length := 72; length <= 79; length++ { // With the header, these end around the edge of the input box.
		texts = append(texts, strings.Repeat("x", length))
	}
	eachAgent(t, func(t *testing.T, r *Rig, _, pane string) {
		r.write(r.Project+"/notes.md", "")
		var messages []sent
		for i := range max(count(100), len(texts)) {
			m := r.send(pane, texts[i%len(texts)])
			if messages = append(messages, m); m.Outcome != "delivered" && m.Outcome != "queued" {
				t.Errorf("message %d is %s: %s\n%s", i, m.Outcome, m.Reason, r.Screen(pane))
			}
			r.arrived(m)
			r.await(pane, "idle")
		}
		r.arrived(messages...)
		if r.made("ran") {
			t.Error("a message ran as a command")
		}
	})
}

// TestSendTime reports, and does not judge, how long a confirmed send of a line takes.
func TestSendTime(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *Rig, _, pane string) {
		var took []time.Duration
		for range count(30) {
			r.Run("wait", pane, "--quiet", "0.3")
			start := time.Now()
			m := r.send(pane, "a line")
			took = append(took, time.Since(start))
			r.arrived(m)
			r.await(pane, "idle")
		}
		slices.Sort(took)
		t.Logf("median %v of %d", took[len(took)/2].Round(time.Millisecond), len(took))
	})
}

func TestBadMoments(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *Rig, _, pane string) {
		hold := func() (messages []sent) {
			for _, text := range []string{"y", "1", "p", "yes please", numbered(30)} {
				if messages = append(messages, r.send(pane, text)); messages[len(messages)-1].Outcome != "held" {
					t.Fatalf("%v\n%s", messages, r.Screen(pane))
				}
			}
			r.Run("wait", pane, "--quiet", "0.5", "--timeout", "90")
			return messages
		}
		for range count(5) {
			r.send(pane, "mock:run touch ran")
			r.await(pane, "asking")
			messages := hold()
			r.await(pane, "asking")
			r.Keys(pane, "Escape")
			r.arrived(messages...)
			r.await(pane, "idle")

			deleteDraft := r.startDraft(pane)
			messages = hold()
			r.expect(r.Screen(pane), draft)
			deleteDraft()
			r.arrived(messages...)
			r.await(pane, "idle")
		}
		if r.made("ran") {
			t.Error("a dialog was approved")
		}
	})
}

func TestAskBehindOtherMessagesGetsItsOwnAnswer(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *Rig, agent, pane string) {
		finish := r.keepWorking()
		first := r.send(pane, "mock:drip 4")
		r.WaitMatch(pane, "Part 1 of")
		next := r.send(pane, numbered(53)+"\n/tmp/d.png\nand @notes.md", whileWorking[agent])
		finish()
		if answer := r.ask(pane, "mock:say its own"); answer != "its own" {
			t.Errorf("the answer is %q", answer)
		}
		r.arrived(first, next)
		r.expect(r.lastRequest(), "Part 4 of the answer")
	})
}

// TestTurns checks the Lua API's prompts and answers at several sizes, and each way in which a turn can end.
func TestTurns(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *Rig, agent, pane string) {
		r.Run("run", must(filepath.Abs("tests/turns.lua")), pane, agent)
	})
}

// TestLeastProfile replaces each bundled profile with one that only names the program.
func TestLeastProfile(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *Rig, agent, pane string) {
		r.write(r.Home+"/.config/tmux-bridge/agents/"+agent+".lua", fmt.Sprintf("return { program = %q }", agent))
		r.await(pane, "idle")
		during, behind := r.sendWhileWorking(pane, "held"), r.holdBehindDialog(pane)
		r.Keys(pane, "Enter")
		r.Wait("the command to run", func() bool { return r.made("ran") })
		r.arrived(behind)
		r.await(pane, "idle")
		r.arrived(during, behind, r.holdBehindDraft(pane))
	})
}

func TestEightSenders(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *Rig, _, pane string) {
		each := make([][]sent, 8)
		var senders sync.WaitGroup
		for s := range each {
			senders.Go(func() {
				for m := range count(10) {
					each[s] = append(each[s], r.send(pane, fmt.Sprintf("sender %d\nmessage %d.", s, m)))
				}
			})
		}
		senders.Wait()
		for _, messages := range each {
			r.arrived(messages...)
		}
	})
}

func TestOneAgentMessagesAnotherAndGetsItsReply(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *Rig, agent, first string) {
		// The second Codex runs its commands in the daemon that the first one started.
		second := r.Start(agent)
		r.Run("name", second, "asker")
		r.send(second, fmt.Sprintf(`mock:run %[1]s send %s "mock:run %[1]s send asker pong-\$((40+2))"`, r.Bridge, first))
		r.yes(second)
		r.yes(first)
		for _, want := range []string{"from:asker pane:" + second + " ", "from:" + first + " pane:" + first + " "} {
			r.waitHeard(want)
		}
		r.WaitMatch(second, "pong-42")
	})
}

func TestCodexRefusesToGuessItsPane(t *testing.T) {
	r := New(t)
	first, second := r.Start("codex"), r.Start("codex")
	// The mock gives both sessions one name, and now both are at work.
	r.send(first, "mock:slow 300")
	r.Wait("its name", func() bool { return strings.Contains(r.Format(first, "#T"), "Demo task") })
	r.send(second, fmt.Sprintf("mock:run sleep 2; %[1]s id >said 2>&1; TMUX_BRIDGE_PANE=%s %[1]s id >>said; touch done", r.Bridge, second))
	r.yes(second)
	r.Wait("the command", func() bool { return r.made("done") })
	if said := r.file(r.Project + "/said"); !strings.Contains(said, "codex --no-daemon") || !strings.HasSuffix(said, "\n"+second+"\n") {
		t.Error(said)
	}
}
