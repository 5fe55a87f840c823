// Package lua51 makes gopher-lua run code as Lua 5.1 does, through its public API alone. It repairs
// protected calls, coroutines, operators, large table keys and error messages. The package compiler
// repairs code generation, and stdlib replaces the standard library.
//
// All three depend on details of one gopher-lua version: see version_test.go. The functions here
// must be called with the interpreter lock held.
package lua51

import (
	"context"

	lua "github.com/yuin/gopher-lua"
)

const (
	maxCallDepth = 2000    // Lua calls on one thread; each adds a byte to every thread
	maxNesting   = 200     // protected calls and coroutines inside each other, as in Lua 5.1
	MaxValues    = 100_000 // results of one call
	MaxString    = 1 << 30 // bytes in a string that the library builds
	registryStep = 256     // values that a thread's stack grows by
)

// threads is what the threads of one state share.
type threads struct {
	links     map[*lua.LState]link // the threads that another thread is waiting for
	abandoned stopQueue
}

const threadsKey = "lua51"

func threadsOf(L *lua.LState) *threads {
	return L.G.Registry.RawGetString(threadsKey).(*lua.LUserData).Value.(*threads)
}

// NewState returns a state with small stacks and no library.
func NewState() *lua.LState {
	L := lua.NewState(lua.Options{
		SkipOpenLibs:        true,
		MinimizeStackMemory: true,
		CallStackSize:       maxCallDepth,
		RegistrySize:        128,
		RegistryGrowStep:    registryStep,
		RegistryMaxSize:     4 * MaxValues,
	})
	L.G.MainThread, L.G.CurrentThread, L.Panic = L, L, raiseTop
	L.G.Registry.RawSetString(threadsKey, &lua.LUserData{Value: &threads{links: map[*lua.LState]link{}}, Metatable: lua.LNil})
	L.SetMetatable(lua.LString(""), stringArithmetic(L))
	return L
}

// NewThread returns a thread of root's state whose context is exactly ctx.
func NewThread(root *lua.LState, ctx context.Context) *lua.LState {
	// A parent without a context keeps gopher-lua from deriving one that nobody would cancel.
	parent := lua.LState{G: root.G, Env: root.Env, Options: root.Options}
	thread, _ := parent.NewThread()
	thread.Panic = raiseTop
	thread.SetContext(ctx)
	return thread
}

// Context is L's context; only the root state may have none.
func Context(L *lua.LState) context.Context {
	if ctx := L.Context(); ctx != nil {
		return ctx
	}
	return context.Background()
}

func cancelled(L *lua.LState) bool { return Context(L).Err() != nil }

// CheckCancelled raises what the virtual machine raises once L's context has ended.
func CheckCancelled(L *lua.LState) {
	if cancelled(L) {
		L.RaiseError("%s", L.Context().Err())
	}
}

// Push returns values from a library function.
func Push(L *lua.LState, values ...lua.LValue) int {
	if len(values) > registryStep {
		Reserve(L, len(values))
	}
	for _, v := range values {
		L.Push(v)
	}
	return len(values)
}

// Reserve makes room for n more values at once; gopher-lua would grow its stack in small steps.
func Reserve(L *lua.LState, n int) {
	top := L.GetTop()
	L.SetTop(top + n)
	L.SetTop(top)
}

// CheckSize refuses a string so long that making it could end the process.
func CheckSize(L *lua.LState, size int) {
	if size > MaxString {
		L.RaiseError("resulting string too large (the limit is 1 GiB)")
	}
}
