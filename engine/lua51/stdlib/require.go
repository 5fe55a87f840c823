package stdlib

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

// modules serves require. A module may block while it loads, so other tasks can ask for it
// meanwhile: they wait, and it is loaded once.
type modules struct {
	lib     *Library
	cache   *lua.LTable
	search  func(L *lua.LState, name string) lua.LValue
	loading map[string]*loading
}

// loading is a module whose chunk is running.
type loading struct {
	done  chan struct{}
	needs map[*loading]int // the modules that its chunk is waiting for
}

// loadingKey finds the innermost loading in a context, also from a task that a module started.
type loadingKey struct{}

// NewRequire returns a require that keeps loaded modules in cache. search returns a module's chunk.
func (lib *Library) NewRequire(cache *lua.LTable, search func(L *lua.LState, name string) lua.LValue) lua.LGFunction {
	return (&modules{lib, cache, search, map[string]*loading{}}).require
}

func (lib *Library) openPackage(L *lua.LState) {
	lua.OpenPackage(L)
	pkg := L.ToTable(-1)
	loadedModules(L).RawSetString("package", pkg)
	pkg.RawSetString("path", lua.LString(""))
	searchers := pkg.RawGetString("loaders").(*lua.LTable)
	searchers.RawSetInt(2, L.NewFunction(lib.searchHost))
	searchers.RawSetInt(3, L.NewFunction(func(L *lua.LState) int { return lib.searchPath(L, pkg) }))
}

// loadedModules is package.loaded.
func loadedModules(L *lua.LState) *lua.LTable {
	return L.G.Registry.RawGetString("_LOADED").(*lua.LTable)
}

func (lib *Library) searchHost(L *lua.LState) int {
	chunk, err := lib.Find(checkString(L, 1))
	if syntax, ok := errors.AsType[*lua51.Error](err); ok {
		lua51.Rethrow(L, &lua51.Error{Value: syntax.Value, Stack: slices.Concat(syntax.Stack, lua51.Stack(L))})
	} else if err != nil {
		lib.Raise(L, err)
	}
	if chunk == nil {
		return 0
	}
	return lua51.Push(L, chunk)
}

func (lib *Library) searchPath(L *lua.LState, pkg *lua.LTable) int {
	name := strings.ReplaceAll(checkString(L, 1), ".", "/")
	var tried []string
	for template := range strings.SplitSeq(lua.LVAsString(pkg.RawGetString("path")), ";") {
		if template == "" {
			continue
		}
		path := strings.ReplaceAll(template, "?", name)
		if _, err := os.Stat(path); err != nil {
			tried = append(tried, "\n\tno file '"+path+"'")
			continue
		}
		L.Replace(1, lua.LString(path))
		if lib.loadFile(L) == 2 {
			lua51.Throw(L.Get(-1))
		}
		return 1
	}
	return lua51.Push(L, lua.LString(strings.Join(tried, "")))
}

// search asks each of package.loaders for the module's chunk.
func search(L *lua.LState, name string) lua.LValue {
	searchers := L.G.Registry.RawGetString("_LOADERS").(*lua.LTable)
	tried := ""
	for i := 1; i <= searchers.Len(); i++ {
		found := lua51.CallUnprotected(L, searchers.RawGetInt(i), lua.LString(name))
		if found.Type() == lua.LTFunction {
			return found
		}
		if i > 1 { // leave out package.preload's message
			tried += lua.LVAsString(found)
		}
	}
	L.RaiseError("module '%s' not found%s", name, tried)
	return nil
}

func (m *modules) require(L *lua.LState) int {
	name := checkString(L, 1)
	for !lua.LVAsBool(m.cache.RawGetString(name)) {
		if other := m.loading[name]; other != nil {
			m.await(L, name, other) // if that load fails or is cancelled, this task tries next
			continue
		}
		if result := m.load(L, name); result != lua.LNil {
			m.cache.RawSetString(name, result)
		} else if m.cache.RawGetString(name) == lua.LNil {
			m.cache.RawSetString(name, lua.LTrue)
		}
		break
	}
	return lua51.Push(L, m.cache.RawGetString(name))
}

func (m *modules) load(L *lua.LState, name string) lua.LValue {
	this := &loading{done: make(chan struct{}), needs: map[*loading]int{}}
	m.loading[name] = this
	defer close(this.done)
	defer delete(m.loading, name)
	defer need(L, this)()

	ctx := context.WithValue(lua51.Context(L), loadingKey{}, this)
	results, err := lua51.Call(L, ctx, m.search(L, name), lua.LString(name))
	if err != nil {
		lua51.Rethrow(L, err.(*lua51.Error))
	}
	return append(results, lua.LNil)[0]
}

func (m *modules) await(L *lua.LState, name string, other *loading) {
	if requirer := loadingOf(L); requirer != nil && other.reaches(requirer) {
		L.RaiseError("loop while loading module '%s': it requires itself", name)
	}
	defer need(L, other)()
	m.lib.Block(L, func(ctx context.Context) {
		select {
		case <-other.done:
		case <-ctx.Done():
		}
	})
}

func loadingOf(L *lua.LState) *loading {
	l, _ := lua51.Context(L).Value(loadingKey{}).(*loading)
	return l
}

// need records, until its result is called, that the module which L is loading waits for other.
func need(L *lua.LState, other *loading) (release func()) {
	requirer := loadingOf(L)
	if requirer == nil {
		return func() {}
	}
	requirer.needs[other]++
	return func() { requirer.needs[other]-- }
}

func (l *loading) reaches(target *loading) bool {
	for next, count := range l.needs {
		if count > 0 && next.reaches(target) {
			return true
		}
	}
	return l == target
}
