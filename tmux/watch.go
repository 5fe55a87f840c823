package tmux

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tmux-bridge/tmux/host"
)

const (
	// One request polls all watched panes, as often as it can for under 1% of a core. It
	// slows to slowPoll if every watch is notified of writes.
	pollBase, pollPerPane = 90 * time.Millisecond, 5 * time.Millisecond
	slowPoll, slowestPoll = 500 * time.Millisecond, time.Second
	maxPause              = 400 * time.Millisecond
	// After burstTime, capturing a pane that changes all the time may take only
	// 1/throttleRatio of the time.
	throttleRatio = 12
	burstTime     = 150 * time.Millisecond
	maxThrottle   = time.Second
	// A wait that ends sooner than this is not worth a write notifier.
	notifyAfter = 4 * time.Millisecond
)

// A Watch captures a pane whenever it may have changed. Three things end the sleep between
// two captures: a write to the pane's terminal, where the host reports that; a timer that
// backs off after each change; and the server's poll of all watched panes.
type Watch struct {
	server   *Server
	pane     Pane
	woken    chan struct{}
	notified atomic.Bool // writes is set; poll reads this
	writes   *host.WriteNotifier
	// writesPID is the pane's pid when writes was requested. A respawn changes the terminal.
	writesPID int

	registered, written bool
	last                *Screen
	pause               time.Duration
	throttledUntil      time.Time // advances by throttleRatio times the duration of each capture
}

// Watch returns a Watch, which must be closed.
func (s *Server) Watch(p Pane) *Watch {
	return &Watch{server: s, pane: p, woken: make(chan struct{}, 1), pause: time.Millisecond}
}

// Capture captures the pane at once the first time. Later calls first wait until it may
// have changed, or until limit has passed. Last returns the screen.
func (w *Watch) Capture(ctx context.Context, limit time.Duration, options ...string) error {
	return w.waitThen(ctx, limit, func() (*Screen, error) { return w.server.Capture(ctx, w.pane, options...) })
}

// Written reports whether the pane is known to have had output before the latest capture.
func (w *Watch) Written() bool { return w.written }

// Follow is Server.Follow, after the same wait as in Capture.
func (w *Watch) Follow(ctx context.Context, from Position) (u *Update, err error) {
	err = w.waitThen(ctx, time.Hour, func() (*Screen, error) {
		if u, err = w.server.Follow(ctx, w.pane, from); err != nil {
			return nil, err
		}
		return u.Screen, nil
	})
	return u, err
}

// Last returns the latest screen, or nil.
func (w *Watch) Last() *Screen { return w.last }

func (w *Watch) waitThen(ctx context.Context, limit time.Duration, capture func() (*Screen, error)) error {
	if w.last != nil {
		if err := w.sleep(ctx, limit); err != nil {
			return err
		}
	}
	start := time.Now()
	screen, err := capture()
	if err != nil {
		return err
	}
	if w.throttledUntil.Before(start) {
		w.throttledUntil = start
	}
	w.throttledUntil = w.throttledUntil.Add(min(throttleRatio*time.Since(start), maxThrottle))
	if w.last != nil && !screen.Equal(w.last) {
		w.pause = time.Millisecond
	}
	w.last = screen
	return nil
}

// Equal reports whether two screens show the same.
func (s *Screen) Equal(other *Screen) bool {
	return s.history == other.history && s.CursorX == other.CursorX && s.CursorY == other.CursorY &&
		slices.EqualFunc(s.Rows, other.Rows, slices.Equal)
}

func (w *Watch) sleep(ctx context.Context, limit time.Duration) error {
	if !w.registered {
		w.register()
	}
	if w.pause >= notifyAfter && w.writesPID != w.last.Pane.PID {
		w.startNotifier()
	}
	if delay := time.Until(w.throttledUntil) - burstTime; delay > 0 {
		if err := sleep(ctx, delay); err != nil {
			return err
		}
	}
	if w.pause < maxPause {
		limit = min(limit, w.pause)
	}
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-timer.C:
		if w.pause = min(2*w.pause, maxPause); w.writes != nil {
			w.pause *= 2
		}
	case <-w.woken:
	}
	if w.written = w.writes != nil && w.writes.Fired(); w.written {
		// tmux may not have read that write yet, so capture again soon.
		w.pause = time.Millisecond
	}
	return nil
}

// watches is the state that a server's watches share.
type watches struct {
	sync.Mutex
	all     map[*Watch]bool
	polling bool
}

func (w *Watch) startNotifier() {
	w.stopNotifier()
	w.writesPID = w.last.Pane.PID
	if os.Getenv("TMUX_BRIDGE_POLL") == "" {
		w.writes = w.server.Host.OnWrite(w.last.Pane.terminal(), func() { wakeUp(w.woken) })
		w.notified.Store(w.writes != nil)
	}
}

func (w *Watch) stopNotifier() {
	w.notified.Store(false)
	if w.writes != nil {
		w.writes.Close()
	}
	w.writes, w.writesPID = nil, 0
}

func (w *Watch) register() {
	w.registered = true
	shared := &w.server.watches
	shared.Lock()
	defer shared.Unlock()
	if !shared.polling {
		shared.polling, shared.all = true, map[*Watch]bool{}
		go w.server.poll()
	}
	shared.all[w] = true
}

// Close frees what the watch holds. It can still be used again afterwards.
func (w *Watch) Close() {
	w.registered, w.pause = false, time.Millisecond
	w.stopNotifier()
	w.server.watches.Lock()
	defer w.server.watches.Unlock()
	delete(w.server.watches.all, w)
}

// poll wakes the watches of panes that may have changed, until none is left.
func (s *Server) poll() {
	var before map[string]string
	for every := pollBase; ; {
		time.Sleep(every)
		// Activity is kept in whole seconds, so a recent one may hide another.
		output, _ := s.query(context.Background(), "", Command{"display-message", "-p", "#{e|-:%s,1}"},
			Command{"list-panes", "-a", "-F", "#{pane_id} #{window_activity} #{pane_dead}#{pane_pid} #{pane_width} #{pane_height}"})
		recent, output, _ := strings.Cut(output, "\n")
		now := map[string]string{}
		for line := range strings.Lines(output) {
			id, state, _ := strings.Cut(line, " ")
			now[id] = state
		}

		s.watches.Lock()
		least := slowPoll
		for w := range s.watches.all {
			if !w.notified.Load() {
				least = 0
			}
			if state := now[w.pane.ID]; state == "" || state != before[w.pane.ID] || state > recent {
				wakeUp(w.woken)
			}
		}
		before, every = now, min(max(pollBase+pollPerPane*time.Duration(len(now)), least), slowestPoll)
		s.watches.polling = len(s.watches.all) > 0
		done := !s.watches.polling
		s.watches.Unlock()
		if done {
			return
		}
	}
}
