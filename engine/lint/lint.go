// Package lint finds misspelt names and wrong calls in a Lua chunk, without running
// it. It reports nothing about a value whose type is uncertain.
package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"tmux-bridge/engine/luacats"
)

// Globals is the class whose members are the global variables.
const Globals = "_G"

// Library is the prefix of a standard library's class name, so the library `table` differs from the type.
const Library = "_G."

// maxProblems is more than anyone reads.
const maxProblems = 200

// A Problem is a mistake on one line.
type Problem struct {
	Line    int
	Message string
	Hint    string
	// Name is the unknown name, if there is one, and Known lists the names that are valid there.
	Name  string
	Known []string
}

// Check returns a chunk's problems, by line.
func Check(chunk []ast.Stmt, api *luacats.API) []Problem {
	c := &checker{
		api: api, globals: api.Members(Globals), members: map[string]map[string]*luacats.Member{},
		assigned: map[string]bool{}, changed: map[int]bool{},
	}
	// The first pass finds what is assigned, which may be further down than its use.
	c.block(chunk)
	c.declared, c.reporting = 0, true
	c.block(chunk)
	slices.SortStableFunc(c.problems, func(a, b Problem) int { return a.Line - b.Line })
	return slices.CompactFunc(c.problems, func(a, b Problem) bool { return a.Line == b.Line && a.Message == b.Message })
}

type checker struct {
	api      *luacats.API
	globals  map[string]*luacats.Member
	members  map[string]map[string]*luacats.Member // by type
	assigned map[string]bool                       // the keys that the chunk sets, in any table
	changed  map[int]bool                          // the locals that it assigns again, by number

	scope     []local
	declared  int
	reporting bool
	problems  []Problem
}

type local struct {
	name, typ string
	number    int
}

func (c *checker) report(at ast.PositionHolder, format string, args ...any) *Problem {
	if !c.reporting || len(c.problems) >= maxProblems {
		return nil
	}
	c.problems = append(c.problems, Problem{Line: at.Line(), Message: fmt.Sprintf(format, args...)})
	return &c.problems[len(c.problems)-1]
}

func (c *checker) unknown(at ast.PositionHolder, what, name string, known map[string]*luacats.Member) *Problem {
	p := c.report(at, "%s '%s'", what, name)
	if p != nil {
		p.Name, p.Known = name, slices.Sorted(maps.Keys(known))
	}
	return p
}

// variable returns the type of a local or a global, or "".
func (c *checker) variable(e *ast.IdentExpr) string {
	if l := c.local(e.Value); l != nil {
		return l.typ
	} else if global := c.globals[e.Value]; global != nil {
		return global.Type
	}
	if p := c.unknown(e, "undefined global", e.Value, c.globals); p != nil {
		for _, l := range c.scope {
			p.Known = append(p.Known, l.name)
		}
	}
	return ""
}

// member looks a name up in a type. Scripts may test whether a standard function exists,
// so in the standard library a missing name is a problem only when it is called.
func (c *checker) member(at ast.Expr, typ, name string, called bool) *luacats.Member {
	if typ == Globals {
		return nil
	}
	members, cached := c.members[typ]
	if !cached {
		members = c.api.Members(typ)
		c.members[typ] = members
	}
	if members == nil || c.assigned[name] {
		return nil
	}
	if standard := typ == "string" || strings.HasPrefix(typ, Library); members[name] == nil && (called || !standard) {
		c.unknown(at, describe(typ)+" has no", name, members)
	}
	return members[name]
}

// describe names a type in a message: "pane" for the class bridge.Pane, "bridge.json" for that table.
func describe(typ string) string {
	if strings.HasPrefix(typ, "{") {
		return "the table"
	} else if typ == strings.ToLower(typ) {
		return typ
	}
	return strings.ToLower(typ[strings.LastIndexByte(typ, '.')+1:])
}

func (c *checker) index(e *ast.AttrGetExpr, called bool) (typ string, m *luacats.Member) {
	owner := c.expression(e.Object)
	key, named := e.Key.(*ast.StringExpr)
	if !named {
		c.expression(e.Key)
		return element(owner), nil
	}
	if m = c.member(e, owner, key.Value, called); m != nil {
		return m.Type, m
	}
	return "", nil
}

// element returns the type of a list's items.
func element(typ string) string {
	if item, ok := strings.CutSuffix(typ, "[]"); ok && !strings.Contains(item, "|") {
		return item
	}
	return ""
}

// call returns the type of the first result.
func (c *checker) call(e *ast.FuncCallExpr) string {
	var f *luacats.Member
	if field, ok := e.Func.(*ast.AttrGetExpr); ok {
		_, f = c.index(field, true)
	} else if e.Receiver != nil {
		f = c.member(e, c.expression(e.Receiver), e.Method, true)
	} else {
		c.expression(e.Func)
	}
	c.expressions(e.Args)
	switch {
	case f == nil || !f.Callable:
		return ""
	case f.Method && e.Receiver == nil:
		if len(e.Args) == 0 || isLiteral(e.Args[0]) {
			c.report(e, "'%s' is a method: call it with a colon", f.Name)
		}
	case !f.Method && e.Receiver != nil:
		c.report(e, "'%s' is not a method: call it with a dot", f.Name)
	default:
		c.options(f, e.Args)
		c.arguments(e, f)
	}
	return f.Result()
}

func isLiteral(e ast.Expr) bool {
	return is[*ast.StringExpr](e) || is[*ast.NumberExpr](e) || is[*ast.TableExpr](e) || is[*ast.FunctionExpr](e)
}

// options checks the keys of a table constructor that is passed as f's options. The caller
// may have left out an optional number or string just before it.
func (c *checker) options(f *luacats.Member, args []ast.Expr) {
	last := len(f.Params) - 1
	if len(args) == 0 || last < 0 || f.Params[last].Name != "options" {
		return
	}
	early := len(args) == last && f.Params[last-1].Optional &&
		slices.Contains([]string{"integer", "number", "string"}, f.Params[last-1].Type)
	table, written := args[len(args)-1].(*ast.TableExpr)
	known := c.api.Members(f.Params[last].Type)
	if !written || known == nil || len(args) != last+1 && !early {
		return
	}
	for _, field := range table.Fields {
		if key, ok := field.Key.(*ast.StringExpr); ok && known[key.Value] == nil {
			c.unknown(field.Value, f.Name+" has no option", key.Value, known)
		}
	}
}
