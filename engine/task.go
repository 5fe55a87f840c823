package engine

import (
	"context"
	"errors"
	"time"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

// A Task is a Lua function that runs alongside others.
type Task struct {
	// ID is unique in its Engine.
	ID int
	// Claims counts the callers that are about to Wait. While there is one, a failure does not end the workflow.
	Claims int
	// Sleeps counts the task's calls of Sleep.
	Sleeps int

	engine  *Engine
	cancel  context.CancelCauseFunc
	onEnd   func(*Task) // if set, it must handle the task's failure
	waiters Waiters
	parking *parking
	ended   bool
	results []lua.LValue
	err     error
}

type taskKey struct{}

// TaskOf returns the task that L runs in.
func TaskOf(L *lua.LState) *Task { return L.Context().Value(taskKey{}).(*Task) }

// maxTasks is far above what a workflow needs, and stops one that spawns in an endless loop.
const maxTasks = 100_000

func (e *Engine) start(parent context.Context, fn lua.LValue, args []lua.LValue) *Task {
	e.started++
	t := &Task{ID: e.started, engine: e}
	ctx, cancel := context.WithCancelCause(context.WithValue(parent, taskKey{}, t))
	t.cancel, e.tasks[t] = cancel, true
	turn := e.lock.enqueue()
	go func() {
		<-turn
		defer e.lock.release()
		e.L.G.CurrentThread = e.L
		t.results, t.err = lua51.Call(e.L, ctx, fn, args...)
		cancelled := ctx.Err() != nil
		if cancelled && t.err != nil {
			t.err = e.interruption(ctx, t.err)
		}
		cancel(nil)
		t.end(cancelled)
	}()
	return t
}

func (t *Task) end(cancelled bool) {
	e := t.engine
	t.ended = true
	delete(e.tasks, t)
	if t.onEnd != nil {
		t.onEnd(t)
	} else if awaited := t.waiters.WakeAll(); t.err != nil && !awaited && t.Claims == 0 && !cancelled {
		e.fail(e.Describe(t.err))
	}
	if len(e.tasks) == 0 {
		close(e.allEnded)
	} else {
		e.checkDeadlock()
	}
}

// Spawn starts a task that runs until it returns, is cancelled or the workflow ends.
// If it fails while nobody waits for it, the workflow fails.
func Spawn(L *lua.LState, fn lua.LValue, args ...lua.LValue) *Task {
	e := TaskOf(L).engine
	e.checkTaskLimit(L)
	return e.start(e.scope, fn, args)
}

func (e *Engine) checkTaskLimit(L *lua.LState) {
	if len(e.tasks) >= maxTasks {
		Raise(L, Fail("limit", "more than %d tasks at once", maxTasks).WithHint("pass a limit to bridge.map, so that fewer run at once"))
	}
}

// Wait returns the task's results when it ends, or raises its error.
func (t *Task) Wait(L *lua.LState) []lua.LValue {
	for !t.ended {
		t.waiters.Park(L, "a task")
	}
	raiseIfFailed(L, t.err)
	return t.results
}

// Cancel makes the task stop at its next instruction.
func (t *Task) Cancel() { t.cancel(Fail("cancelled", "the task was cancelled")) }

// Ended reports whether the task has returned or failed.
func (t *Task) Ended() bool { return t.ended }

// Block runs wait without the interpreter lock, so that other tasks go on. wait must
// not touch Lua, and must return when ctx ends. Block raises if the task is cancelled.
func Block(L *lua.LState, wait func(ctx context.Context)) {
	Do(L, func(ctx context.Context) error {
		wait(ctx)
		return context.Cause(ctx)
	})
}

// Try is like Block, but returns the error of work and never raises.
func Try(L *lua.LState, work func(ctx context.Context) error) error {
	t, thread := TaskOf(L), L.G.CurrentThread
	t.engine.lock.release()
	defer func() {
		t.engine.lock.acquire()
		L.G.CurrentThread = thread
	}()
	return work(L.Context())
}

// Do is like Try, but raises the error.
func Do(L *lua.LState, work func(ctx context.Context) error) { raiseIfFailed(L, Try(L, work)) }

// Sleep lets other tasks run for a while.
func Sleep(L *lua.LState, d time.Duration) {
	TaskOf(L).Sleeps++
	Block(L, func(ctx context.Context) {
		timer := time.NewTimer(d)
		defer timer.Stop()
		select {
		case <-timer.C:
		case <-ctx.Done():
		}
	})
}

// Timeout calls fn, and stops it with an error of kind "timeout" after d.
func Timeout(L *lua.LState, d time.Duration, fn lua.LValue) []lua.LValue {
	ctx, cancel := WithTimeout(L.Context(), d)
	defer cancel()
	results, err := Attempt(L, ctx, fn)
	raiseIfFailed(L, err)
	return results
}

// Attempt calls fn under ctx and returns its error. If ctx stopped fn, the error gives the cause and the line.
func Attempt(L *lua.LState, ctx context.Context, fn lua.LValue) ([]lua.LValue, error) {
	results, err := lua51.Call(L, ctx, fn)
	if err != nil && ctx.Err() != nil {
		err = TaskOf(L).engine.interruption(ctx, err)
	}
	return results, err
}

// WithTimeout returns a context whose cause, after d, is an Error of kind "timeout".
func WithTimeout(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, d, Fail("timeout", "timed out after %s", d))
}

// interruption returns the cause of ctx, with the stack of err. If err is already of that
// kind it is kept, since it also says what the code was waiting for.
func (e *Engine) interruption(ctx context.Context, err error) error {
	stopped := e.Describe(err)
	cause, ok := errors.AsType[*Error](context.Cause(ctx))
	if !ok {
		return context.Cause(ctx)
	} else if stopped.Kind == cause.Kind {
		return err
	}
	return &lua51.Error{Value: e.errorValue(cause), Stack: stopped.Stack}
}

// Abandonable runs a read that cannot be interrupted, and returns without its result if ctx ends first.
func Abandonable[T any](ctx context.Context, read func() (T, error)) (none T, _ error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer Recover(&err)
		value, err = read()
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
