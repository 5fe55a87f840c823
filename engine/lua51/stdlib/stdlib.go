// Package stdlib is the standard library of Lua 5.1. It replaces each function of gopher-lua's that
// gives another answer (see ../stock_test.go), and lets other tasks run while it waits for input or a command.
package stdlib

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

// A Library is the standard library of one state.
type Library struct {
	Host
	fileType *lua.LTable
	pipes    []*file // from io.popen, whose child may still run
	stdin    *file
}

// Open loads the standard library into a state from lua51.NewState.
func Open(L *lua.LState, host Host) *Library {
	lib := &Library{Host: host}
	lib.openPackage(L)
	lib.openBase(L)
	openTable(L)
	openString(L)
	openMath(L)
	openDebug(L)
	openCoroutine(L)
	lib.openIO(L)
	lib.openOS(L)
	L.SetTop(0)
	return lib
}

type functions map[string]lua.LGFunction

// register adds fns to the global table of that name, which it makes if need be.
func register(L *lua.LState, name string, fns functions) *lua.LTable {
	table, ok := L.G.Global.RawGetString(name).(*lua.LTable)
	if !ok {
		table = L.CreateTable(0, len(fns))
		L.G.Global.RawSetString(name, table)
		loadedModules(L).RawSetString(name, table)
	}
	return L.SetFuncs(table, fns)
}
