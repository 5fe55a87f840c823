// Package engine hosts Lua: it loads scripts, runs their tasks, reads command
// declarations and reports errors. It knows nothing of tmux.
package engine

import (
	"context"
	"errors"
	"io"
	"time"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
	"tmux-bridge/engine/lua51/stdlib"
)

// Options is what a front end gives an Engine.
type Options struct {
	Library        *Library
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Readable, if set, gets the text form of each result that Invoke passes on as data.
	Readable io.Writer
	// OnWait, if set, is called when a wait starts, and done when it ends. An empty
	// what means that the script is using the terminal itself.
	OnWait func(what string) (done func())
}

// An Engine is one Lua state. Each task is a goroutine, and only the one that
// holds the interpreter lock touches Lua or any field here.
type Engine struct {
	Options
	L *lua.LState
	// Outcome is the error of the run so far, or nil. Deferred functions read it.
	Outcome error
	// Globals holds the user's global variables. It is _G, unless a front end sets another table.
	Globals *lua.LTable
	// OnFailure, if set, is called for a deadlock, or for a failed task that nobody
	// waits for. Without it, either one ends the workflow.
	OnFailure func(*Error)

	stdlib    *stdlib.Library
	internals internals
	lock      fifoLock
	scope     context.Context // the parent context of spawned tasks
	stop      context.CancelCauseFunc
	tasks     map[*Task]bool
	started   int
	parked    int
	allEnded  chan struct{} // closed when the last task ends
	deferred  []lua.LValue
	errors    *lua.LTable // the metatable of error values
}

// cleanUpTime is the time limit of each clean-up function.
const cleanUpTime = 10 * time.Second

// New returns an Engine with the standard library loaded.
func New(options Options) *Engine {
	e := &Engine{Options: options, tasks: map[*Task]bool{}}
	e.L = lua51.NewState()
	e.stdlib = stdlib.Open(e.L, stdlib.Host{
		Stdin: options.Stdin, Stdout: output{&e.Stdout}, Stderr: options.Stderr,
		Block: Block, Raise: Raise,
		Find: func(name string) (*lua.LFunction, error) {
			proto, err := e.Library.module(name)
			if proto == nil {
				return nil, err
			}
			return e.Function(proto), nil
		},
		Exit: func(L *lua.LState, code int) {
			e.stop(Exit(code))
			TaskOf(L).cancel(Exit(code))
			Raise(L, Exit(code))
		},
	})
	e.Globals = e.L.G.Global
	e.openInternals()
	return e
}

// output writes to whatever Stdout is at the time.
type output struct{ to *io.Writer }

func (o output) Write(p []byte) (int, error) { return (*o.to).Write(p) }

func (o output) Unwrap() io.Writer { return *o.to }

// errFinished cancels the tasks that are left when the main one returns.
var errFinished = Fail("cancelled", "the workflow has ended")

// Run runs main as the first task. When it ends, other tasks are cancelled and the
// deferred functions run. The error is an Exit, an *Error, or the cause of ctx.
func (e *Engine) Run(ctx context.Context, main func(L *lua.LState)) error {
	e.lock.acquire()
	defer e.lock.release()
	defer e.stdlib.Close(ctx)
	err := e.runToEnd(ctx, e.L.NewFunction(func(L *lua.LState) int {
		main(L)
		return 0
	}))
	for len(e.deferred) > 0 {
		last := e.deferred[len(e.deferred)-1]
		e.deferred = e.deferred[:len(e.deferred)-1]
		e.Outcome = err
		cleanUp, cancel := cleanUpContext(ctx)
		if failure := e.runToEnd(cleanUp, last); err == nil || errors.Is(err, Exit(0)) && failure != nil {
			err = failure
		} else if failure != nil {
			e.Report(failure, true)
		}
		cancel()
	}
	return err
}

// runToEnd runs fn and the tasks that it starts, and returns the first failure.
func (e *Engine) runToEnd(ctx context.Context, fn lua.LValue) error {
	e.scope, e.stop = context.WithCancelCause(ctx)
	e.allEnded = make(chan struct{})
	e.start(e.scope, fn, nil).onEnd = func(t *Task) {
		if t.err != nil {
			e.stop(e.Describe(t.err))
		}
		e.stop(errFinished)
	}
	e.lock.release()
	<-e.allEnded
	e.lock.acquire()
	if cause := context.Cause(e.scope); cause != errFinished {
		return cause
	}
	return nil
}

func (e *Engine) fail(err *Error) {
	if e.OnFailure != nil {
		e.OnFailure(err)
	} else {
		e.stop(err)
	}
}

func cleanUpContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(context.WithoutCancel(ctx), cleanUpTime,
		Fail("timeout", "a clean-up function ran for more than %s", cleanUpTime))
}

// Defer registers fn to run when the workflow ends. The last one registered runs first.
func (e *Engine) Defer(fn lua.LValue) { e.deferred = append(e.deferred, fn) }

// Ensure calls fn, and then cleanUp, even if fn fails or the task is cancelled. cleanUp
// is given what fn raised.
func Ensure(L *lua.LState, fn, cleanUp lua.LValue) []lua.LValue {
	results, err := lua51.Call(L, L.Context(), fn)
	ctx, cancel := cleanUpContext(L.Context())
	defer cancel()
	raised := lua.LNil
	if failure, ok := errors.AsType[*lua51.Error](err); ok {
		raised = failure.Value
	}
	if _, failure := lua51.Call(L, ctx, cleanUp, raised); err == nil {
		err = failure
	}
	raiseIfFailed(L, err)
	return results
}

// Call calls fn under ctx and raises what it raises.
func Call(L *lua.LState, ctx context.Context, fn lua.LValue, args ...lua.LValue) []lua.LValue {
	results, err := lua51.Call(L, ctx, fn, args...)
	raiseIfFailed(L, err)
	return results
}

// First returns the first of some results, or nil.
func First(results []lua.LValue) lua.LValue {
	if len(results) == 0 {
		return lua.LNil
	}
	return results[0]
}

// Waiting tells the front end what the script waits for, until the result is called.
func (e *Engine) Waiting(what string) (done func()) {
	if e.OnWait == nil {
		return func() {}
	}
	return e.OnWait(what)
}

// callToString calls an error's __tostring, and returns fallback if that fails. The error's
// task has already ended, so fn cannot wait for anything, and it gets 1 second.
func (e *Engine) callToString(fn, value lua.LValue, fallback string) string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if results, err := lua51.Call(e.L, ctx, fn, value); err == nil && lua.LVCanConvToString(First(results)) {
		return lua.LVAsString(results[0])
	}
	return fallback
}

// Protect calls fn and returns its error. It raises only cancellation.
func Protect(L *lua.LState, fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	results, err := lua51.Call(L, L.Context(), fn, args...)
	if err != nil && L.Context().Err() != nil {
		Raise(L, err)
	}
	return results, err
}
