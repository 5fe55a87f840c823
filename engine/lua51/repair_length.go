package lua51

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// length turns # into a call of lengthOperator. gopher-lua's own steps over every slot that was
// ever cleared at the end of a list, so emptying one with t[#t] = nil is quadratic.
func (r *repairer) length(e *ast.UnaryLenOpExpr) ast.Expr {
	name := r.name(e.Expr)
	call := r.helper("length", e, single(r.expr(e.Expr)))
	r.tag(call, name)
	return call
}

func lengthOperator(L *lua.LState) int {
	switch value := L.Get(1).(type) {
	case lua.LString:
		return push(L, lua.LNumber(len(value)))
	case *lua.LTable:
		return push(L, lua.LNumber(length(value)))
	default:
		if L.GetMetaField(value, "__len") == lua.LNil {
			operandError(L, "get length of", 1)
		}
		return push(L, L.CallMeta(value, "__len"))
	}
}

// length is #table. It drops the cleared slots at the end, so that they are passed only once.
func length(table *lua.LTable) int {
	n := table.Len()
	if n == 0 {
		table.RawSetInt(1, lua.LTrue) // something to stop at
	}
	last := lua.LNil
	for last == lua.LNil {
		last = table.Remove(-1)
	}
	if n > 0 {
		table.RawSetInt(n, last)
	}
	return n
}
