package lua51

import (
	"math"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// stringArithmetic returns the metamethods by which strings take part in arithmetic. Without
// them gopher-lua converts a string itself, and reads "010" as 8.
func stringArithmetic(L *lua.LState) *lua.LTable {
	return L.SetFuncs(L.CreateTable(0, 8), functions{
		"__add": arithmetic("__add", func(a, b float64) float64 { return a + b }),
		"__sub": arithmetic("__sub", func(a, b float64) float64 { return a - b }),
		"__mul": arithmetic("__mul", func(a, b float64) float64 { return a * b }),
		"__div": arithmetic("__div", func(a, b float64) float64 { return a / b }),
		"__pow": arithmetic("__pow", math.Pow),
		"__unm": func(L *lua.LState) int { return push(L, -lua.LNumber(arithmeticOperand(L, 1))) },
	})
}

// arithmetic repairs an operator. % becomes a call of modulo: gopher-lua's own gives almost 0.1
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

func modulo(a, b float64) float64 {
	return a - float64(math.Floor(a/b)*b) // the conversion forbids a fused multiply-add
}

func arithmetic(event string, operate func(a, b float64) float64) lua.LGFunction {
	return func(L *lua.LState) int {
		for n := 1; n <= 2; n++ {
			if operand := L.Get(n); !lua.LVCanConvToString(operand) {
				if method := L.GetMetaField(operand, event); method != lua.LNil {
					L.Insert(method, 1)
					L.Call(2, 1)
					return 1
				}
			}
		}
		return push(L, lua.LNumber(operate(arithmeticOperand(L, 1), arithmeticOperand(L, 2))))
	}
}

func arithmeticOperand(L *lua.LState, n int) float64 {
	number, ok := asNumber(L.Get(n))
	if !ok {
		operandError(L, "perform arithmetic on", n)
	}
	return number
}
