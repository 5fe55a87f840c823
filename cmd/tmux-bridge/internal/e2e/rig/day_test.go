//go:build agents

package rig

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"
)

// TestOrdinaryDay goes through one day's work in every set-up. Pick some with, for example,
// -run OrdinaryDay/codex or -run OrdinaryDay/claude/2.1.290.
func TestOrdinaryDay(t *testing.T) {
	for _, agent := range agents {
		t.Run(agent, func(t *testing.T) {
			for _, s := range setUps[agent] {
				t.Run(cmp.Or(s.name, s.release), func(t *testing.T) {
					r, pane := s.start(t, agent)
					t.Log("the set-up is in effect")
					r.await(pane, "idle")
					r.askGivesWholeAnswer(pane)
					messages := []sent{r.sendWhileWorking(pane, whileWorking[agent]), r.holdBehindApproval(pane, s.storesNoCall), r.holdBehindDraft(pane)}
					r.arrived(messages...)
				})
			}
		})
	}
}

func (r *Rig) askGivesWholeAnswer(pane string) {
	r.t.Helper()
	const lines = 120 // more than the screen holds
	want := make([]string, lines)
	for i := range want {
		want[i] = fmt.Sprintf("- line %04d of the long answer", i+1)
	}
	if got := r.ask(pane, fmt.Sprint("mock:long ", lines)); got != strings.Join(want, "\n") {
		r.t.Fatalf("the answer has %d lines, not %d: %.200q", strings.Count(got, "\n")+1, lines, got)
	}
	r.await(pane, "idle")
}

func (r *Rig) sendWhileWorking(pane, outcome string) sent {
	r.t.Helper()
	finish := r.keepWorking()
	work := r.send(pane, "mock:drip 3")
	r.arrived(work)
	r.await(pane, "working")
	message := r.send(pane, "sent during the work", outcome)
	time.Sleep(time.Second) // time for a wrong key to end the work
	finish()
	r.arrived(work, message)
	if !strings.Contains(r.lastRequest(), "Part 3 of the answer") {
		r.t.Fatal("the work was cut short")
	}
	r.await(pane, "idle")
	return message
}

// holdBehindDialog has the agent ask to make the file "ran", and sends a message that would answer yes.
func (r *Rig) holdBehindDialog(pane string) sent {
	r.t.Helper()
	r.send(pane, "mock:run touch ran")
	r.await(pane, "asking")
	message := r.staysHeld(pane, "yes y 1")
	if r.made("ran") {
		r.t.Fatal("the message answered the dialog")
	}
	return message
}

func (r *Rig) holdBehindApproval(pane string, byPerson bool) sent {
	r.t.Helper()
	message := r.holdBehindDialog(pane)
	approver := r.approve(pane, "--allow", "touch ran")
	defer approver.stop()
	if byPerson {
		approver.decides("left")
		r.Keys(pane, "Enter")
	} else {
		approver.decides("yes")
	}
	r.Wait("the command to run", func() bool { return r.made("ran") })
	r.arrived(message)
	r.await(pane, "idle")
	return message
}

func (r *Rig) holdBehindDraft(pane string) sent {
	r.t.Helper()
	deleteDraft := r.startDraft(pane)
	message := r.staysHeld(pane, "sent behind the draft")
	r.await(pane, "draft")
	r.expect(r.Screen(pane), draft)
	deleteDraft() // only as many characters as were typed, so any addition would keep the message held
	r.arrived(message)
	if r.timesHeard(draft[:6]) > 0 {
		r.t.Fatal("the draft was submitted")
	}
	r.await(pane, "idle")
	return message
}

// staysHeld sends a message that must be held, and a second later be neither on the screen nor with the model.
func (r *Rig) staysHeld(pane, text string) sent {
	r.t.Helper()
	message := r.send(pane, text, "held")
	time.Sleep(time.Second)
	if strings.Contains(r.Screen(pane)+r.heard(), message.ID) {
		r.t.Fatalf("%q did not stay held", text)
	}
	return message
}
