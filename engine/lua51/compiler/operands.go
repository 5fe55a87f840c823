package compiler

import (
	"math/bits"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Error messages name the operand at fault: "attempt to index local 'pane'". The names travel
// through the compiler as a tag in the high bits of the operation's line number, and end up in
// the prototype's DbgCalls under a negative Pc, where gopher-lua never looks.
const (
	tagShift = bits.UintSize/2 + 4
	lineMask = 1<<tagShift - 1
	maxTag   = 1<<(bits.UintSize-tagShift-1) - 1
)

// tag notes the names of an operation's operands, separated by line feeds.
func (r *repairer) tag(operation ast.Expr, names string) {
	if names != "" && len(r.operands) < maxTag {
		r.operands = append(r.operands, names)
		operation.SetLine(operation.Line()&lineMask | len(r.operands)<<tagShift)
	}
}

// name returns what Lua 5.1 calls an operand in an error message, or "".
func (r *repairer) name(operand ast.Expr) string {
	switch e := operand.(type) {
	case *ast.IdentExpr:
		switch slot := r.resolve(e.Value); {
		case slot < 0:
			return "global '" + e.Value + "'"
		case slot < r.functionStart:
			return "upvalue '" + e.Value + "'"
		}
		return "local '" + e.Value + "'"
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok && !strings.Contains(key.Value, "\n") {
			return "field '" + key.Value + "'"
		}
		return "field '?'"
	}
	return ""
}

// untag restores the line numbers of a compiled function and stores the names in DbgCalls.
func (r *repairer) untag(proto *lua.FunctionProto) {
	for pc, line := range proto.DbgSourcePositions {
		if line <= lineMask {
			continue
		}
		proto.DbgSourcePositions[pc] = line & lineMask
		proto.DbgCalls = append(proto.DbgCalls, lua.DbgCall{Pc: ^pc, Name: r.operands[line>>tagShift-1]})
	}
}
