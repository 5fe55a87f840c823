// Package luamod is the `bridge` module. It converts between Lua and the engine
// and tmux packages, and holds no policy: that is in the Lua scripts.
package luamod

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/tmux"
	"tmux-bridge/tmux/option"
)

// Options is what a front end tells the module.
type Options struct {
	// Server returns the default server. It is called only when needed.
	Server func() *tmux.Server
	// Reader holds the read marks of a workflow or an MCP server. Without one
	// they belong to the calling pane.
	Reader *tmux.Reader
	// Workflow makes hints name Lua functions instead of commands.
	Workflow bool
	// Interactive lets the script ask on the terminal of this process.
	Interactive bool
	Version     string
}

type module struct {
	Options
	engine   *engine.Engine
	servers  map[*tmux.Server]*server
	members  map[*namespace]*lua.LTable
	types    map[*namespace]*lua.LTable
	patterns map[string]*regexp.Regexp
	asking   engine.Turn // held while a question is asked on the terminal
}

// Open sets the global `bridge`.
func Open(e *engine.Engine, options Options) { open(e, options) }

func open(e *engine.Engine, options Options) *module {
	m := &module{
		Options: options, engine: e, servers: map[*tmux.Server]*server{},
		members: map[*namespace]*lua.LTable{}, types: map[*namespace]*lua.LTable{},
	}
	e.L.SetGlobal("bridge", m.table(e.L, bridgeAPI))
	e.L.PreloadModule("lib.javascript", m.loadJavaScript)
	e.AddInternal("internal.ascii", func(L *lua.LState) int { return push(L, L.NewFunction(ascii)) })
	e.AddInternal("internal.ignored_files", m.ignoredFiles)
	e.AddInternal("internal.options", func(L *lua.LState) int { return push(L, option.ForScripts) })
	return m
}

// A namespace is a table of functions, or the methods of a type. A member is a Go function,
// one that scripts/api.lua names, or what a user's file in lib/<name>/ returns. It is made at its first use.
type namespace struct {
	name      string
	functions []function
	fields    []field
}

type function struct {
	signature string // see call.go
	run       func(c *call) int
}

// A field is computed each time that it is read. self is nil in a table.
type field struct {
	name string
	get  func(m *module, L *lua.LState, self any) any
}

var (
	bridgeAPI  = &namespace{name: "bridge"}
	serverAPI  = &namespace{name: "server"}
	paneAPI    = &namespace{name: "pane"}
	namespaces = []*namespace{bridgeAPI, serverAPI, paneAPI}
)

func newNamespace(name string) *namespace {
	n := &namespace{name: name}
	namespaces = append(namespaces, n)
	return n
}

func (n *namespace) define(signature string, run func(c *call) int) {
	n.functions = append(n.functions, function{signature, run})
}

func (n *namespace) field(name string, get func(m *module, L *lua.LState, self any) any) {
	n.fields = append(n.fields, field{name, get})
}

// nest makes a table of functions, such as bridge.json.
func (n *namespace) nest(name string) *namespace {
	inner := newNamespace(n.name + "." + name)
	n.field(name, func(m *module, L *lua.LState, _ any) any { return m.table(L, inner) })
	return inner
}

func (f function) name() string { return f.signature[:strings.IndexByte(f.signature, '(')] }

// userFolder holds the files with which a user adds members.
func (n *namespace) userFolder() string { return "lib/" + strings.ReplaceAll(n.name, ".", "/") }

// inLua returns the entries of scripts/api.lua for a namespace.
func (n *namespace) inLua(L *lua.LState) *lua.LTable {
	entries, _ := L.GetField(engine.Require(L, "api"), n.name).(*lua.LTable)
	return cmp.Or(entries, L.NewTable())
}

func (m *module) names(L *lua.LState, n *namespace) []string {
	names := slices.Concat(n.builtIn(L), m.engine.Library.Names(n.userFolder()))
	if n == bridgeAPI {
		names = append(names, m.names(L, serverAPI)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func (n *namespace) builtIn(L *lua.LState) (names []string) {
	n.inLua(L).ForEach(func(name, _ lua.LValue) { names = append(names, name.String()) })
	for _, f := range n.functions {
		names = append(names, f.name())
	}
	for _, f := range n.fields {
		names = append(names, f.name)
	}
	return names
}

// ignoredFiles returns to Lua the user's files that have the name of a built-in member.
func (m *module) ignoredFiles(L *lua.LState) int {
	var paths []string
	for _, n := range namespaces {
		for _, name := range m.engine.Library.Names(n.userFolder()) {
			if slices.Contains(n.builtIn(L), name) {
				paths = append(paths, n.userFolder()+"/"+name+".lua")
			}
		}
	}
	return push(L, engine.List(L, paths))
}

// ClassOf returns the annotated class of a table or a type: "pane" is bridge.Pane.
func ClassOf(namespace string) string {
	if namespace == "" || strings.HasPrefix(namespace, "bridge") {
		return namespace
	}
	return "bridge." + strings.ToUpper(namespace[:1]) + namespace[1:]
}

// UserMembers returns the members that the user's files add to each table ("bridge") and type ("pane").
func UserMembers(library *engine.Library) map[string][]string {
	all := map[string][]string{}
	for _, n := range namespaces {
		all[n.name] = library.Names(n.userFolder())
	}
	return all
}

// member returns a function of a namespace, or nil.
func (m *module) member(L *lua.LState, n *namespace, name string) lua.LValue {
	cache := m.table(L, n)
	value := cache.RawGetString(name)
	if value != lua.LNil {
		return value
	}
	for _, find := range []func(*lua.LState, *namespace, string) lua.LValue{m.goMember, m.luaMember, m.userMember} {
		if value == lua.LNil {
			value = find(L, n, name)
		}
		if value == lua.LNil && n == bridgeAPI {
			if method := find(L, serverAPI, name); method != lua.LNil {
				value = m.onDefaultServer(L, method)
			}
		}
	}
	cache.RawSetString(name, value)
	return value
}

func (m *module) goMember(L *lua.LState, n *namespace, name string) lua.LValue {
	if i := slices.IndexFunc(n.functions, func(f function) bool { return f.name() == name }); i >= 0 {
		return m.function(L, n, n.functions[i])
	}
	return lua.LNil
}

func (m *module) luaMember(L *lua.LState, n *namespace, name string) lua.LValue {
	entry := n.inLua(L).RawGetString(name)
	if entry == lua.LNil {
		return entry
	}
	module, field, hasField := strings.Cut(entry.String(), ":")
	value := engine.Require(L, "internal."+module)
	if hasField {
		return L.GetField(value, field)
	}
	return value
}

func (m *module) userMember(L *lua.LState, n *namespace, name string) lua.LValue {
	if !slices.Contains(m.engine.Library.Names(n.userFolder()), name) {
		return lua.LNil
	}
	return engine.Require(L, "lib."+n.name+"."+name)
}

// index is the __index of tables and of userdata. An unknown name is an error.
func (m *module) index(L *lua.LState, n *namespace, self any) int {
	name := L.Get(2).String()
	if i := slices.IndexFunc(n.fields, func(f field) bool { return f.name == name }); i >= 0 {
		return push(L, n.fields[i].get(m, L, self))
	}
	if n == bridgeAPI {
		if i := slices.IndexFunc(serverAPI.fields, func(f field) bool { return f.name == name }); i >= 0 {
			return push(L, serverAPI.fields[i].get(m, L, m.defaultServer(L)))
		}
	}
	value := m.member(L, n, name)
	if value == lua.LNil {
		engine.Raise(L, engine.Fail("argument", "%s has no '%s'", n.name, name).
			WithHint(engine.Suggest(name, m.names(L, n))))
	}
	return push(L, value)
}

func (m *module) table(L *lua.LState, n *namespace) *lua.LTable {
	if m.members[n] == nil {
		m.members[n] = L.NewTable()
		m.members[n].Metatable = L.SetFuncs(L.NewTable(), map[string]lua.LGFunction{
			"__index": func(L *lua.LState) int { return m.index(L, n, nil) },
		})
		// getmetatable returns a table that has no effect, since libraries such as Penlight's strict write to it.
		m.members[n].Metatable.(*lua.LTable).RawSetString("__metatable", L.NewTable())
	}
	return m.members[n]
}

// seal makes getmetatable return the namespace's name, so no script can call a metamethod on the wrong value.
func (n *namespace) seal(metatable *lua.LTable) {
	metatable.RawSetString("__metatable", lua.LString(n.name))
}

// object returns a userdata with the fields and methods of a namespace.
func (m *module) object(L *lua.LState, n *namespace, self any) *lua.LUserData {
	if m.types[n] == nil {
		show := func(value lua.LValue) string {
			if data, ok := value.(*lua.LUserData); ok {
				if named, ok := data.Value.(interface{ String() string }); ok {
					return named.String()
				}
				return n.name
			}
			return lua.LVAsString(value)
		}
		m.types[n] = L.SetFuncs(L.NewTable(), map[string]lua.LGFunction{
			"__index":    func(L *lua.LState) int { return m.index(L, n, L.CheckUserData(1).Value) },
			"__tostring": func(L *lua.LState) int { return push(L, show(L.Get(1))) },
			"__concat":   func(L *lua.LState) int { return push(L, show(L.Get(1))+show(L.Get(2))) },
			"__newindex": func(L *lua.LState) int {
				engine.Raise(L, engine.Fail("argument", "the fields of a %s cannot be set", n.name))
				return 0
			},
		})
		n.seal(m.types[n])
	}
	return &lua.LUserData{Value: self, Metatable: m.types[n]}
}

func push(L *lua.LState, values ...any) int {
	for _, value := range values {
		L.Push(engine.ToLua(L, value))
	}
	return len(values)
}

func pushAll(L *lua.LState, values []lua.LValue) int {
	for _, value := range values {
		L.Push(value)
	}
	return len(values)
}

// do runs blocking work while other tasks go on, and raises its error.
func do(L *lua.LState, work func(ctx context.Context) error) { check(L, engine.Try(L, work)) }

// get is do for work with a result.
func get[T any](L *lua.LState, work func(ctx context.Context) (T, error)) (result T) {
	do(L, func(ctx context.Context) (err error) {
		result, err = work(ctx)
		return err
	})
	return result
}

// check raises err, if there is one.
func check(L *lua.LState, err error) {
	if e, ok := errors.AsType[*tmux.Error](tmux.FromHost(err)); ok {
		failure := &engine.Error{Kind: e.Kind, Message: e.Message, Hint: e.Hint}
		engine.Raise(L, failure.WithHint(engine.Suggest(e.Name, e.Known)))
	} else if err != nil {
		engine.Raise(L, err)
	}
}
