package lua51

import lua "github.com/yuin/gopher-lua"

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
			Push(L, found, object, key)
			L.Call(2, 1)
			value := L.Get(-1)
			L.Pop(1)
			return value
		default:
			object = found
		}
	}
}

func getOperator(L *lua.LState) int {
	L.Push(Index(L, L.Get(1), L.Get(2)))
	return 1
}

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
			Push(L, found, object, key, value)
			L.Call(3, 0)
			return 0
		default:
			object = found
		}
	}
}

// A wrappedKey stands for a whole key in a constructor, until unwrapKeys puts it in its place.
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
		if Item(table, e.key) == lua.LNil { // An item of the list wins.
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
