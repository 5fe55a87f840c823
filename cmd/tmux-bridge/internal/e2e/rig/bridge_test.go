//go:build agents

package rig

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// sent is a message, and what `send --json` said of it.
type sent struct{ Outcome, ID, Reason, text string }

// send sends a message. If outcomes are given, it must have one of them.
func (r *Rig) send(pane, text string, outcomes ...string) sent {
	r.t.Helper()
	c := r.Command("send", "--json", pane, "-")
	c.Stdin = strings.NewReader(text)
	message := sent{text: text}
	r.check(json.Unmarshal([]byte(r.must(c)), &message))
	if len(outcomes) > 0 && !slices.Contains(outcomes, message.Outcome) {
		r.t.Fatalf("%.40q is %s, not %v: %s", text, message.Outcome, outcomes, message.Reason)
	}
	return message
}

// whileWorking is the outcome of a message to an agent at work. Gemini CLI and OpenCode could take
// its Enter as the answer to a dialog, so they get it when they are idle.
var whileWorking = map[string]string{"claude": "queued", "codex": "queued", "gemini": "held", "opencode": "held"}

func (r *Rig) ask(pane, text string) string {
	r.t.Helper()
	return strings.TrimSpace(r.Run("ask", "--timeout", stepSeconds, pane, text))
}

func (r *Rig) await(pane, state string) {
	r.t.Helper()
	r.Run("wait", pane, "--state", state, "--timeout", stepSeconds)
}

func (r *Rig) stateOf(pane string) string {
	r.t.Helper()
	return r.Run("eval", `(bridge.pane(...):state())`, pane)
}

// settled waits until no message is held or followed.
func (r *Rig) settled() {
	r.t.Helper()
	r.Wait("every message to be settled", func() bool {
		return len(must(filepath.Glob(r.Home+"/.local/state/tmux-bridge/held/[0-9]*"))) == 0
	})
}

// yes approves the dialog in a pane, whatever it asks.
func (r *Rig) yes(pane string) {
	r.t.Helper()
	r.await(pane, "asking")
	r.Run("eval", `local pane = bridge.pane(...); pane:answer(pane:prompt(), "yes")`, pane)
}

// loggedApprovals waits until the log has this many answers of yes, and returns their entries.
func (r *Rig) loggedApprovals(count int) string {
	r.t.Helper()
	var approvals []string
	r.Wait("the approvals to be logged", func() bool {
		approvals = slices.DeleteFunc(strings.Split(r.Run("log", "--json"), "\n"), func(entry string) bool {
			return !strings.Contains(entry, `"outcome":"yes"`)
		})
		return len(approvals) == count
	})
	return strings.Join(approvals, "\n")
}

// A decision is a line of `approve --json`.
type decision struct{ Pane, Outcome, Text, Rule, Reason string }

// An approver is a running `approve`.
type approver struct {
	rig    *Rig
	output string
	taken  int
	stop   func()
}

// approve starts `approve`, which runs until it is stopped or the test ends.
func (r *Rig) approve(selector string, rules ...string) *approver {
	r.t.Helper()
	output := must(os.CreateTemp(r.state, "approve"))
	defer func() { _ = output.Close() }()
	cmd := r.Command(append([]string{"approve", selector, "--json"}, rules...)...)
	cmd.Stdout, cmd.Stderr = output, r.t.Output()
	r.check(cmd.Start())
	a := &approver{rig: r, output: output.Name(), stop: func() { _, _ = cmd.Process.Kill(), cmd.Wait() }}
	r.t.Cleanup(a.stop)
	return a
}

// next waits for the next decision.
func (a *approver) next() (d decision) {
	a.rig.t.Helper()
	var lines []string
	a.rig.Wait("a decision of approve", func() bool {
		lines = strings.Split(a.rig.file(a.output), "\n")
		return len(lines) > a.taken+1
	})
	a.rig.check(json.Unmarshal([]byte(lines[a.taken]), &d))
	a.taken++
	return d
}

// decides waits for the next decision, which must have this outcome.
func (a *approver) decides(outcome string) {
	a.rig.t.Helper()
	if d := a.next(); d.Outcome != outcome {
		a.rig.t.Fatalf("approve decided %+v, not %s", d, outcome)
	}
}
