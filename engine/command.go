package engine

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// A Command is the declaration that a file in commands/ returns.
type Command struct {
	Name, Summary, Description string
	Args, Flags                []Param
	Literal                    bool   // every word after the first argument is an argument
	Hidden                     bool   // left out of help
	Tool                       bool   // offered over MCP
	Effect                     string // "read", "write" or "destructive"

	run, format lua.LValue
}

// LoadCommand reads a declaration, and returns nil if there is no such command. A
// file that returns a name is an alias, and the Command has that name.
func (e *Engine) LoadCommand(L *lua.LState, name string) *Command {
	for range 4 {
		proto, err := e.Library.Script("commands/" + name + ".lua")
		raiseIfFailed(L, err)
		if proto == nil {
			return nil
		}
		returned := First(Call(L, L.Context(), e.Function(proto)))
		if alias, ok := returned.(lua.LString); ok {
			name = string(alias)
			continue
		}
		return declaration{L, proto.SourceName}.command(name, returned)
	}
	Raise(L, Fail("declaration", "the alias %s leads back to itself", name))
	return nil
}

// A declaration checks the table that a command's file returned.
type declaration struct {
	L    *lua.LState
	file string
}

func (d declaration) fail(hint, format string, args ...any) {
	Raise(d.L, Fail("declaration", "%s: "+format, append([]any{d.file}, args...)...).WithHint(hint))
}

// fields checks that a table has only these fields, each of its type.
func (d declaration) fields(value lua.LValue, what string, types map[string]lua.LValueType) *lua.LTable {
	table, ok := value.(*lua.LTable)
	if !ok {
		d.fail("`tmux-bridge show resolve` prints a small example", "%s must be a table, not %s", what, value.Type())
	}
	table.ForEach(func(key, value lua.LValue) {
		want, known := types[key.String()]
		if !known {
			d.fail(Suggest(key.String(), slices.Collect(maps.Keys(types))), "%s has an unknown field '%s'", what, key)
		} else if want != lua.LTNil && value.Type() != want {
			d.fail("", "'%s' in %s must be a %s, not a %s", key, what, want, value.Type())
		}
	})
	return table
}

func text(table *lua.LTable, key string) string { return lua.LVAsString(table.RawGetString(key)) }
func isSet(table *lua.LTable, key string) bool  { return lua.LVAsBool(table.RawGetString(key)) }

func (d declaration) command(name string, returned lua.LValue) *Command {
	t := d.fields(returned, "the declaration", map[string]lua.LValueType{
		"summary": lua.LTString, "description": lua.LTString, "args": lua.LTTable, "flags": lua.LTTable,
		"literal": lua.LTBool, "hidden": lua.LTBool, "mcp": lua.LTBool, "effect": lua.LTString,
		"run": lua.LTFunction, "format": lua.LTFunction,
	})
	c := &Command{
		Name: name, Summary: text(t, "summary"), Description: strings.TrimSpace(text(t, "description")),
		Literal: isSet(t, "literal"), Hidden: isSet(t, "hidden"), Effect: cmp.Or(text(t, "effect"), "destructive"),
		run: t.RawGetString("run"), format: t.RawGetString("format"),
	}
	c.Tool = !c.Hidden && t.RawGetString("mcp") != lua.LFalse
	if c.run == lua.LNil {
		d.fail("", "the declaration has no run function")
	}
	if !slices.Contains([]string{"read", "write", "destructive"}, c.Effect) {
		d.fail("", "effect must be read, write or destructive, not '%s'", c.Effect)
	}
	for _, arg := range Items(t.RawGetString("args")) {
		if n := len(c.Args); n > 0 && c.Args[n-1].TakesRest() {
			d.fail("", "'%s' takes the rest of the arguments, so it must come last", c.Args[n-1].Name)
		}
		c.Args = append(c.Args, d.param("", arg))
	}
	if flags, ok := t.RawGetString("flags").(*lua.LTable); ok {
		flags.ForEach(func(name, flag lua.LValue) { c.Flags = append(c.Flags, d.param(name.String(), flag)) })
	}
	slices.SortFunc(c.Flags, func(a, b Param) int { return cmp.Compare(a.Name, b.Name) })

	taken := []string{"help", "json", "socket", "socket_name", "ssh"}
	for _, p := range slices.Concat(c.Args, c.Flags) {
		if slices.Contains(taken, p.Name) {
			d.fail("", "the name '%s' is already taken", p.Name)
		}
		taken = append(taken, p.Name)
	}
	return c
}

// Invoke runs a command and returns its exit status. values holds what Param.Parse
// gives, by name. Each result goes to Stdout as text. If onData is set, it gets each
// result instead, and a command that only prints has the result {output = text}.
func (e *Engine) Invoke(L *lua.LState, c *Command, values map[string]any, onData func(lua.LValue)) int {
	options := L.NewTable()
	for _, p := range slices.Concat(c.Args, c.Flags) {
		options.RawSetString(p.Name, p.value(L, values[p.Name]))
	}
	options.RawSetString("json", lua.LBool(onData != nil))

	stdout, printed, emitted := e.Stdout, &strings.Builder{}, false
	readable := stdout
	if onData != nil {
		e.Stdout, readable = printed, e.Readable
		defer func() {
			e.Stdout = stdout
			_, _ = io.WriteString(e.Stderr, printed.String())
		}()
	}
	emit := func(L *lua.LState, data lua.LValue) {
		if emitted = true; onData != nil {
			onData(data)
		}
		if readable == nil {
			return
		} else if text := c.render(L, data, options); text != "" {
			_, err := io.WriteString(readable, text)
			raiseIfFailed(L, err)
		}
	}
	results := append(Call(L, L.Context(), c.run, options, L.NewFunction(func(L *lua.LState) int {
		emit(L, L.Get(1))
		return 0
	})), lua.LNil, lua.LNil)

	if results[0] != lua.LNil {
		emit(L, results[0])
	}
	if onData != nil && !emitted && printed.Len() > 0 {
		onData(ToLua(L, map[string]any{"output": printed.String()}))
		if readable != nil {
			_, _ = io.WriteString(readable, printed.String())
		}
		printed.Reset()
	}
	return int(lua.LVAsNumber(results[1]))
}

// render returns a result as text. It adds a final newline, unless the command's format
// function returns true as its second result.
func (c *Command) render(L *lua.LState, data, options lua.LValue) string {
	exact := false
	if c.format != lua.LNil {
		results := append(Call(L, L.Context(), c.format, data, options), lua.LNil, lua.LNil)
		data, exact = results[0], lua.LVAsBool(results[1])
	}
	text := lua.LVAsString(data)
	if data != lua.LNil && data.Type() != lua.LTString {
		var err error
		text, err = JSON(L, data, "  ")
		raiseIfFailed(L, err)
	}
	if text == "" || exact || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
