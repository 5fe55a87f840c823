package lua51

import (
	"io"
	"runtime"

	lua "github.com/yuin/gopher-lua"
)

func (in *interpreter) openBase(L *lua.LState) {
	lua.OpenBase(L)
	globals := L.SetFuncs(L.G.Global, functions{
		"assert":         assert,
		"collectgarbage": collectGarbage,
		"dofile":         in.doFile,
		"error":          raiseAtLevel,
		"load":           load,
		"loadfile":       in.loadFile,
		"loadstring":     loadString,
		"pcall":          in.pcall,
		"print":          in.print,
		"rawget":         rawGet,
		"rawset":         rawSet,
		"require":        (&modules{in: in, cache: loadedModules(L), search: search}).require,
		"select":         selectValues,
		"setmetatable":   setMetatable,
		"tonumber":       toNumber,
		"tostring":       toString,
		"xpcall":         in.xpcall,
	})
	globals.RawSetString("_printregs", lua.LNil)
	globals.RawSetString("_GOPHER_LUA_VERSION", lua.LNil)
}

// ToString is Lua's tostring. It raises if a __tostring metamethod does.
func ToString(L *lua.LState, value lua.LValue) string {
	if L.GetMetaField(value, "__tostring") == lua.LNil {
		if text, ok := asString(value); ok {
			return text
		}
		return value.String()
	}
	text, ok := asString(L.CallMeta(value, "__tostring"))
	if !ok {
		L.RaiseError("'__tostring' must return a string")
	}
	return text
}

func toString(L *lua.LState) int { return push(L, lua.LString(ToString(L, checkAny(L, 1)))) }

func (in *interpreter) print(L *lua.LState) int {
	var line []byte
	for i := 1; i <= L.GetTop(); i++ {
		if i > 1 {
			line = append(line, '\t')
		}
		line = append(line, ToString(L, L.Get(i))...)
	}
	in.write(L, in.Stdout, append(line, '\n'))
	return 0
}

func (in *interpreter) write(L *lua.LState, to io.Writer, data []byte) {
	if _, err := to.Write(data); err != nil {
		in.Raise(L, err)
	}
}

func raiseAtLevel(L *lua.LState) int {
	value, level := L.Get(1), optInt(L, 2, 1)
	if text, ok := asString(value); ok && level > 0 {
		value = lua.LString(where(L, level) + text)
	}
	throw(value)
	return 0
}

// assert raises a message that is not a string as it is, so that assert(pcall(f)) keeps an
// error's fields.
func assert(L *lua.LState) int {
	if lua.LVAsBool(checkAny(L, 1)) {
		return L.GetTop()
	}
	if message := L.Get(2); message != lua.LNil && !lua.LVCanConvToString(message) {
		throw(message)
	}
	throw(lua.LString(where(L, 1) + optString(L, 2, "assertion failed!")))
	return 0
}

func collectGarbage(L *lua.LState) int {
	switch option := optString(L, 1, "collect"); option {
	case "count":
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return push(L, lua.LNumber(stats.HeapAlloc)/1024)
	case "collect":
		runtime.GC()
	case "step":
		return push(L, lua.LTrue)
	case "stop", "restart", "setpause", "setstepmul":
	default:
		argError(L, 1, "invalid option '"+option+"'")
	}
	return push(L, lua.LNumber(0))
}

func rawGet(L *lua.LState) int { return push(L, RawGet(checkTable(L, 1), checkAny(L, 2))) }

func rawSet(L *lua.LState) int {
	RawSet(L, checkTable(L, 1), checkAny(L, 2), checkAny(L, 3))
	return push(L, L.Get(1))
}

func selectValues(L *lua.LState) int {
	count := L.GetTop() - 1
	if L.Get(1) == lua.LString("#") {
		return push(L, lua.LNumber(count))
	}
	n := checkInt(L, 1)
	if n < 0 {
		n += count + 1
	}
	if n < 1 {
		argError(L, 1, "index out of range")
	}
	return max(0, count-n+1)
}

// setMetatable takes only tables: gopher-lua's would change every string or number.
func setMetatable(L *lua.LState) int {
	table := checkTable(L, 1)
	if kind := L.Get(2).Type(); L.GetTop() < 2 || kind != lua.LTNil && kind != lua.LTTable {
		argError(L, 2, "nil or table expected")
	}
	if L.GetMetaField(table, "__metatable") != lua.LNil {
		L.RaiseError("cannot change a protected metatable")
	}
	table.Metatable = L.Get(2)
	return push(L, table)
}
