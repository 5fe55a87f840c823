//go:build agents

package rig

// What a person does at the keyboard. None of it goes through tmux-bridge.

import (
	"regexp"
	"slices"
	"time"
)

// pause is a person's time between two actions. The CLIs ignore keys that follow a paste or a new dialog closely.
func pause() { time.Sleep(700 * time.Millisecond) }

// submit enters a line in the input box.
func (r *Rig) submit(pane, line string) {
	r.t.Helper()
	pause()
	r.Tmux("set-buffer", "-b", "person", "--", line, ";", "paste-buffer", "-b", "person", "-d", "-p", "-t", pane)
	r.WaitMatch(pane, regexp.QuoteMeta(line[:min(len(line), 30)]))
	pause()
	r.Keys(pane, "Enter")
}

// chat has one turn with the agent, so that there is a conversation.
func (r *Rig) chat(pane string) {
	r.t.Helper()
	r.script("Good morning.")
	r.submit(pane, "hello")
	r.WaitMatch(pane, "Good morning")
}

const draft = "my own draft"

// startDraft types half a message, and returns the function that deletes it.
func (r *Rig) startDraft(pane string) (deleteDraft func()) {
	r.t.Helper()
	if r.shows(pane, `\[NORMAL]`) { // Gemini CLI in vim mode
		r.Keys(pane, "i")
		r.WaitMatch(pane, `\[INSERT]`)
	}
	r.Keys(pane, "-l", draft)
	r.WaitMatch(pane, draft)
	return func() { r.Keys(pane, slices.Repeat([]string{"BSpace"}, len(draft))...) }
}

// acceptPlan has Claude Code, which must be in plan mode, offer a plan, and accepts it.
func (r *Rig) acceptPlan(pane string) {
	r.t.Helper()
	r.chat(pane)
	r.write(regexp.MustCompile(`/[\w./-]+/plans/[\w-]+\.md`).FindString(r.lastRequest()), "# Add a flag\n\nThen test it.\n")
	r.script("mock:tool ExitPlanMode {}", "The plan is accepted.")
	r.submit(pane, "Show me the plan.")
	choice := regexp.MustCompile(`(\d)\. Yes, manually approve edits`)
	r.WaitMatch(pane, choice.String())
	pause()
	r.Keys(pane, choice.FindStringSubmatch(r.Screen(pane))[1])
	r.WaitMatch(pane, "The plan is accepted")
}
