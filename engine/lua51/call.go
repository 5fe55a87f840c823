package lua51

import (
	"context"
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

// Error is a Lua error on its way through Go.
type Error struct {
	Value lua.LValue
	// Stack holds the Lua frames where it was first raised, innermost first.
	Stack []Frame
}

func (e *Error) Error() string {
	if text, ok := asString(e.Value); ok {
		return text
	}
	return fmt.Sprintf("(error object is a %s value)", e.Value.Type())
}

// link ties a thread to the one that waits for it.
type link struct {
	caller    *lua.LState
	depth     int
	coroutine *coroutine // the one that a yield on this thread suspends
}

// Call runs fn protected, on a fresh thread with context ctx. The error is always an *Error.
//
// The fresh thread is a repair: an error detaches every captured local of the thread it is raised
// on, so that thread must not outlive it.
func Call(L *lua.LState, ctx context.Context, fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	in := interpreterOf(L)
	thread := NewThread(L, ctx)
	in.link(thread, L, nil) // a yield cannot cross the Go code that called
	defer in.unlink(thread)
	if err := in.run(thread, fn, args); err != nil {
		return nil, err.at(thread)
	}
	return valuesFrom(thread, 1), nil
}

// Rethrow raises err.Value again, keeping its Stack.
func Rethrow(_ *lua.LState, err *Error) {
	panic(&lua.ApiError{Type: lua.ApiErrorRun, Object: err.Value, Cause: err})
}

// throw raises value as it is, with no position added.
func throw(value lua.LValue) {
	panic(&lua.ApiError{Type: lua.ApiErrorRun, Object: value})
}

func (in *interpreter) link(thread, caller *lua.LState, co *coroutine) {
	in.links[thread] = link{caller, in.links[caller].depth + 1, co}
}

func (in *interpreter) unlink(thread *lua.LState) { delete(in.links, thread) }

// run calls fn on a fresh thread and leaves the results on its stack. After an error the thread
// keeps its frames.
func (in *interpreter) run(thread *lua.LState, fn lua.LValue, args []lua.LValue) (err *Error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = caught(thread, cause)
		}
	}()
	if in.links[thread].depth > maxNesting {
		panic(callStackOverflow)
	}
	if fn.Type() != lua.LTFunction && thread.GetMetaField(fn, "__call") == lua.LNil {
		return &Error{Value: lua.LString("attempt to call a " + fn.Type().String() + " value")}
	}
	thread.Push(fn)
	push(thread, args...)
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
		where = err.Stack[0].prefix()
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

func valuesFrom(L *lua.LState, first int) []lua.LValue {
	values := make([]lua.LValue, max(0, L.GetTop()-first+1))
	for i := range values {
		values[i] = L.Get(first + i)
	}
	return values
}

func (in *interpreter) pcall(L *lua.LState) int {
	return in.protect(L, checkAny(L, 1), valuesFrom(L, 2), nil)
}

func (in *interpreter) xpcall(L *lua.LState) int {
	return in.protect(L, L.Get(1), valuesFrom(L, 3), checkAny(L, 2))
}

// protect is pcall, or xpcall if there is a handler. It does not catch cancellation.
func (in *interpreter) protect(L *lua.LState, fn lua.LValue, args []lua.LValue, handler lua.LValue) int {
	thread := NewThread(L, contextOf(L))
	in.link(thread, L, in.links[L].coroutine)
	defer in.unlink(thread)
	err := in.run(thread, fn, args)
	if err == nil {
		n := thread.GetTop()
		reserve(L, n+1)
		L.Push(lua.LTrue)
		thread.XMoveTo(L, n)
		return n + 1
	}
	if cancelled(L) {
		Rethrow(L, err.at(thread))
	}
	if handler == nil {
		return push(L, lua.LFalse, err.Value)
	}
	// The handler runs on top of the failed frames, so that debug.traceback sees them.
	handling := NewThread(L, contextOf(L))
	in.links[handling] = link{caller: thread, depth: in.links[thread].depth}
	defer in.unlink(handling)
	if in.run(handling, handler, []lua.LValue{err.Value}) != nil {
		checkCancelled(L)
		return push(L, lua.LFalse, lua.LString("error in error handling"))
	}
	return push(L, lua.LFalse, handling.Get(1))
}
