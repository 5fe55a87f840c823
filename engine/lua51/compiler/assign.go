package compiler

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// assignment evaluates into temporaries first wherever gopher-lua would write to a target too
// early (a, b = b, a), or not at all (x = t.missing and y).
func (r *repairer) assignment(s *ast.AssignStmt) ast.Stmt {
	names := make([]string, len(s.Lhs))
	for i, target := range s.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			names[i] = r.field(field)
		} else {
			r.expr(target)
		}
	}
	r.exprs(s.Rhs)
	store := func(i int, value ast.Expr) ast.Stmt {
		if field, ok := s.Lhs[i].(*ast.AttrGetExpr); ok && mayBeSparse(field.Key) {
			return at(s, &ast.FuncCallStmt{Expr: r.access("set", names[i], field, value)})
		}
		return at(s, &ast.AssignStmt{Lhs: []ast.Expr{s.Lhs[i]}, Rhs: []ast.Expr{value}})
	}
	if len(s.Lhs) == 1 && len(s.Rhs) == 1 && r.assignsSafely(s.Lhs[0], s.Rhs[0]) {
		return store(0, s.Rhs[0])
	}
	var block []ast.Stmt
	toLocal := func(e ast.Expr) ast.Expr {
		name := "(target " + strconv.Itoa(len(block)) + ")"
		block = append(block, at(s, &ast.LocalAssignStmt{Names: []string{name}, Exprs: []ast.Expr{e}}))
		return variable(s, name)
	}
	values := make([]string, len(s.Lhs))
	for i, target := range s.Lhs {
		values[i] = "(value " + strconv.Itoa(i) + ")"
		if field, ok := target.(*ast.AttrGetExpr); ok {
			field.Object = toLocal(field.Object)
			if _, constant := field.Key.(ast.ConstExpr); !constant {
				field.Key = toLocal(field.Key)
			}
		}
	}
	block = append(block, at(s, &ast.LocalAssignStmt{Names: values, Exprs: s.Rhs}))
	for i := range slices.Backward(s.Lhs) {
		block = append(block, store(i, variable(s, values[i])))
	}
	return at(s, &ast.DoBlockStmt{Stmts: block})
}

func (r *repairer) assignsSafely(target, value ast.Expr) bool {
	if field, ok := target.(*ast.AttrGetExpr); ok {
		switch field.Object.(type) {
		case *ast.IdentExpr, *ast.AttrGetExpr, *ast.FuncCallExpr:
			return true
		}
		return false // gopher-lua would use the constant's index as a register
	}
	if r.resolve(target.(*ast.IdentExpr).Value) < r.functionStart {
		return true
	}
	switch value.(type) {
	case *ast.LogicalOpExpr:
		return false
	case *ast.FuncCallExpr, *ast.Comma3Expr:
		return isMultiple(value) // in brackets, it is computed on top of the target and the locals after it
	}
	return true
}

// localAssignment keeps "local f = function" from being compiled as "local function f", whose
// body would see the new f instead of the old one.
func (r *repairer) localAssignment(s *ast.LocalAssignStmt) {
	if s.LastLine() != 0 { // the parser sets it only for "local function"
		r.declare(s.Names...)
		r.exprs(s.Exprs)
		return
	}
	r.exprs(s.Exprs)
	r.declare(s.Names...)
	if len(s.Exprs) == 1 {
		if _, ok := s.Exprs[0].(*ast.FunctionExpr); ok {
			s.Exprs = append(s.Exprs, at(s, &ast.NilExpr{}))
		}
	}
}
