package engine

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

type null struct{}

// Null returns the value that stands for JSON's null inside a list.
func Null(L *lua.LState) lua.LValue {
	return shared(L, "json.null", func() lua.LValue { return &lua.LUserData{Value: null{}, Metatable: lua.LNil} })
}

// ObjectMark returns the metatable of tables that are JSON objects even when empty.
func ObjectMark(L *lua.LState) lua.LValue {
	return shared(L, "json.object", func() lua.LValue { return L.NewTable() })
}

func shared(L *lua.LState, key string, create func() lua.LValue) lua.LValue {
	if L.G.Registry.RawGetString(key) == lua.LNil {
		L.G.Registry.RawSetString(key, create())
	}
	return L.G.Registry.RawGetString(key)
}

// ToLua converts what encoding/json decodes, and also ints and lists of strings.
func ToLua(L *lua.LState, value any) lua.LValue {
	switch value := value.(type) {
	case lua.LValue:
		return value
	case bool:
		return lua.LBool(value)
	case int:
		return lua.LNumber(value)
	case float64:
		return lua.LNumber(value)
	case string:
		return lua.LString(value)
	case []string:
		return List(L, value)
	case []any:
		return List(L, value)
	case map[string]any:
		table := L.CreateTable(0, len(value))
		if len(value) == 0 {
			table.Metatable = ObjectMark(L)
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			table.RawSetString(key, ToLua(L, value[key]))
		}
		return table
	}
	return lua.LNil
}

// List converts each item with ToLua.
func List[T any](L *lua.LState, items []T) *lua.LTable {
	list := L.CreateTable(len(items), 0)
	for i, item := range items {
		value := ToLua(L, item)
		if value == lua.LNil {
			value = Null(L)
		}
		list.RawSetInt(i+1, value)
	}
	return list
}

// Items returns the values of a list, up to the first nil.
func Items(list lua.LValue) []lua.LValue {
	var items []lua.LValue
	table, ok := list.(*lua.LTable)
	for i := 1; ok && table.RawGetInt(i) != lua.LNil; i++ {
		items = append(items, table.RawGetInt(i))
	}
	return items
}

// A Describer is the value of a userdata that has a JSON form.
type Describer interface{ Describe() map[string]any }

const (
	maxDepth = 500
	// maxTables bounds the work, since a table that occurs several times is converted each time.
	maxTables = 2_000_000
)

// A conversion counts the tables that it has converted.
type conversion struct{ tables int }

// ToGo converts a Lua value to one that encoding/json takes. An empty table is a list.
func ToGo(L *lua.LState, value lua.LValue) (any, error) { return new(conversion).toGo(L, value, 0) }

func (c *conversion) toGo(L *lua.LState, value lua.LValue, depth int) (any, error) {
	switch value := value.(type) {
	case *lua.LNilType:
		return nil, nil
	case lua.LBool:
		return bool(value), nil
	case lua.LString:
		return string(value), nil
	case lua.LNumber:
		if n := float64(value); !math.IsInf(n, 0) && !math.IsNaN(n) {
			return n, nil
		}
		return nil, Fail("invalid", "JSON cannot hold an infinite number or NaN")
	case *lua.LTable:
		if depth > maxDepth {
			return nil, Fail("invalid", "a table contains itself, or is nested more than %d levels deep", maxDepth)
		}
		if c.tables++; c.tables > maxTables {
			return nil, Fail("limit", "the value contains more than %d tables", maxTables)
		}
		return c.tableToGo(L, value, depth+1)
	case *lua.LUserData:
		if described, ok := value.Value.(Describer); ok {
			return described.Describe(), nil
		} else if value == Null(L) {
			return nil, nil
		}
	}
	return nil, Fail("invalid", "JSON cannot hold a %s", value.Type())
}

func (c *conversion) tableToGo(L *lua.LState, table *lua.LTable, depth int) (result any, err error) {
	items, keys := Items(table), 0
	for range lua51.Pairs(table) {
		keys++
	}
	if keys == len(items) && (keys > 0 || table.Metatable != ObjectMark(L)) {
		list := make([]any, len(items))
		for i := 0; i < len(items) && err == nil; i++ {
			list[i], err = c.toGo(L, items[i], depth)
		}
		return list, err
	}
	object := make(map[string]any, keys)
	for key, value := range lua51.Pairs(table) {
		if name, ok := key.(lua.LString); ok && err == nil {
			object[string(name)], err = c.toGo(L, value, depth)
		} else if err == nil {
			err = Fail("invalid", "JSON needs a list without holes or a table with string keys, but a key is a %s", key.Type())
		}
	}
	return object, err
}

// JSON returns a value as one line of JSON, or as several with an indent.
func JSON(L *lua.LState, value lua.LValue, indent string) (string, error) {
	data, err := ToGo(L, value)
	if err != nil {
		return "", err
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err = encoder.Encode(data)
	return string(bytes.TrimSuffix(text.Bytes(), []byte("\n"))), err
}
