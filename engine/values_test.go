package engine

import (
	"encoding/json"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

func TestJSONSurvivesATripThroughLua(t *testing.T) {
	L := lua51.NewState()
	for _, text := range []string{`null`, `"<é>"`, `1.5`, `false`, `[]`, `{}`, `[1,null,{"a":[{}],"b":true}]`} {
		var decoded any
		equal(t, json.Unmarshal([]byte(text), &decoded), nil)
		got, err := JSON(L, ToLua(L, decoded), "")
		equal(t, err, nil)
		equal(t, got, text)
	}
}

type described struct{}

func (described) Describe() map[string]any { return map[string]any{"id": 1} }

func TestJSONOfLuaValues(t *testing.T) {
	for source, want := range map[string]string{
		"v = { described }":                                 `[{"id":1}]`,
		"local shared = { 1 } v = { shared, shared }":       "[[1],[1]]",
		"v = {} for i = 40, 1, -1 do v[i] = 0 end":          "[" + strings.Repeat("0,", 39) + "0]",
		"v = { 1, nil, 3 }":                                 "[invalid] JSON needs a list without holes or a table with string keys, but a key is a number",
		"v = { [5000] = 1 }":                                "[invalid] JSON needs a list without holes or a table with string keys, but a key is a number",
		"v = { a = { 0 / 0 } }":                             "[invalid] JSON cannot hold an infinite number or NaN",
		"v = { print }":                                     "[invalid] JSON cannot hold a function",
		"v = io.stdout":                                     "[invalid] JSON cannot hold a userdata",
		"v = {} v.v = v":                                    "[invalid] a table contains itself, or is nested more than 500 levels deep",
		"v = {} for _ = 1, 40 do v = { v, v, v, v, v } end": "[limit] the value contains more than 2000000 tables",
	} {
		e := newTestEngine(&Library{})
		e.L.SetGlobal("described", &lua.LUserData{Value: described{}, Metatable: lua.LNil})
		e.L.Register("json", func(L *lua.LState) int {
			text, err := JSON(L, L.Get(1), "")
			if err != nil {
				Raise(L, err)
			}
			return lua51.Push(L, lua.LString(text))
		})
		equal(t, e.outcome(t.Context(), source+" print(json(v))"), want)
	}
}
