package lua51

import (
	"context"
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

// Error is a Lua error as a Go value.
type Error struct {
	Value lua.LValue
	// Stack holds the Lua frames where it was first raised, innermost first.
	Stack []Frame
}

func (e *Error) Error() string {
	if text, ok := AsString(e.Value); ok {
		return text
	}
	return fmt.Sprintf("(error object is a %s value)", e.Value.Type())
}

// A link records which thread is waiting for a thread.
type link struct {
	caller    *lua.LState
	depth     int
	coroutine *Coroutine // the one that a yield on this thread suspends
}

// Call runs fn protected, on a fresh thread with context ctx. The error is always an *Error.
//
// The fresh thread is a repair: an error detaches every captured local of the thread it is raised
// on, so that thread must not outlive it.
func Call(L *lua.LState, ctx context.Context, fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	all, thread := threadsOf(L), NewThread(L, ctx)
	all.link(thread, L, nil) // a yield cannot cross the Go code that called
	defer all.unlink(thread)
	if err := all.run(thread, fn, args); err != nil {
		return nil, err.at(thread)
	}
	return ValuesFrom(thread, 1), nil
}

// Rethrow raises err.Value again, keeping its Stack.
func Rethrow(_ *lua.LState, err *Error) {
	panic(&lua.ApiError{Type: lua.ApiErrorRun, Object: err.Value, Cause: err})
}

// Throw raises value as it is, with no position added.
func Throw(value lua.LValue) { panic(&lua.ApiError{Type: lua.ApiErrorRun, Object: value}) }

func (all *threads) link(thread, caller *lua.LState, co *Coroutine) {
	all.links[thread] = link{caller, all.links[caller].depth + 1, co}
}

func (all *threads) unlink(thread *lua.LState) { delete(all.links, thread) }

// run calls fn on a fresh thread and leaves the results on its stack. After an error the thread
// keeps its frames.
func (all *threads) run(thread *lua.LState, fn lua.LValue, args []lua.LValue) (err *Error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = caught(thread, cause)
		}
	}()
	if all.links[thread].depth > maxNesting {
		panic(callStackOverflow)
	}
	if fn.Type() != lua.LTFunction && thread.GetMetaField(fn, "__call") == lua.LNil {
		return &Error{Value: lua.LString("attempt to call a " + fn.Type().String() + " value")}
	}
	thread.Push(fn)
	Push(thread, args...)
	thread.Call(len(args), lua.MultRet)
	return nil
}

// callStackOverflow is the Go panic of gopher-lua's growing call stack when it is full.
const callStackOverflow = "lua callstack overflow"

func caught(thread *lua.LState, cause any) *Error {
	if raised, ok := cause.(*lua.ApiError); ok {
		if first, ok := errors.AsType[*Error](raised.Cause); ok {
			return first
		}
		return &Error{Value: raised.Object}
	}
	if cause == (abandoned{}) {
		panic(cause)
	}
	if cause != callStackOverflow {
		return &Error{Value: lua.LString(fmt.Sprint("internal error: ", cause))}
	}
	err := (&Error{}).at(thread)
	where := ""
	if len(err.Stack) > 0 {
		where = err.Stack[0].Prefix()
	}
	err.Value = lua.LString(where + "stack overflow")
	return err
}

// at records where a failed thread stopped, unless e was first raised elsewhere.
func (e *Error) at(thread *lua.LState) *Error {
	if e.Stack == nil {
		e.Stack = Stack(thread)
	}
	return e
}

// CallUnprotected calls fn on L itself, and returns its first result.
func CallUnprotected(L *lua.LState, fn lua.LValue, args ...lua.LValue) lua.LValue {
	L.Push(fn)
	L.Call(Push(L, args...), 1)
	result := L.Get(-1)
	L.Pop(1)
	return result
}

// ValuesFrom returns the values on L's stack, from index first to the top.
func ValuesFrom(L *lua.LState, first int) []lua.LValue {
	values := make([]lua.LValue, max(0, L.GetTop()-first+1))
	for i := range values {
		values[i] = L.Get(first + i)
	}
	return values
}

// Protect is pcall, or xpcall if there is a handler. It does not catch cancellation.
func Protect(L *lua.LState, fn lua.LValue, args []lua.LValue, handler lua.LValue) int {
	all, thread := threadsOf(L), NewThread(L, Context(L))
	all.link(thread, L, all.links[L].coroutine)
	defer all.unlink(thread)
	err := all.run(thread, fn, args)
	if err == nil {
		n := thread.GetTop()
		Reserve(L, n+1)
		L.Push(lua.LTrue)
		thread.XMoveTo(L, n)
		return n + 1
	}
	if cancelled(L) {
		Rethrow(L, err.at(thread))
	}
	if handler == nil {
		return Push(L, lua.LFalse, err.Value)
	}
	// The handler runs on top of the failed frames, so that debug.traceback sees them.
	handling := NewThread(L, Context(L))
	all.links[handling] = link{caller: thread, depth: all.links[thread].depth}
	defer all.unlink(handling)
	if all.run(handling, handler, []lua.LValue{err.Value}) != nil {
		CheckCancelled(L)
		return Push(L, lua.LFalse, lua.LString("error in error handling"))
	}
	return Push(L, lua.LFalse, handling.Get(1))
}
