// Package lua51 makes gopher-lua give the answers of Lua 5.1, through its public API alone.
//
// It repairs the syntax tree before compiling (repair*.go), runs every protected call on a thread
// of its own (call.go), and replaces most of the standard library. Except for Parse and Compile,
// its functions must be called with the interpreter lock held.
package lua51

import (
	"context"
	"io"

	lua "github.com/yuin/gopher-lua"
)

// Host is what the standard library needs from whoever runs the interpreter.
type Host struct {
	Stdin io.Reader
	// Stdout and Stderr serve print, the io library and child processes. They are written only
	// with the interpreter lock held, and a failed write goes to Raise. A child gets the terminal
	// only from an *os.File, or from a writer whose method Unwrap() io.Writer leads to one.
	Stdout, Stderr io.Writer
	// Block runs wait without the interpreter lock, so other tasks go on. wait does not touch Lua
	// and returns when ctx ends. Block itself raises if the task was cancelled.
	Block func(L *lua.LState, wait func(ctx context.Context))
	// Exit ends the script with clean-up. It does not return: it ends L's context, so that pcall
	// cannot stop it, and raises.
	Exit func(L *lua.LState, code int)
	// Raise raises a Go error in Lua. It does not return.
	Raise func(L *lua.LState, err error)
	// Find locates and compiles a module for require, or returns nil, nil when there is none.
	Find func(module string) (*lua.LFunction, error)
}

const (
	maxCallDepth = 2000    // Lua calls on one thread; every thread pays a byte for each
	maxNesting   = 200     // protected calls and coroutines inside each other, as in Lua 5.1
	maxValues    = 100_000 // results of one call
	maxString    = 1 << 30 // bytes in a string that the library builds
	registryStep = 256     // values that a thread's stack grows by
)

// interpreter is what the threads of one state share.
type interpreter struct {
	Host
	links    map[*lua.LState]link // the threads that run on behalf of another
	orphans  orphanage
	fileType *lua.LTable
	pipes    []*file // from io.popen, whose child may still run
	stdin    *file
}

const interpreterKey = "lua51"

func interpreterOf(L *lua.LState) *interpreter {
	return L.G.Registry.RawGetString(interpreterKey).(*lua.LUserData).Value.(*interpreter)
}

// NewState returns a state with small stacks and the repaired standard library.
func NewState(host Host) *lua.LState {
	L := lua.NewState(lua.Options{
		SkipOpenLibs:        true,
		MinimizeStackMemory: true,
		CallStackSize:       maxCallDepth,
		RegistrySize:        128,
		RegistryGrowStep:    registryStep,
		RegistryMaxSize:     4 * maxValues,
	})
	L.G.MainThread, L.G.CurrentThread, L.Panic = L, L, raiseTop
	in := &interpreter{Host: host, links: map[*lua.LState]link{}}
	L.G.Registry.RawSetString(interpreterKey, &lua.LUserData{Value: in, Metatable: lua.LNil})

	in.openPackage(L)
	in.openBase(L)
	openTable(L)
	openString(L)
	openMath(L)
	openDebug(L)
	in.openCoroutine(L)
	in.openIO(L)
	in.openOS(L)
	L.SetTop(0)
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

// contextOf is L's context; only the root state may have none.
func contextOf(L *lua.LState) context.Context {
	if ctx := L.Context(); ctx != nil {
		return ctx
	}
	return context.Background()
}

func cancelled(L *lua.LState) bool { return contextOf(L).Err() != nil }

// checkCancelled raises what the virtual machine raises once L's context has ended.
func checkCancelled(L *lua.LState) {
	if cancelled(L) {
		L.RaiseError("%s", L.Context().Err())
	}
}

type functions map[string]lua.LGFunction

// library adds fns to the global table of that name, which it makes if need be.
func library(L *lua.LState, name string, fns functions) *lua.LTable {
	table, ok := L.G.Global.RawGetString(name).(*lua.LTable)
	if !ok {
		table = L.CreateTable(0, len(fns))
		L.G.Global.RawSetString(name, table)
		loadedModules(L).RawSetString(name, table)
	}
	return L.SetFuncs(table, fns)
}

// push returns values from a library function.
func push(L *lua.LState, values ...lua.LValue) int {
	if len(values) > registryStep {
		reserve(L, len(values))
	}
	for _, v := range values {
		L.Push(v)
	}
	return len(values)
}

// reserve makes room for n more values at once; gopher-lua would grow its stack in small steps.
func reserve(L *lua.LState, n int) {
	top := L.GetTop()
	L.SetTop(top + n)
	L.SetTop(top)
}
