package engine

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// internals serves the bundled modules named "internal.x". They have a cache of their own, and only
// some chunks get a require that finds them, so a user's file can neither load nor replace one.
type internals struct {
	require lua.LGFunction
	native  map[string]lua.LGFunction
	// The environments of bundled scripts, and of a user's commands.
	full, commands *lua.LTable
}

func (e *Engine) openInternals() {
	e.internals.native = map[string]lua.LGFunction{}
	e.internals.require = e.stdlib.NewRequire(e.L, func(L *lua.LState, name string) lua.LValue {
		if load := e.internals.native[name]; load != nil {
			return L.NewFunction(load)
		}
		proto, err := e.Library.bundled(modulePath(name))
		if err != nil {
			Raise(L, err)
		}
		return e.Function(proto)
	})
	e.internals.full = e.environment(func(string) bool { return true })
	e.internals.commands = e.environment(e.Library.isUsedByCommands)
}

// environment returns the globals with a require that also finds the allowed internal modules.
func (e *Engine) environment(allowed func(name string) bool) *lua.LTable {
	globals, usual := e.L.G.Global, e.L.GetGlobal("require").(*lua.LFunction).GFunction
	known := map[string]bool{}
	env := e.L.SetFuncs(e.L.NewTable(), map[string]lua.LGFunction{"require": func(L *lua.LState) int {
		name := L.ToString(1)
		if known[name] = known[name] || e.isInternal(name) && allowed(name); known[name] {
			return e.internals.require(L)
		}
		return usual(L)
	}})
	env.Metatable = ToLua(e.L, map[string]any{"__index": globals, "__newindex": globals})
	return env
}

func (e *Engine) isInternal(name string) bool {
	if name != "api" && !strings.HasPrefix(name, "internal.") {
		return false
	}
	_, err := fs.Stat(e.Library.Bundled, modulePath(name))
	return err == nil || e.internals.native[name] != nil
}

// isUsedByCommands reports whether a bundled command requires a module, as a user's copy of it will.
func (l *Library) isUsedByCommands(name string) bool {
	paths, _ := fs.Glob(l.Bundled, "commands/*.lua")
	return slices.ContainsFunc(paths, func(path string) bool {
		source, _ := fs.ReadFile(l.Bundled, path)
		return bytes.Contains(source, []byte("require("+strconv.Quote(name)))
	})
}

// Function returns a chunk as a function. Its require finds internal modules if it is bundled,
// is one of their tests, or may be a copy of a bundled command.
func (e *Engine) Function(proto *lua.FunctionProto) *lua.LFunction {
	fn, name := e.L.NewFunctionFromProto(proto), proto.SourceName
	if isBundled(name) || isInternalTest(name) {
		fn.Env = e.internals.full
	} else if filepath.Dir(name) == filepath.Join(e.Library.Config, "commands") {
		fn.Env = e.internals.commands
	}
	return fn
}

func isInternalTest(path string) bool {
	path, _ = filepath.Abs(path)
	folder := filepath.Dir(path)
	return filepath.Base(folder) == "tests" && strings.HasSuffix(filepath.Dir(filepath.Dir(folder)), "/scripts/internal")
}

// AddInternal registers an internal module that is written in Go.
func (e *Engine) AddInternal(name string, load lua.LGFunction) { e.internals.native[name] = load }

// Require returns a module as a bundled script would get it, and raises if it cannot be loaded.
func Require(L *lua.LState, name string) lua.LValue {
	return First(Call(L, L.Context(), TaskOf(L).engine.internals.full.RawGetString("require"), lua.LString(name)))
}
