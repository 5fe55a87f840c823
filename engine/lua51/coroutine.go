package lua51

import (
	"context"
	"iter"
	"runtime"
	"sync"

	lua "github.com/yuin/gopher-lua"
)

// coroutine runs on a goroutine of its own. gopher-lua's coroutines corrupt the state when they
// yield from an iterator, a metamethod or a callback, and keep the context they were made under.
//
// Scripts hold a handle, an empty thread that only points here. The goroutine does not hold it
// while suspended, so the collector can tell when the coroutine has been abandoned.
type coroutine struct {
	body   lua.LValue
	status string
	thread *lua.LState
	handle *lua.LState  // while it is not suspended
	values []lua.LValue // on their way in or out
	err    *Error

	next  func() (struct{}, bool)
	stop  func()
	pause func(struct{}) bool
}

type coroutineKey struct{}

// abandoned is the panic that unwinds a coroutine which nothing can resume any more.
type abandoned struct{}

// orphanage passes abandoned coroutines from the collector to a holder of the interpreter lock.
type orphanage struct {
	mu    sync.Mutex
	stops []func()
}

func (o *orphanage) add(stop func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.stops = append(o.stops, stop)
}

func (o *orphanage) stopAll() {
	o.mu.Lock()
	stops := o.stops
	o.stops = nil
	o.mu.Unlock()
	for _, stop := range stops {
		stop()
	}
}

func (in *interpreter) openCoroutine(L *lua.LState) {
	library(L, "coroutine", functions{
		"create":  func(L *lua.LState) int { return push(L, newCoroutine(L)) },
		"resume":  in.resume,
		"running": in.running,
		"status":  func(L *lua.LState) int { return push(L, lua.LString(coroutineOf(checkCoroutine(L)).status)) },
		"wrap":    in.wrap,
		"yield":   in.yield,
	})
}

func newCoroutine(L *lua.LState) *lua.LState {
	co := &coroutine{body: checkFunction(L, 1), status: "suspended"}
	handle := &lua.LState{Env: L.Env}
	handle.SetContext(context.WithValue(context.Background(), coroutineKey{}, co))
	return handle
}

func coroutineOf(handle *lua.LState) *coroutine {
	co, _ := contextOf(handle).Value(coroutineKey{}).(*coroutine)
	return co
}

func checkCoroutine(L *lua.LState) *lua.LState {
	handle := L.ToThread(1)
	if handle == nil || coroutineOf(handle) == nil {
		argError(L, 1, "coroutine expected")
	}
	return handle
}

func (in *interpreter) resume(L *lua.LState) int {
	values, err := in.transfer(L, checkCoroutine(L), valuesFrom(L, 2))
	if err != nil {
		return push(L, lua.LFalse, err.Value)
	}
	return push(L, lua.LTrue) + push(L, values...)
}

func (in *interpreter) wrap(L *lua.LState) int {
	handle := newCoroutine(L)
	return push(L, L.NewFunction(func(L *lua.LState) int {
		values, err := in.transfer(L, handle, valuesFrom(L, 1))
		if err != nil {
			if text, ok := asString(err.Value); ok {
				err = &Error{Value: lua.LString(where(L, 1) + text), Stack: err.Stack}
			}
			Rethrow(L, err)
		}
		return push(L, values...)
	}))
}

// transfer runs a coroutine, under L's context, until it yields or ends.
func (in *interpreter) transfer(L, handle *lua.LState, args []lua.LValue) ([]lua.LValue, *Error) {
	co := coroutineOf(handle)
	if co.status != "suspended" {
		return nil, &Error{Value: lua.LString("cannot resume " + co.status + " coroutine")}
	}
	if co.thread == nil {
		in.launch(L, co)
		runtime.AddCleanup(handle, in.orphans.add, co.stop)
	}
	if outer := in.links[L].coroutine; outer != nil {
		outer.status = "normal"
		defer func() { outer.status = "running" }()
	}
	co.thread.SetContext(contextOf(L))
	in.link(co.thread, L, co)
	defer in.unlink(co.thread)

	co.status, co.handle, co.values = "running", handle, args
	_, yielded := co.next()
	values := co.values
	co.status, co.handle, co.values = "suspended", nil, nil
	if !yielded {
		co.status = "dead"
	}
	if co.err != nil && cancelled(L) {
		Rethrow(L, co.err)
	}
	return values, co.err
}

func (in *interpreter) launch(L *lua.LState, co *coroutine) {
	in.orphans.stopAll()
	co.thread = NewThread(L, contextOf(L))
	co.next, co.stop = iter.Pull(func(pause func(struct{}) bool) {
		defer func() {
			if cause := recover(); cause != nil && cause != (abandoned{}) {
				panic(cause)
			}
		}()
		co.pause = pause
		if err := in.run(co.thread, co.body, co.values); err != nil {
			co.err = err.at(co.thread)
		} else {
			co.values = valuesFrom(co.thread, 1)
		}
	})
}

func (in *interpreter) yield(L *lua.LState) int {
	co := in.links[L].coroutine
	if co == nil {
		L.RaiseError("attempt to yield across metamethod/C-call boundary")
		return 0
	}
	co.values = valuesFrom(L, 1)
	if !co.pause(struct{}{}) {
		panic(abandoned{})
	}
	// The threads of pcalls inside the coroutine take on the new resumer's context too.
	for thread := L; thread != co.thread; thread = in.links[thread].caller {
		thread.SetContext(co.thread.Context())
	}
	return push(L, co.values...)
}

func (in *interpreter) running(L *lua.LState) int {
	if co := in.links[L].coroutine; co != nil {
		return push(L, co.handle)
	}
	return push(L, lua.LNil)
}
