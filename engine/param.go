package engine

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// A Param is an argument or a flag of a Command.
type Param struct {
	Name, Type, Help string
	Default          any
	Choices          []string
	Unless           string // names a flag: if that comes before any argument, this argument is left out
	Optional         bool
	Variadic         bool // an argument that takes the rest, or a flag that may be repeated
	Tool             bool // offered over MCP
}

// A "text" is the rest of the arguments joined by spaces, or stdin if that is "-".
// The last three are strings that shells can complete.
var paramTypes = []string{"string", "boolean", "integer", "number", "duration", "text", "target", "selector", "path"}

func (d declaration) param(flag string, value lua.LValue) Param {
	what := "an argument"
	if flag != "" {
		what = "the flag '" + flag + "'"
	}
	t := d.fields(value, what, map[string]lua.LValueType{
		"1": lua.LTString, "type": lua.LTString, "help": lua.LTString, "default": lua.LTNil, "choices": lua.LTTable,
		"unless": lua.LTString, "optional": lua.LTBool, "variadic": lua.LTBool, "mcp": lua.LTBool,
	})
	p := Param{
		Name: strings.ReplaceAll(cmp.Or(flag, lua.LVAsString(t.RawGetInt(1))), "-", "_"),
		Type: cmp.Or(text(t, "type"), "string"), Help: text(t, "help"), Unless: text(t, "unless"),
		Variadic: isSet(t, "variadic"), Tool: t.RawGetString("mcp") != lua.LFalse,
	}
	if p.Name == "" || strings.ContainsAny(p.Name[:1], "_0123456789") || strings.ContainsAny(p.Name, " =") {
		d.fail(`write args = { { "who" } } and flags = { loud = { type = "boolean" } }`, "%s needs a name", what)
	}
	if !slices.Contains(paramTypes, p.Type) {
		d.fail(Suggest(p.Type, paramTypes), "'%s' has the unknown type '%s'", p.Name, p.Type)
	}
	for _, choice := range Items(t.RawGetString("choices")) {
		p.Choices = append(p.Choices, choice.String())
	}
	var err error
	if p.Default, err = ToGo(d.L, t.RawGetString("default")); err != nil {
		d.fail("", "the default of '%s': %v", p.Name, err)
	}
	if word, ok := p.Default.(string); ok && !p.Variadic {
		if p.Default, err = p.Parse(word); err != nil {
			d.fail("", "the default of %v", err)
		}
	}
	p.Optional = flag != "" || p.Unless != "" || isSet(t, "optional") || p.Default != nil
	return p
}

// TakesRest reports whether an argument takes all the words that are left.
func (p Param) TakesRest() bool { return p.Variadic || p.Type == "text" }

// Flag returns the name as it is typed after two dashes.
func (p Param) Flag() string { return strings.ReplaceAll(p.Name, "_", "-") }

// Parse converts one word to the parameter's type. A duration becomes seconds.
func (p Param) Parse(word string) (any, error) {
	wrong := func(want string) (any, error) {
		return nil, Fail("usage", "%s must be %s, not '%.80s'", p.Flag(), want, word).WithHint(Suggest(word, p.Choices))
	}
	number, err := strconv.ParseFloat(word, 64)
	numeric := err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
	switch p.Type {
	case "boolean":
		if value, err := strconv.ParseBool(word); err == nil {
			return value, nil
		}
		return wrong("true or false")
	case "integer":
		if !numeric || number != math.Trunc(number) {
			return wrong("a whole number")
		}
	case "number":
		if !numeric {
			return wrong("a number")
		}
	case "duration":
		if d, err := time.ParseDuration(strings.ToLower(word)); err == nil {
			number, numeric = d.Seconds(), true
		}
		if !numeric || number < 0 {
			return wrong("a duration such as 30, 30s or 2m")
		}
	default:
		if p.Choices != nil && !slices.Contains(p.Choices, word) {
			return wrong("one of " + strings.Join(p.Choices, ", "))
		}
		return word, nil
	}
	return number, nil
}

// value returns what the command's run function gets for a parsed value, or for none.
func (p Param) value(L *lua.LState, given any) lua.LValue {
	switch {
	case given != nil:
		return ToLua(L, given)
	case p.Default != nil:
		return ToLua(L, p.Default)
	case p.Variadic:
		return L.NewTable()
	case p.Type == "boolean":
		return lua.LFalse
	}
	return lua.LNil
}
