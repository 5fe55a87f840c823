package lua51

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// Operators holds the functions that compiled code calls in place of gopher-lua's own instructions.
var Operators = map[string]lua.LGFunction{
	"concat": concatenate, "modulo": arithmetic("__mod", modulo), "length": lengthOperator, "bound": loopBound,
	"get": getOperator, "set": setOperator, "wrapKey": wrapKey, "unwrapKeys": unwrapKeys, "append": appendValues,
}

// concatenate works from the right, joining each run of strings and numbers in one step.
func concatenate(L *lua.LState) int {
	for top := L.GetTop(); top > 1; top = L.GetTop() {
		first := top + 1
		for first > 1 && lua.LVCanConvToString(L.Get(first-1)) {
			first--
		}
		if first < top {
			L.Replace(first, join(L, first, top))
			L.SetTop(first)
			continue
		}
		left, right := L.Get(top-1), L.Get(top)
		method := binaryMetamethod(L, left, right, "__concat")
		if method == lua.LNil {
			if !lua.LVCanConvToString(left) {
				top--
			}
			operandError(L, "concatenate", top)
		}
		L.Insert(method, top-1)
		L.Call(2, 1)
	}
	return 1
}

func join(L *lua.LState, first, last int) lua.LString {
	parts, size := make([]string, 0, 8), 0
	for i := first; i <= last; i++ {
		part, _ := AsString(L.Get(i))
		parts, size = append(parts, part), size+len(part)
	}
	CheckSize(L, size)
	return lua.LString(strings.Join(parts, ""))
}

func binaryMetamethod(L *lua.LState, left, right lua.LValue, event string) lua.LValue {
	if method := L.GetMetaField(left, event); method != lua.LNil {
		return method
	}
	return L.GetMetaField(right, event)
}

func lengthOperator(L *lua.LState) int {
	switch value := L.Get(1).(type) {
	case lua.LString:
		return Push(L, lua.LNumber(len(value)))
	case *lua.LTable:
		return Push(L, lua.LNumber(Length(value)))
	default:
		if L.GetMetaField(value, "__len") == lua.LNil {
			operandError(L, "get length of", 1)
		}
		return Push(L, L.CallMeta(value, "__len"))
	}
}

// stringArithmetic returns the metamethods for arithmetic on strings. Without
// them gopher-lua converts a string itself, and reads "010" as 8.
func stringArithmetic(L *lua.LState) *lua.LTable {
	return L.SetFuncs(L.CreateTable(0, 8), map[string]lua.LGFunction{
		"__add": arithmetic("__add", func(a, b float64) float64 { return a + b }),
		"__sub": arithmetic("__sub", func(a, b float64) float64 { return a - b }),
		"__mul": arithmetic("__mul", func(a, b float64) float64 { return a * b }),
		"__div": arithmetic("__div", func(a, b float64) float64 { return a / b }),
		"__pow": arithmetic("__pow", math.Pow),
		"__unm": func(L *lua.LState) int { return Push(L, -lua.LNumber(arithmeticOperand(L, 1))) },
	})
}

func modulo(a, b float64) float64 {
	return a - float64(math.Floor(a/b)*b) // the conversion forbids a fused multiply-add
}

func arithmetic(event string, operate func(a, b float64) float64) lua.LGFunction {
	return func(L *lua.LState) int {
		for n := 1; n <= 2; n++ {
			if operand := L.Get(n); !lua.LVCanConvToString(operand) {
				if method := L.GetMetaField(operand, event); method != lua.LNil {
					return Push(L, CallUnprotected(L, method, L.Get(1), L.Get(2)))
				}
			}
		}
		return Push(L, lua.LNumber(operate(arithmeticOperand(L, 1), arithmeticOperand(L, 2))))
	}
}

func arithmeticOperand(L *lua.LState, n int) float64 {
	number, ok := AsNumber(L.Get(n))
	if !ok {
		operandError(L, "perform arithmetic on", n)
	}
	return number
}

func loopBound(L *lua.LState) int {
	if n, ok := AsNumber(L.Get(1)); ok {
		L.Push(lua.LNumber(n))
	}
	return 1
}

// handler returns the __index or __newindex that applies to a key that object lacks, and raises if
// the object cannot be indexed.
func handler(L *lua.LState, object lua.LValue, event string, depth int) lua.LValue {
	found := L.GetMetaField(object, event)
	switch {
	case depth == lua.MaxTableGetLoop && event == "__index":
		L.RaiseError("loop in gettable")
	case depth == lua.MaxTableGetLoop:
		L.RaiseError("loop in settable")
	case found != lua.LNil || object.Type() == lua.LTTable:
	case depth == 0:
		operandError(L, "index", 1)
	default:
		L.RaiseError("%s", attempt("index", "", object.Type().String()))
	}
	return found
}

// Index is object[key], with metamethods.
func Index(L *lua.LState, object, key lua.LValue) lua.LValue {
	for depth := 0; ; depth++ {
		if table, ok := object.(*lua.LTable); ok {
			if value := RawGet(table, key); value != lua.LNil || table.Metatable == lua.LNil {
				return value
			}
		}
		switch found := handler(L, object, "__index", depth); found.Type() {
		case lua.LTNil:
			return lua.LNil
		case lua.LTFunction:
			return CallUnprotected(L, found, object, key)
		default:
			object = found
		}
	}
}

func getOperator(L *lua.LState) int { return Push(L, Index(L, L.Get(1), L.Get(2))) }

func setOperator(L *lua.LState) int {
	object, key, value := L.Get(1), L.Get(2), L.Get(3)
	for depth := 0; ; depth++ {
		table, ok := object.(*lua.LTable)
		found := lua.LNil
		if !ok || table.Metatable != lua.LNil && RawGet(table, key) == lua.LNil {
			found = handler(L, object, "__newindex", depth)
		}
		switch found.Type() {
		case lua.LTNil:
			RawSet(L, table, key, value)
			return 0
		case lua.LTFunction:
			CallUnprotected(L, found, object, key, value)
			return 0
		default:
			object = found
		}
	}
}

// A wrappedKey stands for a large integer key in a constructor, until unwrapKeys puts it in its place.
type wrappedKey struct{ lua.LNumber }

func wrapKey(L *lua.LState) int {
	if i, ok := arrayIndex(L.Get(1)); ok && i >= NearKeys {
		return Push(L, wrappedKey{lua.LNumber(i)})
	}
	return Push(L, L.Get(1))
}

func unwrapKeys(L *lua.LState) int {
	table := L.ToTable(1)
	var wrapped []entry
	for key, value := range Pairs(table) {
		if key, ok := key.(wrappedKey); ok {
			wrapped = append(wrapped, entry{int(key.LNumber), value})
		}
	}
	for _, e := range wrapped {
		table.RawSetH(wrappedKey{lua.LNumber(e.key)}, lua.LNil)
		if Item(table, e.key) == lua.LNil { // A list item overrides a keyed field.
			SetItem(table, e.key, e.value)
		}
	}
	return Push(L, table)
}

// appendValues(t, n, ...) stores its further arguments after t[n] and returns t.
func appendValues(L *lua.LState) int {
	table, n := L.ToTable(1), L.ToInt(2)
	for i, value := range ValuesFrom(L, 3) {
		table.RawSetInt(n+1+i, value)
	}
	return Push(L, table)
}
