package lua51

import (
	"context"
	"iter"
	"runtime"
	"sync"

	lua "github.com/yuin/gopher-lua"
)

// A Coroutine runs on a goroutine of its own. gopher-lua's coroutines corrupt the state when they
// yield from an iterator, a metamethod or a callback, and keep the context they were made under.
//
// Scripts hold a handle, an empty thread that only points here. The goroutine does not hold it
// while suspended, so the garbage collector can tell when the coroutine has been abandoned.
type Coroutine struct {
	body   lua.LValue
	Status string       // as coroutine.status gives it
	Thread *lua.LState  // nil until it is first resumed
	handle *lua.LState  // while it is not suspended
	values []lua.LValue // passed by the latest resume or yield
	err    *Error

	next  func() (struct{}, bool)
	stop  func()
	pause func(struct{}) bool
}

type coroutineKey struct{}

// abandoned is the panic that unwinds a coroutine which nothing can resume any more.
type abandoned struct{}

// stopQueue passes abandoned coroutines from the garbage collector to a holder of the interpreter lock.
type stopQueue struct {
	mu    sync.Mutex
	stops []func()
}

func (q *stopQueue) add(stop func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.stops = append(q.stops, stop)
}

func (q *stopQueue) stopAll() {
	q.mu.Lock()
	stops := q.stops
	q.stops = nil
	q.mu.Unlock()
	for _, stop := range stops {
		stop()
	}
}

// NewCoroutine returns the handle of a new coroutine.
func NewCoroutine(L *lua.LState, body *lua.LFunction) *lua.LState {
	co := &Coroutine{body: body, Status: "suspended"}
	handle := &lua.LState{Env: L.Env}
	handle.SetContext(context.WithValue(context.Background(), coroutineKey{}, co))
	return handle
}

// CoroutineOf returns the coroutine that value is the handle of, or nil.
func CoroutineOf(value lua.LValue) (co *Coroutine) {
	if handle, ok := value.(*lua.LState); ok {
		co, _ = Context(handle).Value(coroutineKey{}).(*Coroutine)
	}
	return co
}

// Resume runs a coroutine, under L's context, until it yields or ends.
func Resume(L, handle *lua.LState, args []lua.LValue) ([]lua.LValue, *Error) {
	all, co := threadsOf(L), CoroutineOf(handle)
	if co.Status != "suspended" {
		return nil, &Error{Value: lua.LString("cannot resume " + co.Status + " coroutine")}
	}
	if co.Thread == nil {
		all.launch(L, co)
		runtime.AddCleanup(handle, all.abandoned.add, co.stop)
	}
	if outer := all.links[L].coroutine; outer != nil {
		outer.Status = "normal"
		defer func() { outer.Status = "running" }()
	}
	co.Thread.SetContext(Context(L))
	all.link(co.Thread, L, co)
	defer all.unlink(co.Thread)

	co.Status, co.handle, co.values = "running", handle, args
	_, yielded := co.next()
	values := co.values
	co.Status, co.handle, co.values = "suspended", nil, nil
	if !yielded {
		co.Status = "dead"
	}
	if co.err != nil && cancelled(L) {
		Rethrow(L, co.err)
	}
	return values, co.err
}

func (all *threads) launch(L *lua.LState, co *Coroutine) {
	all.abandoned.stopAll()
	co.Thread = NewThread(L, Context(L))
	co.next, co.stop = iter.Pull(func(pause func(struct{}) bool) {
		defer func() {
			if cause := recover(); cause != nil && cause != (abandoned{}) {
				panic(cause)
			}
		}()
		co.pause = pause
		if err := all.run(co.Thread, co.body, co.values); err != nil {
			co.err = err.at(co.Thread)
		} else {
			co.values = ValuesFrom(co.Thread, 1)
		}
	})
}

// Yield is coroutine.yield.
func Yield(L *lua.LState) int {
	all := threadsOf(L)
	co := all.links[L].coroutine
	if co == nil {
		L.RaiseError("attempt to yield across metamethod/C-call boundary")
		return 0
	}
	co.values = ValuesFrom(L, 1)
	if !co.pause(struct{}{}) {
		panic(abandoned{})
	}
	// The threads of pcalls inside the coroutine take on the new resumer's context too.
	for thread := L; thread != co.Thread; thread = all.links[thread].caller {
		thread.SetContext(co.Thread.Context())
	}
	return Push(L, co.values...)
}

// Running is coroutine.running.
func Running(L *lua.LState) int {
	if co := threadsOf(L).links[L].coroutine; co != nil {
		return Push(L, co.handle)
	}
	return Push(L, lua.LNil)
}
