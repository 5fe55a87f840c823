package tmux

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tmux-bridge/tmux/tmuxtest"
)

func newRecorder(t *testing.T, real *tmuxtest.Server, s *Server) (*tmuxtest.Recorder, Pane) {
	r := real.Recorder("", tmuxtest.BracketedPaste)
	return r, must(s.Resolve(t.Context(), r.ID))
}

func pasted(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

func TestInputArrivesInOrderAndLeavesNoBuffer(t *testing.T) {
	onEachHost(t, func(t *testing.T, real *tmuxtest.Server, s *Server) {
		r, pane := newRecorder(t, real, s)
		// More texts than sh can pass as pipes, and one that is too long for a pipe.
		many := append(strings.Fields("a b c d e f g h i"), strings.Repeat("long\n", 20000))
		for _, c := range []struct {
			in   Input
			want string
		}{
			{Input{Pastes: []string{"one", "", "two"}, Text: "é; #{pid}", Keys: []string{"Tab", "-R", "C-a"}}, pasted("one") + pasted("two") + "é; #{pid}\t-R\x01"},
			{Input{Text: "a\r\nb"}, pasted("a\nb")},
			{Input{Text: "a\nb", Quoted: true}, "a\x16\nb"},
			{Input{Pastes: many}, pasted(strings.Join(many, "\x1b[201~\x1b[200~"))},
		} {
			succeeds(t, s.Send(t.Context(), pane, c.in))
			equal(t, r.Take(), c.want)
		}
		equal(t, real.Tmux("list-buffers"), "")
	})
}

func TestRefusedInputChangesNothing(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	r, pane := newRecorder(t, real, s)
	refused := func(p Pane, in Input, kind, words string) {
		t.Helper()
		in.Pastes, in.Set = []string{"paste"}, Options{"@sent": "yes"}
		failsWith(t, s.Send(t.Context(), p, in), kind, words)
	}
	restarted, otherServer := pane, pane
	restarted.PID++
	otherServer.ServerPID++
	refused(restarted, Input{}, Changed, "was restarted")
	refused(otherServer, Input{}, Dead, "is gone")
	refused(pane, Input{Command: "vim"}, Changed, "vim no longer runs")
	refused(pane, Input{Text: "a\x1b[201~"}, Invalid, "control character")
	refused(pane, Input{Keys: []string{"\xff"}}, Invalid, "UTF-8")
	real.Tmux("select-pane", "-d", "-t", pane.ID)
	refused(pane, Input{}, Refused, "input turned off")
	real.Tmux("select-pane", "-e", "-t", pane.ID)

	equal(t, r.Take(), "")
	equal(t, real.Tmux("show-options", "-pqv", "-t", pane.ID, "@sent"), "")
	equal(t, real.Tmux("list-buffers"), "")
}

// A paste into a dead pane would crash tmux 3.2 and 3.3.
func TestADeadPaneGetsNoPaste(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	real.Tmux("set-option", "-g", "remain-on-exit", "on")
	pane := must(s.Resolve(t.Context(), real.Pane("", "true")))
	tmuxtest.Eventually(t, "the program to exit", func() bool { return must(s.Refresh(t.Context(), pane)).Dead })
	failsWith(t, s.Send(t.Context(), pane, Input{Text: "x"}), Dead, "has exited")
	equal(t, real.Tmux("list-buffers"), "")
}

func TestOneReadAllowsOneInput(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	r, pane := newRecorder(t, real, s)
	for _, reader := range []*Reader{{}, {Name: "named"}} {
		_, _, err := s.Read(t.Context(), reader, pane, 10)
		succeeds(t, err)
		_, mark, err := s.Recheck(t.Context(), reader, pane)
		succeeds(t, err)
		var refused atomic.Int32
		var senders sync.WaitGroup
		for range 8 {
			senders.Go(func() {
				if IsKind(s.Send(t.Context(), pane, Input{Text: "x", Mark: mark}), Unread) {
					refused.Add(1)
				}
			})
		}
		senders.Wait()
		equal(t, refused.Load(), 7)
		equal(t, r.Take(), "x")
	}
}

func TestKeysLeaveCopyModeAndSkipSynchronizedPanes(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	r, pane := newRecorder(t, real, s)
	neighbour := real.Recorder("", "")
	real.Tmux("join-pane", "-d", "-s", neighbour.ID, "-t", pane.ID)
	real.Tmux("set-option", "-w", "-t", pane.ID, "synchronize-panes", "on")
	real.Tmux("copy-mode", "-t", pane.ID)
	succeeds(t, s.Send(t.Context(), pane, Input{Keys: []string{"q", "Enter"}}))
	equal(t, r.Take(), "q\r")
	equal(t, neighbour.Take(), "")
	equal(t, real.Tmux("show-options", "-pq", "-t", pane.ID, "synchronize-panes"), "")
}

func TestInputToAStoppedServerIsInDoubt(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	_, pane := newRecorder(t, real, s)
	stop(t, real)
	hasty := New(s.Address)
	hasty.MaxSilence = 50 * time.Millisecond
	failsWith(t, hasty.Send(context.Background(), pane, Input{Text: "x"}), Timeout, "may or may not reach")
}

func TestUntouchedInputNeedsTheSameCursor(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	pane := must(s.Resolve(t.Context(), real.Pane("", "cat")))
	before := must(s.Capture(t.Context(), pane))
	succeeds(t, s.Send(t.Context(), pane, Input{Keys: []string{"first"}, Untouched: before}))
	real.Await(pane.ID, "first")
	equal[error](t, s.Send(t.Context(), pane, Input{Keys: []string{"second"}, Untouched: before}), ErrTouched)
	succeeds(t, s.Send(t.Context(), pane, Input{Keys: []string{"third"}, Untouched: must(s.Capture(t.Context(), pane))}))
	real.Await(pane.ID, "firstthird")
}

func TestUntouchedInputWaitsForAPersonAndIsNotLogged(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	r, pane := newRecorder(t, real, s)
	real.Tmux("set-option", "-s", "message-limit", "100000")
	terminal := tmuxtest.New(t)
	person := terminal.Pane("", "TMUX= exec tmux -S "+real.Socket+" attach -t =main")
	terminal.Await(person, "recording")
	send := func(keys ...string) error {
		return s.Send(t.Context(), pane, Input{Keys: keys, Untouched: must(s.Capture(t.Context(), pane))})
	}

	// The recorder echoes nothing, so only the time of the last key shows the typing.
	tmuxtest.Eventually(t, "a refusal", func() bool {
		terminal.Tmux("send-keys", "-t", person, "k")
		return errors.Is(send(), ErrTouched)
	})
	tmuxtest.Eventually(t, "the typing to be over", func() bool { return send("hunter2", "Enter") == nil })
	equal(t, strings.ReplaceAll(r.Take(), "k", ""), "hunter2\r")

	log := real.Tmux("show-messages")
	equal(t, strings.Contains(log, "Enter"), true)
	equal(t, strings.Contains(log, "hunter2") || strings.Contains(log, fmt.Sprintf("% x", "hunter2")), false)
}
