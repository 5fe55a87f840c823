package javascript

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

var assignments = []js.TokenType{
	js.EqToken, js.AddEqToken, js.SubEqToken, js.MulEqToken, js.DivEqToken, js.ModEqToken, js.ExpEqToken,
	js.LtLtEqToken, js.GtGtEqToken, js.GtGtGtEqToken, js.BitAndEqToken, js.BitOrEqToken, js.BitXorEqToken,
	js.AndEqToken, js.OrEqToken, js.NullishEqToken,
}

func (c *checker) expressions(nodes ...js.IExpr) {
	for _, node := range nodes {
		if c.err == nil {
			c.expression(node)
		}
	}
}

func (c *checker) expression(node js.IExpr) {
	switch n := node.(type) {
	case nil:
	case *js.Var:
		c.reference(n)
	case *js.LiteralExpr:
		if n.TokenType == js.ThisToken || n.TokenType == js.SuperToken || n.TokenType == js.ImportToken {
			c.unsupported(n)
		}
	case *js.TemplateExpr:
		if n.Tag != nil && !c.isMember(n.Tag, "String", "raw") {
			c.unsupported(n)
		}
		for _, part := range n.List {
			c.expressions(part.Expr)
		}
	case *js.ArrayExpr:
		for _, element := range n.List {
			c.expressions(element.Value)
		}
	case *js.ObjectExpr:
		for _, property := range n.List {
			c.key(property.Name)
			c.expressions(property.Value, property.Init)
		}
	case *js.GroupExpr:
		c.expressions(n.X)
	case *js.CommaExpr:
		c.expressions(n.List...)
	case *js.CondExpr:
		c.expressions(n.Cond, n.X, n.Y)
	case *js.UnaryExpr:
		if n.Op == js.DeleteToken {
			c.refuse("deletes a property")
		} else if isIncrement(n.Op) {
			c.assign(n.X, number)
		}
		c.expressions(n.X)
	case *js.BinaryExpr:
		c.expressions(n.X, n.Y)
		if slices.Contains(assignments, n.Op) {
			c.assign(n.X, c.kindOf(n.Y))
		}
	case *js.DotExpr:
		object, property := c.member(n)
		if v, ok := object.(*js.Var); !ok || !slices.Contains(globalMembers, string(v.Data)+"."+property) {
			c.expressions(n.X)
			c.property(property)
		}
	case *js.IndexExpr:
		c.expressions(n.X)
		c.computedKey(n.Y)
	case *js.CallExpr:
		c.call(n)
	case *js.NewExpr:
		c.expressions(n.X)
		if n.Args != nil && isName(n.X, "Promise") {
			c.arguments(n.Args.List, function, function)
		} else if n.Args != nil {
			c.arguments(n.Args.List)
		}
	case *js.ArrowFunc:
		c.function(n)
	case *js.FuncDecl:
		defer c.enter()()
		if n.Name != nil {
			c.declare(n.Name)
		}
		c.function(n)
	case *js.VarDecl: // in the head of a for loop
		c.declaration(n)
	default:
		c.unsupported(n)
	}
}

func (c *checker) property(name string) {
	if isReflective(name) {
		c.refuse("uses the property %.40q, which can reach other code", name)
	}
}

// key checks a key of an object or of a pattern. It is nil for a spread or a method.
func (c *checker) key(key *js.PropertyName) {
	if key != nil && key.Computed != nil {
		c.computedKey(key.Computed)
	} else if key != nil && key.Literal.TokenType == js.IdentifierToken {
		c.property(c.identifier(key.Literal.Data))
	} else if key != nil {
		c.computedKey(&key.Literal)
	}
}

func (c *checker) computedKey(key js.IExpr) {
	c.expressions(key)
	value, _ := c.primitive(key)
	if name, ok := value.(string); ok {
		c.property(name)
	} else if c.kindOf(key) != number {
		c.refuse("computes a property name")
	}
}

func (c *checker) call(call *js.CallExpr) {
	args := call.Args.List
	switch object, name := c.member(call.X); {
	case isName(object, c.object):
		c.toolCall(name, args)
	case isName(call.X, "setTimeout"):
		if len(args) == 0 || args[0].Rest || c.kindOf(args[0].Value) != function {
			c.refuse("gives setTimeout something that may not be a function")
		}
		c.arguments(args)
	case c.isArrayMember(call.X, iteratingMethods...):
		c.expressions(call.X)
		c.arguments(args, unknown, number)
	default:
		c.expressions(call.X)
		c.arguments(args)
	}
}

// arguments checks those of a call. If the first is a function, it gets parameters of the given kinds.
func (c *checker) arguments(args []js.Arg, kinds ...kind) {
	for i, arg := range args {
		if i == 0 && isAnonymousFunction(arg.Value) {
			c.function(arg.Value, kinds...)
		} else {
			c.expressions(arg.Value)
		}
	}
}

// A function with a name could call itself with other arguments.
func isAnonymousFunction(node js.IExpr) bool {
	_, isArrow := node.(*js.ArrowFunc)
	f, isFunction := node.(*js.FuncDecl)
	return isArrow || isFunction && f.Name == nil
}

func (c *checker) toolCall(name string, args []js.Arg) {
	if !js.AsIdentifierName([]byte(name)) || isReflective(name) || slices.Contains(inherited, name) {
		c.refuse("calls %.40q, which is not a tool", name)
	}
	call := Call{Name: name, Arguments: []any{}}
	for _, arg := range args {
		value, ok := c.literal(arg.Value)
		if !ok || arg.Rest {
			c.refuse("computes an argument of %.40s", name)
		}
		call.Arguments = append(call.Arguments, value)
	}
	c.calls = append(c.calls, call)
}
