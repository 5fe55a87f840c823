package stdlib

import (
	"sort"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

func openTable(L *lua.LState) {
	register(L, "table", functions{
		"concat": tableConcat,
		"getn":   func(L *lua.LState) int { return lua51.Push(L, lua.LNumber(lua51.Length(checkTable(L, 1)))) },
		"insert": tableInsert,
		"maxn":   tableMaxN,
		"pack":   tablePack,
		"remove": tableRemove,
		"sort":   tableSort,
		"unpack": unpack,
	})
	nextKey, nextIndex := L.NewFunction(next), L.NewFunction(nextItem)
	L.SetFuncs(L.G.Global, functions{
		"ipairs": func(L *lua.LState) int { return lua51.Push(L, nextIndex, checkTable(L, 1), lua.LNumber(0)) },
		"pairs":  func(L *lua.LState) int { return lua51.Push(L, nextKey, checkTable(L, 1), lua.LNil) },
		"unpack": unpack,
	}).RawSetString("next", nextKey)
}

func next(L *lua.LState) int {
	key, value := lua51.Next(checkTable(L, 1), L.Get(2))
	if key == lua.LNil {
		return lua51.Push(L, lua.LNil)
	}
	return lua51.Push(L, key, value)
}

func nextItem(L *lua.LState) int {
	table, i := checkTable(L, 1), checkInt(L, 2)+1
	if value := lua51.Item(table, i); value != lua.LNil {
		return lua51.Push(L, lua.LNumber(i), value)
	}
	return 0
}

func unpack(L *lua.LState) int {
	table := checkTable(L, 1)
	first, last := optInt(L, 2, 1), optInt(L, 3, lua51.Length(table))
	n := max(0, last-first+1)
	if n > lua51.MaxValues {
		L.RaiseError("too many results to unpack")
	}
	lua51.Reserve(L, n)
	for i := first; i <= last; i++ {
		L.Push(lua51.Item(table, i))
	}
	return n
}

func tablePack(L *lua.LState) int {
	table := L.CreateTable(L.GetTop(), 1)
	for i := 1; i <= L.GetTop(); i++ {
		table.RawSetInt(i, L.Get(i))
	}
	table.RawSetString("n", lua.LNumber(L.GetTop()))
	return lua51.Push(L, table)
}

func tableConcat(L *lua.LState) int {
	table, separator := checkTable(L, 1), optString(L, 2, "")
	first, last := optInt(L, 3, 1), optInt(L, 4, lua51.Length(table))
	var out strings.Builder
	for i := first; i <= last; i++ {
		text, ok := lua51.AsString(lua51.Item(table, i))
		if !ok {
			L.RaiseError("invalid value (%s) at index %d in table for 'concat'", lua51.Item(table, i).Type(), i)
		}
		size := len(text) + len(separator)
		lua51.CheckSize(L, out.Len()+size)
		out.Grow(size) // which doubles, where appending would add a quarter
		if i > first {
			out.WriteString(separator)
		}
		out.WriteString(text)
	}
	return lua51.Push(L, lua.LString(out.String()))
}

func tableInsert(L *lua.LState) int {
	table := checkTable(L, 1)
	end := lua51.Length(table) + 1
	switch L.GetTop() {
	case 2:
		lua51.SetItem(table, end, L.Get(2))
	case 3:
		at := checkInt(L, 2)
		if at < 1 {
			argError(L, 2, "position out of bounds")
		}
		if at < end {
			table.Insert(at, L.Get(3))
			lua51.Grown(table, end)
		} else {
			lua51.SetItem(table, at, L.Get(3))
		}
	default:
		L.RaiseError("wrong number of arguments to 'insert'")
	}
	return 0
}

func tableRemove(L *lua.LState) int {
	table := checkTable(L, 1)
	last := lua51.Length(table)
	if at := optInt(L, 2, last); 1 <= at && at <= last {
		return lua51.Push(L, table.Remove(at))
	}
	return 0
}

func tableMaxN(L *lua.LState) int {
	var largest lua.LNumber
	for key := range lua51.Pairs(checkTable(L, 1)) {
		if n, ok := key.(lua.LNumber); ok {
			largest = max(largest, n)
		}
	}
	return lua51.Push(L, largest)
}

func tableSort(L *lua.LState) int {
	table, less := checkTable(L, 1), L.LessThan
	if L.Get(2) != lua.LNil {
		compare := checkFunction(L, 2)
		less = func(a, b lua.LValue) bool { return lua.LVAsBool(lua51.CallUnprotected(L, compare, a, b)) }
	}
	items := make([]lua.LValue, table.Len())
	for i := range items {
		items[i] = table.RawGetInt(i + 1)
	}
	comparisons := 0
	sort.Slice(items, func(i, j int) bool {
		if comparisons++; comparisons%workPerCancelCheck == 0 {
			lua51.CheckCancelled(L)
		}
		return less(items[i], items[j])
	})
	for i, value := range items {
		table.RawSetInt(i+1, value)
	}
	return 0
}
