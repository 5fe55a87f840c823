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

// internals serves the bundled modules "api" and "internal.x". They have their own cache, and only
// some chunks get a require that finds them, so a user's file does not load or replace one by
// accident. This is no security boundary: getfenv and the debug library still reach them.
type internals struct {
	native                 map[string]lua.LGFunction // modules written in Go
	bundledEnv, commandEnv *lua.LTable               // for bundled scripts, and for a user's commands
}

func isInternal(name string) bool { return name == "api" || strings.HasPrefix(name, "internal.") }

func (e *Engine) openInternals() {
	globals := e.L.G.Global
	public, private := globals.RawGetString("require").(*lua.LFunction).GFunction, e.stdlib.NewRequire(e.L.NewTable(), e.findInternal)
	environment := func(env *lua.LTable, isPrivate func(name string) bool) *lua.LTable {
		env.Metatable = ToLua(e.L, map[string]any{"__index": globals, "__newindex": globals})
		return e.L.SetFuncs(env, map[string]lua.LGFunction{"require": func(L *lua.LState) int {
			if isPrivate(L.ToString(1)) {
				return private(L)
			}
			return public(L)
		}})
	}
	// Bundled scripts keep the standard globals, even after a workflow assigns to one such as `type`.
	standard := e.L.NewTable()
	globals.ForEach(standard.RawSet)
	e.internals = internals{
		native:     map[string]lua.LGFunction{},
		bundledEnv: environment(standard, isInternal),
		commandEnv: environment(e.L.NewTable(), e.Library.isInternalUsedByCommands),
	}
}

func (e *Engine) findInternal(L *lua.LState, name string) lua.LValue {
	if load := e.internals.native[name]; load != nil {
		return L.NewFunction(load)
	}
	proto, err := e.Library.bundled(modulePath(name))
	raiseIfFailed(L, err)
	if proto == nil {
		L.RaiseError("module '%s' not found", name)
	}
	return e.Function(proto)
}

// isInternalUsedByCommands is true if a bundled command has the text require("NAME"), as a user's copy of it will.
func (l *Library) isInternalUsedByCommands(name string) bool {
	paths, _ := fs.Glob(l.Bundled, "commands/*.lua")
	return isInternal(name) && slices.ContainsFunc(paths, func(path string) bool {
		source, _ := fs.ReadFile(l.Bundled, path)
		return bytes.Contains(source, []byte("require("+strconv.Quote(name)))
	})
}

// Function returns a chunk as a function. Its require finds every internal module if it is bundled or
// is in scripts/internal/FEATURE/tests. In a user's command, it finds those that bundled commands use.
func (e *Engine) Function(proto *lua.FunctionProto) *lua.LFunction {
	fn, name := e.L.NewFunctionFromProto(proto), proto.SourceName
	if isBundled(name) || isInternalTest(name) {
		fn.Env = e.internals.bundledEnv
	} else if filepath.Dir(name) == filepath.Join(e.Library.Config, "commands") {
		fn.Env = e.internals.commandEnv
	}
	return fn
}

func isInternalTest(path string) bool {
	folder, _ := filepath.Abs(filepath.Dir(path))
	return filepath.Base(folder) == "tests" && strings.HasSuffix(filepath.Join(folder, "../.."), "/scripts/internal")
}

// AddInternal registers an internal module that is written in Go.
func (e *Engine) AddInternal(name string, load lua.LGFunction) { e.internals.native[name] = load }

// Require returns a module as a bundled script would get it, and raises if it cannot be loaded.
func Require(L *lua.LState, name string) lua.LValue {
	return First(Call(L, L.Context(), TaskOf(L).engine.internals.bundledEnv.RawGetString("require"), lua.LString(name)))
}
