//go:build agents

package rig

import (
	"encoding/json"
	"fmt"
	"os"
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

type sent struct{ Outcome, ID, Reason, text string }

func (r *Rig) send(pane, text string) sent {
	r.t.Helper()
	c := r.Command("send", "--json", pane, "-")
	c.Stdin = strings.NewReader(text)
	message := sent{text: text}
	if err := json.Unmarshal([]byte(r.must(c)), &message); err != nil {
		r.t.Fatal(err)
	}
	return message
}

func (r *Rig) await(pane string, state string) {
	r.t.Helper()
	r.Run("wait", pane, "--state", state, "--timeout", "90")
}

// arrived waits until the model has had each message, and checks that it had each
// once, whole and in order.
func (r *Rig) arrived(pane string, messages ...sent) {
	r.t.Helper()
	var heard string
	r.Wait(pane, "the messages to reach the model", func() bool {
		heard = ""
		for _, request := range r.Requests() {
			heard += strings.Join(request.User, "\n") + "\n"
		}
		return !slices.ContainsFunc(messages, func(m sent) bool { return !strings.Contains(heard, "id:"+m.ID) })
	})
	place := 0
	for _, m := range messages {
		at := strings.Index(heard, "id:"+m.ID)
		_, text, _ := strings.Cut(heard[at:], "] ")
		if n := strings.Count(heard, "id:"+m.ID); n != 1 || at < place || !strings.HasPrefix(text, m.text) {
			r.t.Errorf("message %s arrived %d times, at %d after %d\nsent %.300q\ngot  %.300q", m.ID, n, at, place, m.text, text)
		}
		place = at
	}
}

func eachAgent(t *testing.T, test func(t *testing.T, r *Rig, agent, pane string)) {
	for _, agent := range Agents {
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
	}
	eachAgent(t, func(t *testing.T, r *Rig, _, pane string) {
		_ = os.WriteFile(r.Project+"/notes.md", nil, 0o600)
		var messages []sent
		for i := range count(100) {
			m := r.send(pane, texts[i%len(texts)])
			if messages = append(messages, m); m.Outcome != "delivered" && m.Outcome != "queued" {
				t.Errorf("message %d is %s: %s\n%s", i, m.Outcome, m.Reason, r.Screen(pane))
			}
			r.arrived(pane, m)
			r.await(pane, "idle")
		}
		r.arrived(pane, messages...)
		if _, err := os.Stat(r.Project + "/ran"); err == nil {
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
			r.arrived(pane, m)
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
		for round := range count(5) {
			r.send(pane, "mock:run touch ran")
			r.await(pane, "asking")
			messages := hold()
			r.await(pane, "asking")
			r.Tmux("send-keys", "-t", pane, "Escape")
			r.arrived(pane, messages...)
			r.await(pane, "idle")

			draft := fmt.Sprint("my own draft ", round)
			r.Tmux("send-keys", "-t", pane, "-l", draft)
			r.WaitText(pane, draft)
			messages = hold()
			if got := r.Run("eval", `select(2, bridge.pane(...):state()).composer`, pane); got != draft {
				t.Fatalf("the draft is now %q", got)
			}
			r.Tmux("send-keys", "-t", pane, "C-u")
			r.arrived(pane, messages...)
			r.await(pane, "idle")
		}
		if _, err := os.Stat(r.Project + "/ran"); err == nil {
			t.Error("a dialog was approved")
		}
	})
}

func TestWorkInFlightGoesOnAndAnswersAreWhole(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *Rig, _, pane string) {
		if lines := strings.Split(strings.TrimSpace(r.Run("ask", pane, "mock:long 300")), "\n"); len(lines) != 300 ||
			lines[0] != "- line 0001 of the long answer" || lines[299] != "- line 0300 of the long answer" {
			t.Errorf("%d lines: %.200q", len(lines), lines)
		}
		first := r.send(pane, "mock:drip 8")
		r.WaitText(pane, "Part 1 of")
		next := r.send(pane, numbered(53)+" @notes.md")
		if next.Outcome != "queued" {
			t.Errorf("a message to a working agent is %s", next.Outcome)
		}
		if answer := r.Run("ask", pane, "mock:say its own"); strings.TrimSpace(answer) != "its own" {
			t.Errorf("the answer is %q", answer)
		}
		r.arrived(pane, first, next)
		if !strings.Contains(r.Run("eval", `select(2, bridge.pane(...):agent()).turn(bridge.pane(...), arg[2], 0)().status`, pane, first.ID), "done") {
			t.Errorf("the work was cut short:\n%s", r.Screen(pane))
		}
		if said, err := r.Command("ask", pane, "mock:error 400").CombinedOutput(); err == nil || !strings.Contains(string(said), "failed") {
			t.Errorf("an API error gave %v: %s", err, said)
		}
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
			r.arrived(pane, messages...)
		}
	})
}

// yes approves the dialog in a pane.
func (r *Rig) yes(pane string) {
	r.t.Helper()
	r.await(pane, "asking")
	r.Run("eval", `local pane = bridge.pane(...)
		bridge.sleep(0.5)
		pane:read()
		pane:keys(unpack(select(2, pane:state()).prompt.yes))`, pane)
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
			r.Wait(second, want, func() bool {
				return slices.ContainsFunc(r.Requests(), func(q Request) bool { return strings.Contains(strings.Join(q.User, ""), want) })
			})
		}
		r.WaitText(second, "pong-42")
	})
}

func TestCodexRefusesToSignWhenItsPaneIsInDoubt(t *testing.T) {
	r := New(t)
	first, second := r.Start("codex"), r.Start("codex")
	// The mock gives both sessions one name, and now both are at work.
	r.send(first, "mock:slow 300")
	r.Wait(first, "its name", func() bool { return strings.Contains(r.Tmux("display", "-p", "-t", first, "#T"), "Demo task") })
	r.send(second, fmt.Sprintf("mock:run sleep 2; %[1]s id >said 2>&1; TMUX_BRIDGE_PANE=%s %[1]s id >>said; touch done", r.Bridge, second))
	r.yes(second)
	r.Wait(second, "the command", func() bool { return must(filepath.Glob(r.Project+"/done")) != nil })
	if said := string(must(os.ReadFile(r.Project + "/said"))); !strings.Contains(said, "codex --no-daemon") || !strings.HasSuffix(said, "\n"+second+"\n") {
		t.Error(said)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
