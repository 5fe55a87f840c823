//go:build agents

package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
)

// A Request is a call that a CLI made to the model.
type Request struct {
	Turn bool // false when the CLI asks for something else, such as a session title
	// User holds the user's texts since the model last spoke, and context that the CLI adds.
	User        []string
	ToolResults []any `json:"tool_results"`
}

// Requests returns the requests so far that were turns, oldest first.
func (r *Rig) Requests() (requests []Request) {
	r.t.Helper()
	log := r.file(r.state + "/requests.jsonl")
	for line := range strings.Lines(log[:strings.LastIndexByte(log, '\n')+1]) {
		var request Request
		r.check(json.Unmarshal([]byte(line), &request))
		if request.Turn {
			requests = append(requests, request)
		}
	}
	return requests
}

// lastRequest is the whole body of the latest turn's request, with the conversation so far.
func (r *Rig) lastRequest() string { return r.file(r.state + "/requests.jsonl.last") }

// script gives the mock its next answers.
func (r *Rig) script(answers ...string) {
	r.write(r.state+"/requests.jsonl.answers", strings.Join(answers, "\n"))
}

// keepWorking stops mock:drip from finishing and the model from calling a tool, until the function that it returns is called.
func (r *Rig) keepWorking() (finish func()) {
	hold := r.write(r.state+"/requests.jsonl.hold", "")
	return func() { r.check(os.Remove(hold)) }
}

// heard is all that the model has been told. Claude Code can put a queued message in a tool's result.
func (r *Rig) heard() string {
	var text strings.Builder
	for _, request := range r.Requests() {
		fmt.Fprintln(&text, request.ToolResults, strings.Join(request.User, "\n"))
	}
	return text.String()
}

func (r *Rig) timesHeard(text string) int { return strings.Count(r.heard(), text) }

func (r *Rig) waitHeard(text string) {
	r.t.Helper()
	r.Wait(fmt.Sprintf("the model to be told %q", text), func() bool { return r.timesHeard(text) > 0 })
}

// asAgentsKeepIt undoes the changes that docs/messages.md lists, and drops blanks at the end.
func asAgentsKeepIt(text string) string {
	changes := strings.NewReplacer(`\@`, "@", "\t", "    ", "e\u0301", "é", "\u200b", "")
	return strings.TrimRight(changes.Replace(text), " \n")
}

// arrived waits until the model has had each message, and checks that it had each
// once, whole and in order.
func (r *Rig) arrived(messages ...sent) {
	r.t.Helper()
	var heard string
	r.Wait("the messages to reach the model", func() bool {
		heard = r.heard()
		return !slices.ContainsFunc(messages, func(m sent) bool { return !strings.Contains(heard, "id:"+m.ID) })
	})
	place := 0
	for _, m := range messages {
		at := strings.Index(heard, "id:"+m.ID)
		_, text, _ := strings.Cut(heard[at:], "] ")
		if n := strings.Count(heard, "id:"+m.ID); n != 1 || at < place || !strings.HasPrefix(asAgentsKeepIt(text), asAgentsKeepIt(m.text)) {
			r.t.Errorf("message %s arrived %d times, at %d after %d\nsent %.300q\ngot  %.300q", m.ID, n, at, place, m.text, text)
		}
		place = at
	}
}
