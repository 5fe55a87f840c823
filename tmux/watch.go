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
	// One request checks on all watched panes. It comes as often as keeps its cost under
	// 1% of a core, and no more than needed where writes raise an alarm.
	pulseBase, pulsePerPane = 90 * time.Millisecond, 5 * time.Millisecond
	slowPulse, slowestPulse = 500 * time.Millisecond, time.Second
	maxPause                = 400 * time.Millisecond
	// A pane that never rests is looked at for one part in restRatio of the time,
	// once a burst of looks has used up freeLooks.
	restRatio = 12
	freeLooks = 150 * time.Millisecond
	maxRest   = time.Second
	// A wait that is over sooner than this is not worth an alarm.
	alarmAfter = 4 * time.Millisecond
)

// A Watch paces looks at a pane. Three things end the sleep between two looks: a
// write to the pane's terminal, where the system reports that; a timer that backs
// off after each change; and the pulse.
type Watch struct {
	server  *Server
	pane    Pane
	woken   chan struct{}
	alarmed atomic.Bool // writes is set; the pulse reads this
	writes  *host.WriteNotifier
	// alarmFor is the program that writes was sought for. A respawn changes the terminal.
	alarmFor int

	joined, written bool
	last            *Screen
	pause           time.Duration
	rested          time.Time // when the cost of past looks is paid off
}

// Watch returns a Watch, which must be closed.
func (s *Server) Watch(p Pane) *Watch {
	return &Watch{server: s, pane: p, woken: make(chan struct{}, 1), pause: time.Millisecond}
}

// Capture looks at once the first time. After that it looks when the pane may have
// changed, and when limit has passed at the latest. Last then has the screen.
func (w *Watch) Capture(ctx context.Context, limit time.Duration, options ...string) error {
	return w.look(ctx, limit, func() (*Screen, error) { return w.server.Capture(ctx, w.pane, options...) })
}

// Written reports whether the pane is known to have had output before the latest look.
func (w *Watch) Written() bool { return w.written }

// Follow is Server.Follow, paced as Capture is.
func (w *Watch) Follow(ctx context.Context, from Position) (u *Update, err error) {
	err = w.look(ctx, time.Hour, func() (*Screen, error) {
		if u, err = w.server.Follow(ctx, w.pane, from); err != nil {
			return nil, err
		}
		return u.Screen, nil
	})
	return u, err
}

// Last returns the screen of the latest look, or nil.
func (w *Watch) Last() *Screen { return w.last }

func (w *Watch) look(ctx context.Context, limit time.Duration, capture func() (*Screen, error)) error {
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
	if w.rested.Before(start) {
		w.rested = start
	}
	w.rested = w.rested.Add(min(restRatio*time.Since(start), maxRest))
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
	if !w.joined {
		w.join()
	}
	if w.pause >= alarmAfter && w.alarmFor != w.last.Pane.PID {
		w.setAlarm()
	}
	if rest := time.Until(w.rested) - freeLooks; rest > 0 {
		if err := sleep(ctx, rest); err != nil {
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
		// tmux may not have read that write yet, so look once more soon.
		w.pause = time.Millisecond
	}
	return nil
}

// watches is the state that a server's watches share.
type watches struct {
	sync.Mutex
	all     map[*Watch]bool
	pulsing bool
}

func (w *Watch) setAlarm() {
	w.clearAlarm()
	w.alarmFor = w.last.Pane.PID
	if os.Getenv("TMUX_BRIDGE_POLL") == "" {
		w.writes = w.server.Host.OnWrite(w.last.Pane.terminal(), func() { nudge(w.woken) })
		w.alarmed.Store(w.writes != nil)
	}
}

func (w *Watch) clearAlarm() {
	w.alarmed.Store(false)
	if w.writes != nil {
		w.writes.Close()
	}
	w.writes, w.alarmFor = nil, 0
}

func (w *Watch) join() {
	w.joined = true
	shared := &w.server.watches
	shared.Lock()
	defer shared.Unlock()
	if !shared.pulsing {
		shared.pulsing, shared.all = true, map[*Watch]bool{}
		go w.server.pulse()
	}
	shared.all[w] = true
}

// Close frees what the watch holds. A later look takes it up again.
func (w *Watch) Close() {
	w.joined, w.pause = false, time.Millisecond
	w.clearAlarm()
	w.server.watches.Lock()
	defer w.server.watches.Unlock()
	delete(w.server.watches.all, w)
}

// pulse wakes the watches of panes that may have changed, until none is left.
func (s *Server) pulse() {
	var before map[string]string
	for every := pulseBase; ; {
		time.Sleep(every)
		// Activity is kept in whole seconds, so a recent one may hide another.
		output, _ := s.query(context.Background(), "", Command{"display-message", "-p", "#{e|-:%s,1}"},
			Command{"list-panes", "-a", "-F", "#{pane_id} #{window_activity} #{pane_dead}#{pane_pid} #{pane_width} #{pane_height}"})
		recent, output, _ := strings.Cut(output, "\n")
		now := map[string]string{}
		for line := range strings.Lines(output) {
			id, signs, _ := strings.Cut(line, " ")
			now[id] = signs
		}

		s.watches.Lock()
		least := slowPulse
		for w := range s.watches.all {
			if !w.alarmed.Load() {
				least = 0
			}
			if signs := now[w.pane.ID]; signs == "" || signs != before[w.pane.ID] || signs > recent {
				nudge(w.woken)
			}
		}
		before, every = now, min(max(pulseBase+pulsePerPane*time.Duration(len(now)), least), slowestPulse)
		s.watches.pulsing = len(s.watches.all) > 0
		done := !s.watches.pulsing
		s.watches.Unlock()
		if done {
			return
		}
	}
}
