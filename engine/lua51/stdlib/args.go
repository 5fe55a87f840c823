package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

// These check a library function's arguments with the conversions and the messages of Lua 5.1.

func argError(L *lua.LState, n int, problem string) {
	kind, name, named := strings.Cut(lua51.CallerOperand(L, 0), " ")
	if !named {
		name = "'?'"
	}
	if kind == "method" {
		if n--; n == 0 {
			L.RaiseError("calling %s on bad self (%s)", name, problem)
		}
	}
	L.RaiseError("bad argument #%d to %s (%s)", n, name, problem)
}

func typeError(L *lua.LState, n int, want string) {
	got := "no value"
	if n <= L.GetTop() {
		got = L.Get(n).Type().String()
	}
	argError(L, n, want+" expected, got "+got)
}

func checkAny(L *lua.LState, n int) lua.LValue {
	if n > L.GetTop() {
		argError(L, n, "value expected")
	}
	return L.Get(n)
}

func checkString(L *lua.LState, n int) string {
	s, ok := lua51.AsString(L.Get(n))
	if !ok {
		typeError(L, n, "string")
	}
	return s
}

func checkNumber(L *lua.LState, n int) float64 {
	number, ok := lua51.AsNumber(L.Get(n))
	if !ok {
		typeError(L, n, "number")
	}
	return number
}

// checkInt saturates well inside int's range, so that math.huge is a valid index and sums of
// indexes do not overflow.
func checkInt(L *lua.LState, n int) int {
	const limit = float64(int(^uint(0)>>3) + 1)
	number := checkNumber(L, n)
	if number != number {
		return 0
	}
	return int(max(-limit, min(number, limit)))
}

func checkTable(L *lua.LState, n int) *lua.LTable {
	table, ok := L.Get(n).(*lua.LTable)
	if !ok {
		typeError(L, n, "table")
	}
	return table
}

func checkFunction(L *lua.LState, n int) *lua.LFunction {
	fn, ok := L.Get(n).(*lua.LFunction)
	if !ok {
		typeError(L, n, "function")
	}
	return fn
}

func optString(L *lua.LState, n int, otherwise string) string {
	if L.Get(n) == lua.LNil {
		return otherwise
	}
	return checkString(L, n)
}

func optInt(L *lua.LState, n, otherwise int) int {
	if L.Get(n) == lua.LNil {
		return otherwise
	}
	return checkInt(L, n)
}
