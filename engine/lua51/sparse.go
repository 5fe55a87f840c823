package lua51

import (
	"iter"

	lua "github.com/yuin/gopher-lua"
)

// gopher-lua keeps every integer key below 2^26 in one array, at 16 bytes for each smaller key.
// So a key that is far past the end of the list goes in a sparse part of our own. Every key of
// that part is above the list's length plus one.
const (
	NearKeys = 32 // these are always in the array
	maxGap   = 8  // how far past the end of the list a key may be, and still join it
)

// A sparse part keeps its keys in insertion order, with nil for a cleared value.
type sparse struct {
	places  map[int]int
	entries []entry
	cleared int
}

type entry struct {
	key   int
	value lua.LValue
}

// sparseKey holds a table's sparse part. Next and Pairs hide it.
var sparseKey = &lua.LUserData{Metatable: lua.LNil}

func sparseOf(table *lua.LTable) *sparse {
	if data, ok := table.RawGetH(sparseKey).(*lua.LUserData); ok {
		return data.Value.(*sparse)
	}
	return nil
}

// find returns the place of a key, which may have been cleared.
func (s *sparse) find(key int) (place int, ok bool) {
	if s != nil {
		place, ok = s.places[key]
	}
	return place, ok
}

func (s *sparse) get(key int) lua.LValue {
	if place, ok := s.find(key); ok {
		return s.entries[place].value
	}
	return lua.LNil
}

// set drops cleared keys only when a key is added, since a loop over the table may be at a cleared one.
func (s *sparse) set(key int, value lua.LValue) {
	if place, ok := s.find(key); ok {
		if s.entries[place].value == lua.LNil {
			s.cleared--
		}
		if s.entries[place].value = value; value == lua.LNil {
			s.cleared++
		}
		return
	}
	if 2*s.cleared > len(s.entries) {
		old := s.entries
		*s = sparse{places: map[int]int{}}
		for _, e := range old {
			if e.value != lua.LNil {
				s.set(e.key, e.value)
			}
		}
	}
	s.places[key], s.entries = len(s.entries), append(s.entries, entry{key, value})
}

// arrayIndex returns a key that gopher-lua would keep in the array.
func arrayIndex(key lua.LValue) (index int, ok bool) {
	n, ok := key.(lua.LNumber)
	return int(n), ok && 1 <= n && n < lua.LNumber(lua.MaxArrayIndex) && n == lua.LNumber(int(n))
}

// Item is table[i], without metamethods.
func Item(table *lua.LTable, i int) lua.LValue {
	if i < 1 || i >= lua.MaxArrayIndex {
		return table.RawGetH(lua.LNumber(i))
	}
	if value := table.RawGetInt(i); value != lua.LNil || i <= NearKeys {
		return value
	}
	return sparseOf(table).get(i)
}

func SetItem(table *lua.LTable, i int, value lua.LValue) {
	if i < 1 || i >= lua.MaxArrayIndex || table.RawGetInt(i) != lua.LNil {
		table.RawSetInt(i, value)
		return
	}
	s := sparseOf(table)
	switch {
	case s.get(i) != lua.LNil:
		s.set(i, value)
	case value == lua.LNil:
	case i <= NearKeys || table.RawGetInt(i-1) != lua.LNil || i <= Length(table)+maxGap:
		table.RawSetInt(i, value)
		Grown(table, i)
	case s == nil:
		s = &sparse{places: map[int]int{}}
		table.RawSetH(sparseKey, &lua.LUserData{Value: s, Metatable: lua.LNil})
		fallthrough
	default:
		s.set(i, value)
	}
}

// Grown must be called when the array has gained the key last. It moves the sparse keys that are
// now below or next to that key into the array.
func Grown(table *lua.LTable, last int) {
	s := sparseOf(table)
	for i := last - maxGap; s != nil && i <= last+1; i++ {
		place, ok := s.find(i)
		if !ok {
			continue
		}
		if value := s.entries[place].value; value != lua.LNil {
			table.RawSetInt(i, value)
			s.set(i, lua.LNil)
			last = max(last, i)
		}
		delete(s.places, i)
	}
}

// RawGet is table[key], without metamethods.
func RawGet(table *lua.LTable, key lua.LValue) lua.LValue {
	if i, ok := arrayIndex(key); ok {
		return Item(table, i)
	}
	return table.RawGet(key)
}

// RawSet is table[key] = value, without metamethods. It raises for a key that is nil or NaN.
func RawSet(L *lua.LState, table *lua.LTable, key, value lua.LValue) {
	if i, ok := arrayIndex(key); ok {
		SetItem(table, i, value)
	} else {
		L.RawSet(table, key, value)
	}
}

// Next is Lua's next.
func Next(table *lua.LTable, key lua.LValue) (lua.LValue, lua.LValue) {
	if i, ok := arrayIndex(key); ok && table.RawGetInt(i) == lua.LNil {
		if place, ok := sparseOf(table).find(i); ok {
			return nextSparse(table, place+1)
		}
		// From an index that table.remove or # has cut off, gopher-lua would skip the first other key.
		if n := table.Len(); i > n {
			if key = lua.LNil; n > 0 {
				key = lua.LNumber(n)
			}
		}
	}
	key, value := table.Next(key)
	if key == lua.LValue(sparseKey) {
		return nextSparse(table, 0)
	}
	return key, value
}

func nextSparse(table *lua.LTable, place int) (lua.LValue, lua.LValue) {
	for _, e := range sparseOf(table).entries[place:] {
		if e.value != lua.LNil {
			return lua.LNumber(e.key), e.value
		}
	}
	return table.Next(sparseKey)
}

// Pairs is Lua's pairs.
func Pairs(table *lua.LTable) iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(key, value lua.LValue) bool) {
		for key, value := Next(table, lua.LNil); key != lua.LNil && yield(key, value); {
			key, value = Next(table, key)
		}
	}
}

// Length is #table. It drops the cleared slots at the end, so that the next call need not scan them.
func Length(table *lua.LTable) int {
	n := table.Len()
	if n == 0 {
		table.RawSetInt(1, lua.LTrue) // so that the loop below ends
	}
	last := lua.LNil
	for last == lua.LNil {
		last = table.Remove(-1)
	}
	if n > 0 {
		table.RawSetInt(n, last)
	}
	return n
}
