package stdlib

import (
	"errors"
	"io"
	"runtime"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

func (lib *Library) openBase(L *lua.LState) {
	lua.OpenBase(L)
	globals := L.SetFuncs(L.G.Global, functions{
		"assert":         assert,
		"collectgarbage": collectGarbage,
		"dofile":         lib.doFile,
		"error":          raiseAtLevel,
		"load":           load,
		"loadfile":       lib.loadFile,
		"loadstring":     loadString,
		"pcall":          func(L *lua.LState) int { return lua51.Protect(L, checkAny(L, 1), lua51.ValuesFrom(L, 2), nil) },
		"print":          lib.print,
		"rawget":         rawGet,
		"rawset":         rawSet,
		"require":        lib.NewRequire(loadedModules(L), search),
		"select":         selectValues,
		"setmetatable":   setMetatable,
		"tonumber":       toNumber,
		"tostring":       toString,
		"xpcall":         func(L *lua.LState) int { return lua51.Protect(L, L.Get(1), lua51.ValuesFrom(L, 3), checkAny(L, 2)) },
	})
	globals.RawSetString("_printregs", lua.LNil)
	globals.RawSetString("_GOPHER_LUA_VERSION", lua.LNil)
}

func toString(L *lua.LState) int {
	return lua51.Push(L, lua.LString(lua51.ToString(L, checkAny(L, 1))))
}

func (lib *Library) print(L *lua.LState) int {
	var line []byte
	for i := 1; i <= L.GetTop(); i++ {
		if i > 1 {
			line = append(line, '\t')
		}
		line = append(line, lua51.ToString(L, L.Get(i))...)
	}
	lib.write(L, lib.Stdout, append(line, '\n'))
	return 0
}

func (lib *Library) write(L *lua.LState, to io.Writer, data []byte) {
	if _, err := to.Write(data); err != nil {
		lib.Raise(L, err)
	}
}

func raiseAtLevel(L *lua.LState) int {
	value, level := L.Get(1), optInt(L, 2, 1)
	if text, ok := lua51.AsString(value); ok && level > 0 {
		value = lua.LString(lua51.Where(L, level) + text)
	}
	lua51.Throw(value)
	return 0
}

// assert raises a message that is not a string as it is, so that assert(pcall(f)) keeps an
// error's fields.
func assert(L *lua.LState) int {
	if lua.LVAsBool(checkAny(L, 1)) {
		return L.GetTop()
	}
	if message := L.Get(2); message != lua.LNil && !lua.LVCanConvToString(message) {
		lua51.Throw(message)
	}
	lua51.Throw(lua.LString(lua51.Where(L, 1) + optString(L, 2, "assertion failed!")))
	return 0
}

func collectGarbage(L *lua.LState) int {
	switch option := optString(L, 1, "collect"); option {
	case "count":
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return lua51.Push(L, lua.LNumber(stats.HeapAlloc)/1024)
	case "collect":
		runtime.GC()
	case "step":
		return lua51.Push(L, lua.LTrue)
	case "stop", "restart", "setpause", "setstepmul":
	default:
		argError(L, 1, "invalid option '"+option+"'")
	}
	return lua51.Push(L, lua.LNumber(0))
}

func rawGet(L *lua.LState) int { return lua51.Push(L, lua51.RawGet(checkTable(L, 1), checkAny(L, 2))) }

func rawSet(L *lua.LState) int {
	lua51.RawSet(L, checkTable(L, 1), checkAny(L, 2), checkAny(L, 3))
	return lua51.Push(L, L.Get(1))
}

func selectValues(L *lua.LState) int {
	count := L.GetTop() - 1
	if L.Get(1) == lua.LString("#") {
		return lua51.Push(L, lua.LNumber(count))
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
	return lua51.Push(L, table)
}

func toNumber(L *lua.LState) int {
	base := optInt(L, 2, 10)
	if base == 10 {
		if n, ok := lua51.AsNumber(checkAny(L, 1)); ok {
			return lua51.Push(L, lua.LNumber(n))
		}
		return lua51.Push(L, lua.LNil)
	}
	text := strings.Trim(checkString(L, 1), lua51.WhiteSpace)
	if base < 2 || base > 36 {
		argError(L, 2, "base out of range")
	}
	if base == 16 {
		text = strings.TrimPrefix(strings.ToLower(text), "0x")
	}
	if n, err := strconv.ParseUint(text, base, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return lua51.Push(L, lua.LNumber(n))
	}
	if n, err := strconv.ParseInt(text, base, 64); err == nil {
		return lua51.Push(L, lua.LNumber(n))
	}
	return lua51.Push(L, lua.LNil)
}
