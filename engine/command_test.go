package engine

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

// withCommand loads a declaration as the command "c", passes it to use, and returns any error.
func withCommand(t *testing.T, source string, use func(e *testEngine, L *lua.LState, c *Command)) error {
	e := newTestEngine(newLibrary(t, map[string]string{"commands/c.lua": source, "commands/other.lua": "return { run = print }"}, nil))
	return e.Run(t.Context(), func(L *lua.LState) { use(e, L, e.LoadCommand(L, "c")) })
}

func TestDeclaration(t *testing.T) {
	equal(t, withCommand(t, `return { summary = "s", description = " d\n", effect = "read", mcp = false, run = print,
		args = { { "who", unless = "all" }, { "text", type = "text" } },
		flags = { ["dry-run"] = { type = "boolean" }, after = { type = "duration", default = "2m", mcp = false } } }`,
		func(_ *testEngine, _ *lua.LState, c *Command) {
			c.run, c.format = nil, nil
			want := &Command{
				Name: "c", Summary: "s", Description: "d", Effect: "read",
				Args: []Param{{Name: "who", Type: "string", Unless: "all", Optional: true, Tool: true}, {Name: "text", Type: "text", Tool: true}},
				Flags: []Param{
					{Name: "after", Type: "duration", Default: 120.0, Optional: true}, {Name: "dry_run", Type: "boolean", Optional: true, Tool: true},
				},
			}
			equal(t, fmt.Sprintf("%+v", c), fmt.Sprintf("%+v", want))
		}), nil)
}

func TestAliases(t *testing.T) {
	equal(t, withCommand(t, `return "other"`, func(e *testEngine, L *lua.LState, c *Command) {
		equal(t, fmt.Sprint(c.Name, " ", c.Effect, " ", c.Tool), "other destructive true")
		equal(t, e.LoadCommand(L, "missing"), nil)
		equal(t, e.LoadCommand(L, "../commands/other"), nil)
	}), nil)
}

func TestWrongDeclarations(t *testing.T) {
	with := func(fields string) string { return "return { run = print, " + fields + " }" }
	for source, want := range map[string]string{
		`return "c"`:            "the alias c leads back to itself",
		"":                      "the declaration must be a table, not nil",
		"return {}":             "the declaration has no run function",
		with(`sumary = ""`):     "the declaration has an unknown field 'sumary'; did you mean 'summary'?",
		with(`summary = 1`):     "'summary' in the declaration must be a string, not a number",
		with(`effect = "none"`): "effect must be read, write or destructive, not 'none'",
		with(`args = { {} }`):   "an argument needs a name",
		with(`args = { { "a", variadic = true }, { "b" } }`):        "'a' takes the rest of the arguments, so it must come last",
		with(`args = { { "a" } }, flags = { a = {} }`):              "the name 'a' is already taken",
		with(`flags = { json = {} }`):                               "the name 'json' is already taken",
		with(`flags = { a = { type = "bool" } }`):                   "'a' has the unknown type 'bool'",
		with(`flags = { a = { default = print } }`):                 "the default of 'a': ",
		with(`flags = { a = { type = "integer", default = "x" } }`): "the default of a must be a whole number, not 'x'",
	} {
		err, _ := errors.AsType[*Error](withCommand(t, source, func(*testEngine, *lua.LState, *Command) {}))
		if err == nil || err.Kind != "declaration" || !strings.Contains(err.Message+"; "+err.Hint, want) {
			t.Errorf("%s: got %#v, want %s", source, err, want)
		}
	}
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		typ, word string
		want      any // nil for a usage error
	}{
		{"boolean", "true", true}, {"boolean", "maybe", nil},
		{"integer", "-3", -3.0}, {"integer", "1.5", nil},
		{"number", "1.5", 1.5}, {"number", "NaN", nil}, {"number", "inf", nil},
		{"duration", "30", 30.0}, {"duration", "1M30S", 90.0}, {"duration", "-1s", nil}, {"duration", "soon", nil},
		{"string", "red", "red"}, {"string", "blue", nil},
	} {
		got, err := Param{Name: "p", Type: c.typ, Choices: []string{"red"}}.Parse(c.word)
		if failure, _ := errors.AsType[*Error](err); got != c.want || (failure != nil && failure.Kind == "usage") != (c.want == nil) {
			t.Errorf("%s %s: got %v, %v", c.typ, c.word, got, err)
		}
	}
}

func TestInvoke(t *testing.T) {
	for _, c := range []struct {
		fields, text, data, stderr string // stderr is of the run that asks for data
		status                     int
	}{
		{fields: `run = function() return "a", 3 end`, text: "a\n", data: `"a"`, status: 3},
		{fields: `run = function() return { 1 } end`, text: "[\n  1\n]\n", data: "[1]"},
		{fields: `run = function(_, emit) emit(1) emit(2) end, format = function(n) return "n" .. n, n == 2 end`, text: "n1\nn2", data: "12"},
		{fields: `run = function() print("a") end`, text: "a\n", data: `{"output":"a\n"}`},
		{fields: `run = function() print("note") return "a" end`, text: "note\na\n", data: `"a"`, stderr: "note\n"},
		{
			fields: `flags = { given = { default = "x" }, n = { default = 2 }, list = { variadic = true }, on = { type = "boolean" }, unset = {} },
				run = function(o) return o end, format = function(o) return tostring(o.json) end`,
			text: "false\n", data: `{"given":"y","json":true,"list":[],"n":2,"on":false}`,
		},
	} {
		equal(t, withCommand(t, "return { "+c.fields+" }", func(e *testEngine, L *lua.LState, command *Command) {
			values, data := map[string]any{"given": "y"}, ""
			equal(t, e.Invoke(L, command, values, nil), c.status)
			equal(t, e.Invoke(L, command, values, func(value lua.LValue) {
				text, _ := JSON(L, value, "")
				data += text
			}), c.status)
			equal(t, [3]string{e.stdout.String(), data, e.stderr.String()}, [3]string{c.text, c.data, c.stderr})
		}), nil)
	}
}
