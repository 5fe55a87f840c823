package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
	"tmux-bridge/engine/lua51/compiler"
)

// loaded returns a compiled chunk as the load functions do: the function, or nil and why not.
func loaded(L *lua.LState, source []byte, name string) int {
	proto, err := compiler.Compile(source, name)
	if err != nil {
		return lua51.Push(L, lua.LNil, lua.LString(err.Error()))
	}
	return lua51.Push(L, L.NewFunctionFromProto(proto))
}

// chunkName is how a chunk shows in messages: "=name" and "@name" as name, the rest in quotes.
func chunkName(name string) string {
	if strings.HasPrefix(name, "=") || strings.HasPrefix(name, "@") {
		return name[1:]
	}
	end := min(len(name), 43)
	if i := strings.IndexAny(name[:end], "\r\n"); i >= 0 {
		end = i
	}
	if end < len(name) {
		name = name[:end] + "..."
	}
	return `[string "` + name + `"]`
}

func loadString(L *lua.LState) int {
	source := checkString(L, 1)
	return loaded(L, []byte(source), chunkName(optString(L, 2, source)))
}

func load(L *lua.LState) int {
	if L.Get(3) != lua.LNil || L.Get(4) != lua.LNil {
		L.RaiseError("load takes no mode or environment in Lua 5.1; use setfenv")
	}
	if L.Get(1).Type() == lua.LTString {
		return loadString(L)
	}
	reader, name := checkFunction(L, 1), chunkName(optString(L, 2, "=(load)"))
	var source []byte
	for {
		results, err := lua51.Call(L, lua51.Context(L), reader)
		if err != nil {
			lua51.CheckCancelled(L)
			return lua51.Push(L, lua.LNil, err.(*lua51.Error).Value)
		}
		if len(results) == 0 || results[0] == lua.LNil || results[0] == lua.LString("") {
			return loaded(L, source, name)
		}
		piece, ok := lua51.AsString(results[0])
		if !ok {
			return lua51.Push(L, lua.LNil, lua.LString("reader function must return a string"))
		}
		lua51.CheckSize(L, len(source)+len(piece))
		source = append(source, piece...)
	}
}

func (lib *Library) loadFile(L *lua.LState) int {
	f, name := lib.stdin, optString(L, 1, "stdin")
	if L.Get(1) != lua.LNil {
		var err error
		if f, err = lib.openMode(L, name, "r"); err != nil {
			return lua51.Push(L, lua.LNil, lua.LString("cannot open "+errorText(err, name)))
		}
		defer func() { _ = f.os.Close() }()
	}
	source, err := lib.readAll(L, f)
	if err != nil {
		return lua51.Push(L, lua.LNil, lua.LString("cannot read "+errorText(err, name)))
	}
	return loaded(L, []byte(source), name)
}

func (lib *Library) doFile(L *lua.LState) int {
	L.SetTop(1)
	if lib.loadFile(L) == 2 {
		lua51.Throw(L.Get(-1))
	}
	L.Call(0, lua.MultRet)
	return L.GetTop() - 1
}
