package javascript

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// A kind is what is proved about a value. results[i] is safe only if i is a number,
// since a string could be "constructor". Arrays matter because they supply such numbers.
type kind int

const (
	unknown kind = iota
	number
	array
	function
)

var (
	// These call their first argument with an element and its index.
	iteratingMethods = []string{"every", "filter", "find", "findIndex", "flatMap", "forEach", "map", "some"}
	arrayMethods     = []string{"concat", "filter", "flat", "flatMap", "map", "slice"} // These return an array.
)

func (c *checker) kindOf(node js.IExpr) kind {
	switch n := node.(type) {
	case *js.Var:
		if v := c.lookup(n); v != nil && v.kind != unknown {
			v.kindUsed = true
			return v.kind
		}
	case *js.GroupExpr:
		return c.kindOf(n.X)
	case *js.LiteralExpr:
		if js.IsNumeric(n.TokenType) {
			return number
		}
	case *js.ArrayExpr:
		return array
	case *js.ArrowFunc, *js.FuncDecl:
		return function
	case *js.DotExpr:
		if c.isArrayMember(n, "length") {
			return number
		}
	case *js.CallExpr:
		if c.isArrayMember(n.X, arrayMethods...) {
			return array
		}
	case *js.UnaryExpr:
		if call, ok := n.X.(*js.CallExpr); ok && n.Op == js.AwaitToken && c.isMember(call.X, "Promise", "all", "allSettled") {
			return array
		} else if isIncrement(n.Op) || n.Op == js.NegToken || n.Op == js.PosToken {
			return number
		}
	case *js.BinaryExpr:
		switch n.Op {
		case js.SubToken, js.MulToken, js.DivToken, js.ModToken:
			return number
		case js.AddToken:
			if c.kindOf(n.Y) == number && c.kindOf(n.X) == number {
				return number
			}
		}
	}
	return unknown
}

func isIncrement(op js.TokenType) bool {
	return op == js.PreIncrToken || op == js.PostIncrToken || op == js.PreDecrToken || op == js.PostDecrToken
}

func (c *checker) isArrayMember(node js.IExpr, properties ...string) bool {
	object, property := c.member(node)
	return slices.Contains(properties, property) && c.kindOf(object) == array
}

// initialize records the kind of a variable's first value.
func (c *checker) initialize(pattern js.IBinding, k kind) {
	if v := c.lookup(pattern); v != nil && !v.reassigned {
		v.kind = k
	}
}

// assign checks an assignment whose right side has kind k. Only a number keeps its kind, as in i += 1.
func (c *checker) assign(target js.IExpr, k kind) {
	v := c.lookup(target)
	switch {
	case v == nil:
		c.refuse("assigns to something other than one of its own variables")
	case v.kind == number && k == number:
	case v.kindUsed: // A loop or a function can run this before the use.
		c.refuse("reassigns '%.40s', so its type is not known", target.String())
	default:
		v.kind, v.reassigned = unknown, true
	}
}
