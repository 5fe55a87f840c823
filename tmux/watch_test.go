package tmux

import (
	"context"
	"runtime"
	"testing"
	"time"

	"tmux-bridge/tmux/host"
	"tmux-bridge/tmux/tmuxtest"
)

// unnotifiedHost reports no writes, like macOS and ssh.
type unnotifiedHost struct{ host.Local }

func (unnotifiedHost) OnWrite(host.Terminal, func()) *host.WriteNotifier { return nil }

// idleWatch returns a watch of a new pane, whose timer has backed off so far that it is unused.
func idleWatch(t *testing.T, real *tmuxtest.Server, s *Server) *Watch {
	w := s.Watch(must(s.Resolve(t.Context(), real.Recorder("", "stty echo").ID)))
	t.Cleanup(w.Close)
	succeeds(t, w.Capture(t.Context(), time.Hour))
	w.pause = maxPause
	succeeds(t, w.Capture(t.Context(), 0))
	return w
}

// awaitText captures until the first row is the text, or a capture fails.
func awaitText(t *testing.T, w *Watch, text string) (err error) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for err == nil && Plain(w.Last().Rows[0]) != text {
		err = w.Capture(ctx, time.Hour)
	}
	return err
}

func TestAWriteWakesAWatch(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	if runtime.GOOS == "linux" { // With the poll off, only the write can wake it.
		s.watches.polling, s.watches.all = true, map[*Watch]bool{}
	}
	w := s.Watch(must(s.Resolve(t.Context(), real.Pane("", "stty -echo; printf ready; exec cat"))))
	defer w.Close()
	real.Await(w.pane.ID, "ready")
	succeeds(t, w.Capture(t.Context(), time.Hour))
	for _, respawn := range []bool{false, true} {
		if respawn {
			real.Tmux("respawn-pane", "-k", "-t", w.pane.ID, "stty -echo; printf ready; exec cat")
			tmuxtest.Eventually(t, "the new program", func() bool {
				succeeds(t, w.Capture(t.Context(), 0))
				return Plain(w.Last().Rows[0]) == "ready"
			})
		}
		w.pause = maxPause
		succeeds(t, w.Capture(t.Context(), 0))
		real.Tmux("send-keys", "-t", w.pane.ID, "!", "Enter")
		succeeds(t, awaitText(t, w, "ready!"))
	}
}

func TestThePollWakesAWatchThatIsNotNotified(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	s.Host = unnotifiedHost{}
	w := idleWatch(t, real, s)
	real.Tmux("send-keys", "-t", w.pane.ID, "!")
	succeeds(t, awaitText(t, w, "recording!"))
	equal(t, w.Written(), false)

	real.Tmux("kill-pane", "-t", w.pane.ID)
	failsWith(t, awaitText(t, w, "never"), Dead, "is gone")

	w.Close()
	tmuxtest.Eventually(t, "the poll to stop", func() bool {
		s.watches.Lock()
		defer s.watches.Unlock()
		return !s.watches.polling
	})
}

func TestAnIdleWatchSleepsUntilItIsCancelled(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	s.Host, s.watches.polling, s.watches.all = unnotifiedHost{}, true, map[*Watch]bool{}
	w := idleWatch(t, real, s)
	ctx, cancel := context.WithTimeout(t.Context(), 2*maxPause)
	defer cancel()
	equal(t, w.Capture(ctx, time.Hour), context.DeadlineExceeded)
}

func TestAWatchBacksOffUntilTheScreenChanges(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	s.Host = unnotifiedHost{}
	w := s.Watch(must(s.Resolve(t.Context(), real.Pane("", "cat"))))
	defer w.Close()
	tmuxtest.Eventually(t, "a long pause", func() bool {
		succeeds(t, w.Capture(t.Context(), 0))
		return w.pause == maxPause
	})
	real.Tmux("send-keys", "-t", w.pane.ID, "!")
	succeeds(t, awaitText(t, w, "!"))
	equal(t, w.pause, time.Millisecond)
}
