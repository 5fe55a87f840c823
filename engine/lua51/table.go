package lua51

import (
	"sort"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func openTable(L *lua.LState) {
	library(L, "table", functions{
		"concat": tableConcat,
		"getn":   func(L *lua.LState) int { return push(L, lua.LNumber(length(checkTable(L, 1)))) },
		"insert": tableInsert,
		"maxn":   tableMaxN,
		"pack":   tablePack,
		"remove": tableRemove,
		"sort":   tableSort,
		"unpack": unpack,
	})
	nextKey, nextIndex := L.NewFunction(next), L.NewFunction(nextItem)
	L.SetFuncs(L.G.Global, functions{
		"ipairs": func(L *lua.LState) int { return push(L, nextIndex, checkTable(L, 1), lua.LNumber(0)) },
		"pairs":  func(L *lua.LState) int { return push(L, nextKey, checkTable(L, 1), lua.LNil) },
		"unpack": unpack,
	}).RawSetString("next", nextKey)
}

func next(L *lua.LState) int {
	key, value := Next(checkTable(L, 1), L.Get(2))
	if key == lua.LNil {
		return push(L, lua.LNil)
	}
	return push(L, key, value)
}

func nextItem(L *lua.LState) int {
	table, i := checkTable(L, 1), checkInt(L, 2)+1
	if value := item(table, i); value != lua.LNil {
		return push(L, lua.LNumber(i), value)
	}
	return 0
}

// lastIndex is argument n, or else the table's length.
func lastIndex(L *lua.LState, n int, table *lua.LTable) int {
	if L.Get(n) == lua.LNil {
		return length(table)
	}
	return checkInt(L, n)
}

func unpack(L *lua.LState) int {
	table := checkTable(L, 1)
	first, last := optInt(L, 2, 1), lastIndex(L, 3, table)
	n := max(0, last-first+1)
	if n > maxValues {
		L.RaiseError("too many results to unpack")
	}
	reserve(L, n)
	for i := first; i <= last; i++ {
		L.Push(item(table, i))
	}
	return n
}

func tablePack(L *lua.LState) int {
	table := L.CreateTable(L.GetTop(), 1)
	for i := 1; i <= L.GetTop(); i++ {
		table.RawSetInt(i, L.Get(i))
	}
	table.RawSetString("n", lua.LNumber(L.GetTop()))
	return push(L, table)
}

func tableConcat(L *lua.LState) int {
	table, separator := checkTable(L, 1), optString(L, 2, "")
	first, last := optInt(L, 3, 1), lastIndex(L, 4, table)
	var out strings.Builder
	for i := first; i <= last; i++ {
		text, ok := asString(item(table, i))
		if !ok {
			L.RaiseError("invalid value (%s) at index %d in table for 'concat'", item(table, i).Type(), i)
		}
		size := len(text) + len(separator)
		checkSize(L, out.Len()+size)
		out.Grow(size) // which doubles, where appending would add a quarter
		if i > first {
			out.WriteString(separator)
		}
		out.WriteString(text)
	}
	return push(L, lua.LString(out.String()))
}

func tableInsert(L *lua.LState) int {
	table := checkTable(L, 1)
	end := length(table) + 1
	switch L.GetTop() {
	case 2:
		setItem(table, end, L.Get(2))
	case 3:
		at := checkInt(L, 2)
		if at < 1 {
			argError(L, 2, "position out of bounds")
		}
		if at < end {
			table.Insert(at, L.Get(3))
			sparseOf(table).moveToArray(table, end)
		} else {
			setItem(table, at, L.Get(3))
		}
	default:
		L.RaiseError("wrong number of arguments to 'insert'")
	}
	return 0
}

func tableRemove(L *lua.LState) int {
	table := checkTable(L, 1)
	last := length(table)
	if at := optInt(L, 2, last); 1 <= at && at <= last {
		return push(L, table.Remove(at))
	}
	return 0
}

func tableMaxN(L *lua.LState) int {
	var largest lua.LNumber
	for key := range Pairs(checkTable(L, 1)) {
		if n, ok := key.(lua.LNumber); ok {
			largest = max(largest, n)
		}
	}
	return push(L, largest)
}

func tableSort(L *lua.LState) int {
	table, less := checkTable(L, 1), L.LessThan
	if L.Get(2) != lua.LNil {
		compare := checkFunction(L, 2)
		less = func(a, b lua.LValue) bool {
			push(L, compare, a, b)
			L.Call(2, 1)
			before := L.ToBool(-1)
			L.Pop(1)
			return before
		}
	}
	items := make([]lua.LValue, table.Len())
	for i := range items {
		items[i] = table.RawGetInt(i + 1)
	}
	comparisons := 0
	sort.Slice(items, func(i, j int) bool {
		if comparisons++; comparisons%workPerContext == 0 {
			checkCancelled(L)
		}
		return less(items[i], items[j])
	})
	for i, value := range items {
		table.RawSetInt(i+1, value)
	}
	return 0
}
