package lint

import (
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"tmux-bridge/engine/luacats"
)

// LaunchHint is for a script that confuses bridge.spawn with the spawn command.
const LaunchHint = "bridge.spawn runs a function as a task; to start an agent or a shell, use bridge.launch"

// arguments checks the number of arguments, and each string that must be one of a list.
func (c *checker) arguments(call *ast.FuncCallExpr, f *luacats.Member) {
	for i, arg := range call.Args {
		switch {
		case i >= len(f.Params):
			if !is[*ast.NilExpr](arg) && !is[*ast.Comma3Expr](arg) { // Those may give no value.
				if p := c.report(arg, "%s takes at most %d argument", f.Name, len(f.Params)); p != nil && len(f.Params) != 1 {
					p.Message += "s"
				}
				return
			}
		case f.Params[i].Name == "...":
			return
		case is[*ast.StringExpr](arg) && f.Params[i].Type == "function":
			if p := c.report(arg, "%s needs a function, not a string", f.Name); p != nil && f.Title == "bridge.spawn" {
				p.Hint = LaunchHint
			}
		default:
			c.choice(f, arg, c.choices(f.Params[i].Type))
		}
	}
}

// choices returns the strings that a type allows, alone or in a list, or nil if it allows any.
func (c *checker) choices(typ string) (all []string) {
	for part := range strings.SplitSeq(typ, "|") {
		var some []string
		if class := c.api.Classes[strings.TrimSuffix(part, "[]")]; class != nil && class.Alias != "" {
			some = c.choices(class.Alias)
		} else if strings.HasPrefix(part, `"`) {
			some = []string{strings.Trim(part, `"`)}
		}
		if some == nil {
			return nil
		}
		all = append(all, some...)
	}
	return all
}

func (c *checker) choice(f *luacats.Member, arg ast.Expr, choices []string) {
	switch e := arg.(type) {
	case *ast.TableExpr:
		for _, field := range e.Fields {
			c.choice(f, field.Value, choices)
		}
	case *ast.StringExpr:
		if choices == nil || slices.Contains(choices, e.Value) {
			return
		}
		if p := c.report(e, "%s does not take '%s'", f.Name, e.Value); p != nil {
			p.Hint = "it takes " + strings.Join(slices.Compact(slices.Sorted(slices.Values(choices))), ", ")
		}
	}
}
