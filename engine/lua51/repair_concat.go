package lua51

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// concatenation turns a chain of .. into one call of concatenate, because gopher-lua's own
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

// concatenate works from the right, joining each run of strings and numbers in one step.
func concatenate(L *lua.LState) int {
	for top := L.GetTop(); top > 1; top = L.GetTop() {
		first := top + 1
		for first > 1 && lua.LVCanConvToString(L.Get(first-1)) {
			first--
		}
		if first < top {
			L.Replace(first, join(L, first, top))
			L.SetTop(first)
			continue
		}
		left, right := L.Get(top-1), L.Get(top)
		method := binaryMetamethod(L, left, right, "__concat")
		if method == lua.LNil {
			if !lua.LVCanConvToString(left) {
				top--
			}
			operandError(L, "concatenate", top)
		}
		L.Insert(method, top-1)
		L.Call(2, 1)
	}
	return 1
}

func join(L *lua.LState, first, last int) lua.LString {
	parts, size := make([]string, 0, 8), 0
	for i := first; i <= last; i++ {
		part, _ := asString(L.Get(i))
		parts, size = append(parts, part), size+len(part)
	}
	checkSize(L, size)
	return lua.LString(strings.Join(parts, ""))
}

func binaryMetamethod(L *lua.LState, left, right lua.LValue, event string) lua.LValue {
	if method := L.GetMetaField(left, event); method != lua.LNil {
		return method
	}
	return L.GetMetaField(right, event)
}
