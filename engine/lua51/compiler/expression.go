package compiler

import (
	"strconv"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"tmux-bridge/engine/lua51"
)

// mayBeSparse is true of a key that may be a large integer, which needs ../sparse.go.
func mayBeSparse(key ast.Expr) bool {
	switch e := key.(type) {
	case *ast.StringExpr:
		return false
	case *ast.NumberExpr:
		n, _ := lua51.ParseNumber(e.Value)
		return n >= lua51.NearKeys
	}
	return true
}

// field repairs the parts of t[k], and returns the name of t.
func (r *repairer) field(e *ast.AttrGetExpr) string {
	name := r.name(e.Object)
	r.tag(e, name)
	e.Object, e.Key = r.expr(e.Object), r.expr(e.Key)
	return name
}

// access returns a call of the helper "get" or "set" in place of t[k].
func (r *repairer) access(helper, name string, e *ast.AttrGetExpr, value ...ast.Expr) ast.Expr {
	args := append([]ast.Expr{e.Object, e.Key}, value...)
	single(args[len(args)-1])
	call := r.helper(helper, e, args...)
	r.tag(call, name)
	return call
}

// concatenation turns a chain of .. into one call of the helper "concat", because gopher-lua's own
// operator writes numbers as Go does.
func (r *repairer) concatenation(e *ast.StringConcatOpExpr) ast.Expr {
	var operands []ast.Expr
	var names []string
	for rest := ast.Expr(e); rest != nil; {
		operand := rest
		if link, ok := rest.(*ast.StringConcatOpExpr); ok {
			operand, rest = link.Lhs, link.Rhs
		} else {
			rest = nil
		}
		names = append(names, r.name(operand))
		operands = append(operands, single(r.expr(operand)))
	}
	call := r.helper("concat", e, operands...)
	r.tag(call, strings.Join(names, "\n"))
	return call
}

// length turns # into a call of the helper "length". gopher-lua's own steps over every slot that was
// ever cleared at the end of a list, so emptying one with t[#t] = nil is quadratic.
func (r *repairer) length(e *ast.UnaryLenOpExpr) ast.Expr {
	name := r.name(e.Expr)
	call := r.helper("length", e, single(r.expr(e.Expr)))
	r.tag(call, name)
	return call
}

// arithmetic repairs an operator. % becomes a call of the helper "modulo": gopher-lua's own gives almost 0.1
// for 1 % 0.1.
func (r *repairer) arithmetic(e *ast.ArithmeticOpExpr) ast.Expr {
	names := r.name(e.Lhs) + "\n" + r.name(e.Rhs)
	e.Lhs, e.Rhs = r.expr(e.Lhs), r.expr(e.Rhs)
	var repaired ast.Expr = e
	if e.Operator == "%" {
		repaired = r.helper("modulo", e, e.Lhs, single(e.Rhs))
	}
	r.tag(repaired, names)
	return repaired
}

// number respells a literal that gopher-lua would read as octal or as NaN.
func (r *repairer) number(e *ast.NumberExpr) {
	if len(e.Value) == 1 {
		return
	}
	n, ok := lua51.ParseNumber(e.Value)
	if !ok {
		r.refuse(e, "malformed number near '"+strings.TrimSpace(e.Value)+"'")
	}
	e.Value = strconv.FormatFloat(n, 'g', -1, 64)
}
