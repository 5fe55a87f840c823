package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

// Waiters are tasks that only another task can wake.
type Waiters struct{ queue []*parking }

type parking struct {
	task  *Task
	L     *lua.LState
	what  string
	woken chan struct{}
}

// Park blocks until a Wake, and raises if the task is cancelled.
func (w *Waiters) Park(L *lua.LState, what string) {
	t := TaskOf(L)
	p := &parking{t, L, what, make(chan struct{})}
	w.queue, t.parking = append(w.queue, p), p
	t.engine.parked++
	t.engine.checkDeadlock()
	_ = Try(L, func(ctx context.Context) error {
		select {
		case <-p.woken:
		case <-ctx.Done():
		}
		return nil
	})
	err := context.Cause(L.Context())
	if err == nil {
		return
	}
	// A cancelled task leaves the queue now only if it is last. Otherwise a later Wake skips it.
	if !p.unpark() {
		w.Wake() // It was also woken, so wake the next task in its place.
	} else if last := len(w.queue) - 1; w.queue[last] == p {
		w.queue = w.queue[:last]
	}
	Raise(L, err)
}

func (p *parking) unpark() bool {
	if p.task.parking != p {
		return false
	}
	p.task.parking = nil
	p.task.engine.parked--
	close(p.woken)
	return true
}

// Wake wakes the task that has waited longest, and reports whether there was one.
func (w *Waiters) Wake() bool {
	for len(w.queue) > 0 {
		first := w.queue[0]
		if w.queue = w.queue[1:]; first.unpark() {
			return true
		}
	}
	return false
}

// WakeAll wakes every task, and reports whether there was one.
func (w *Waiters) WakeAll() (some bool) {
	for w.Wake() {
		some = true
	}
	return some
}

// checkDeadlock fails the workflow if every task is parked, with no time limit, and none is cancelled.
func (e *Engine) checkDeadlock() {
	if e.parked < len(e.tasks) {
		return
	}
	for t := range e.tasks {
		ctx := t.parking.L.Context()
		if _, timed := ctx.Deadline(); timed || ctx.Err() != nil {
			return
		}
	}
	var places []string
	for t := range e.tasks {
		place := "a bundled script"
		if frame, ok := userFrame(lua51.Stack(t.parking.L)); ok {
			place = fmt.Sprintf("%s:%d", frame.Source, frame.Line)
		}
		places = append(places, place+" waits for "+t.parking.what)
	}
	slices.Sort(places)
	places = slices.Compact(places)
	err := Fail("deadlock", "deadlock: every task is waiting for another")
	err.Detail = strings.Join(places[:min(len(places), 10)], "\n")
	e.fail(err)
}

// A Turn is a mutex for tasks, which may be held across a wait.
type Turn struct {
	taken   bool
	waiters Waiters
}

// Take waits for the turn, and returns the function that releases it.
func (t *Turn) Take(L *lua.LState, what string) (done func()) {
	for t.taken {
		t.waiters.Park(L, what)
	}
	t.taken = true
	return func() {
		t.taken = false
		t.waiters.Wake()
	}
}
