package luamod

import (
	"math"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/engine/lint"
	"tmux-bridge/engine/lua51"
)

// Every function of the API, in Go or in Lua, declares a signature such as
//
//	wait(self: pane, pattern: string, {timeout: seconds, new: boolean})
//
// and is called only with arguments that match it. A type may be a union (a|b) or
// optional (a?), and a last parameter "...name" takes the rest. The options table
// and each of its options are optional. The function keeps the text as its upvalue.
type signature struct {
	title      string
	parameters []parameter
	options    []parameter
}

type parameter struct {
	name, types    string
	optional, rest bool
}

func parseSignature(text string) signature {
	title, list, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	positional, options, _ := strings.Cut(strings.TrimSuffix(list, "}"), "{")
	parse := func(list string) (parameters []parameter) {
		for item := range strings.SplitSeq(list, ",") {
			if name, types, ok := strings.Cut(item, ":"); ok {
				var p parameter
				p.name, p.rest = strings.CutPrefix(strings.TrimSpace(name), "...")
				p.types, p.optional = strings.CutSuffix(strings.TrimSpace(types), "?")
				parameters = append(parameters, p)
			}
		}
		return parameters
	}
	return signature{title, parse(positional), parse(options)}
}

// parameterNames leaves out self. An optional parameter ends in "?", and the one that takes the rest is "...".
func (s signature) parameterNames() (names []string) {
	for _, p := range s.parameters {
		switch {
		case p.rest:
			names = append(names, "...")
		case p.optional:
			names = append(names, p.name+"?")
		case p.name != "self":
			names = append(names, p.name)
		}
	}
	return names
}

// summary lists the parameters as a caller writes them.
func (s signature) summary() string {
	names := s.parameterNames()
	if s.options != nil {
		names = append(names, "options")
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// A call is a Go function's view of its checked arguments. Options come last.
type call struct {
	*module
	L       *lua.LState
	title   string
	args    []lua.LValue
	options *lua.LTable
}

func (m *module) function(L *lua.LState, n *namespace, f function) *lua.LFunction {
	s := parseSignature(f.signature)
	if strings.Contains(f.signature, "(self:") {
		s.title = n.name + ":" + s.title
	} else {
		s.title = n.name + "." + s.title
	}
	return L.NewClosure(func(L *lua.LState) int { return f.run(m.bind(L, s)) }, lua.LString(f.signature))
}

func (m *module) bind(L *lua.LState, s signature) *call {
	c := &call{module: m, L: L, title: strings.Replace(s.title, "server:", "bridge.", 1)}
	next := 1
	for i, p := range s.parameters {
		for ; p.rest && next <= L.GetTop(); next++ {
			c.args = append(c.args, c.fit(p, "each of '"+p.name+"'", L.Get(next)))
		}
		value := L.Get(next)
		switch {
		case p.rest:
		case p.name == "self" && !fits(p.types, value):
			c.fail("", "call it with a colon, on a %s", p.types)
		case p.optional && i == len(s.parameters)-1 && s.options != nil && value.Type() == lua.LTTable && !fits(p.types, value):
			c.args = append(c.args, lua.LNil) // It was left out, and these are the options.
		default:
			c.args = append(c.args, c.fit(p, "'"+p.name+"'", value))
			next++
		}
	}
	if s.options != nil {
		c.options = c.fitOptions(s.options, L.Get(next))
		next++
	}
	for extra := next; extra <= L.GetTop(); extra++ {
		// Allow extra values that a nested call returned, as in decode(bridge.fs.read(path)).
		if L.Get(extra) != lua.LNil && !lua51.HasOpenArguments(L) {
			c.fail("it takes "+s.summary(), "%s is one argument too many", describe(L.Get(extra)))
		}
	}
	return c
}

func (c *call) fitOptions(known []parameter, given lua.LValue) *lua.LTable {
	options := c.L.CreateTable(0, 0)
	names := func() (names []string) {
		for _, p := range known {
			names = append(names, p.name)
		}
		return names
	}
	table, ok := given.(*lua.LTable)
	if !ok && given != lua.LNil {
		c.fail("its options are "+strings.Join(names(), ", "), "the options must be a table, not %s", describe(given))
	} else if !ok {
		return options
	}
	table.ForEach(func(key, value lua.LValue) {
		for _, p := range known {
			if key == lua.LString(p.name) {
				options.RawSet(key, c.fit(p, "option '"+p.name+"'", value))
				return
			}
		}
		hint := engine.Suggest(key.String(), names())
		if hint == "" {
			hint = "its options are " + strings.Join(names(), ", ")
		}
		c.fail(hint, "unknown option '%s'", key)
	})
	return options
}

// fit checks a value's type. A number is converted where a string is required.
func (c *call) fit(p parameter, what string, value lua.LValue) lua.LValue {
	if p.optional && value == lua.LNil || fits(p.types, value) {
		return value
	}
	if value.Type() == lua.LTNumber && fits(p.types, lua.LString("")) {
		return lua.LString(lua51.ToString(c.L, value))
	}
	hint := ""
	if c.title == "bridge.spawn" && value.Type() == lua.LTString {
		hint = lint.LaunchHint
	}
	want := strings.NewReplacer("|", " or ", "seconds", "a number of seconds", "count", "a whole number above 0",
		"strings", "a list of strings", "integer", "a whole number", "any", "a value", "string", "a string", "table", "a table",
		"function", "a function", "boolean", "true or false", "number", "a number", "pane", "a pane", "screen", "a screen")
	c.fail(hint, "%s must be %s, not %s", what, want.Replace(p.types), describe(value))
	return nil
}

func fits(types string, value lua.LValue) bool {
	number, isNumber := value.(lua.LNumber)
	whole := isNumber && float64(number) == math.Trunc(float64(number)) && math.Abs(float64(number)) < 1<<53
	for name := range strings.SplitSeq(types, "|") {
		ok := name == value.Type().String()
		switch name {
		case "any":
			ok = value != lua.LNil
		case "integer":
			ok = whole
		case "count":
			ok = whole && number > 0
		case "seconds":
			ok = isNumber && number >= 0
		case "strings":
			ok = value.Type() == lua.LTTable
			for _, item := range engine.Items(value) {
				ok = ok && lua.LVCanConvToString(item)
			}
		default:
			if data, is := value.(*lua.LUserData); is {
				typed, is := data.Value.(interface{ luaType() string })
				ok = is && typed.luaType() == name
			}
		}
		if ok {
			return true
		}
	}
	return false
}

func describe(value lua.LValue) string {
	switch value.Type() {
	case lua.LTNil, lua.LTBool, lua.LTNumber:
		return value.String()
	default:
		return "a " + value.Type().String()
	}
}

func (c *call) fail(hint, format string, args ...any) {
	engine.Raise(c.L, engine.Fail("argument", c.title+": "+format, args...).WithHint(hint))
}

func (c *call) push(values ...any) int { return push(c.L, values...) }

func (c *call) text(i int) string { return lua.LVAsString(c.args[i]) }

func (c *call) option(name string) lua.LValue { return c.options.RawGetString(name) }

func (c *call) flag(name string) bool { return lua.LVAsBool(c.option(name)) }

// self returns the Go value of the userdata that a method was called on.
func self[T any](c *call) T { return c.args[0].(*lua.LUserData).Value.(T) }

func texts(values []lua.LValue) []string {
	all := make([]string, len(values))
	for i, value := range values {
		all[i] = lua.LVAsString(value)
	}
	return all
}

func integer(value lua.LValue, fallback int) int {
	if number, ok := value.(lua.LNumber); ok {
		return int(number)
	}
	return fallback
}

// forever is longer than any workflow, and short enough not to overflow in a sum.
const forever = 100 * 365 * 24 * time.Hour

// duration converts seconds, and nil to forever.
func duration(value lua.LValue) time.Duration {
	if seconds, ok := value.(lua.LNumber); ok && float64(seconds) < forever.Seconds() {
		return time.Duration(float64(seconds) * float64(time.Second))
	}
	return forever
}

func init() {
	bridgeAPI.define("define(signature: string, fn: function)", func(c *call) int {
		s, fn := parseSignature(c.text(0)), c.args[1]
		return c.push(c.L.NewClosure(func(L *lua.LState) int {
			checked := c.bind(L, s)
			if checked.options != nil {
				checked.args = append(checked.args, checked.options)
			}
			L.SetTop(0)
			L.Push(fn)
			L.Call(pushAll(L, checked.args), lua.MultRet)
			return L.GetTop()
		}, c.args[0]))
	})
}
