package compiler

import "github.com/yuin/gopher-lua/ast"

type loop struct {
	breaks   bool
	captures bool // a closure holds a local declared inside it
}

// loopBody repairs the body of any loop; until is the condition of a repeat.
//
// The body gets a local of its own at the start, for two reasons. gopher-lua miscompiles a jump back
// to another jump. And its break closes captured locals only if the body's outermost block has one,
// so in a loop with a break and a closure, unreachable code captures this local.
func (r *repairer) loopBody(s ast.Stmt, variables []string, body []ast.Stmt, until *ast.Expr) []ast.Stmt {
	outer, scope, this := r.loop, len(r.locals), &loop{}
	r.loop = this
	r.declare(variables...)
	r.statements(body)
	if until != nil {
		*until = r.expr(*until)
	}
	r.loop, r.locals = outer, r.locals[:scope]

	start := []ast.Stmt{at(s, &ast.LocalAssignStmt{Names: []string{"(loop)"}})}
	if this.breaks && this.captures {
		use := at(s, &ast.ReturnStmt{Exprs: []ast.Expr{variable(s, "(loop)")}})
		closure := at(s, &ast.FunctionExpr{ParList: &ast.ParList{}, Stmts: []ast.Stmt{use}})
		never := at(s, &ast.ReturnStmt{Exprs: []ast.Expr{closure}})
		start = append(start, at(s, &ast.IfStmt{Condition: at(s, &ast.FalseExpr{}), Then: []ast.Stmt{never}}))
	} else if _, numeric := s.(*ast.NumberForStmt); numeric {
		return body // a numeric for repeats by its own instruction, not by a jump
	}
	return append(start, body...)
}

// while keeps the condition, which the loop jumps back to, from starting with a jump.
func (r *repairer) while(s *ast.WhileStmt) {
	s.Condition = r.expr(s.Condition)
	switch s.Condition.(type) {
	case *ast.TrueExpr, *ast.IdentExpr:
	default:
		always := at(s, &ast.RelationalOpExpr{Operator: "==", Lhs: integer(s, 0), Rhs: integer(s, 0)})
		s.Condition = at(s, &ast.LogicalOpExpr{Operator: "and", Lhs: always, Rhs: s.Condition})
	}
	s.Stmts = r.loopBody(s, nil, s.Stmts, nil)
}

// genericFor evaluates the iterator triple into locals: gopher-lua sizes it by the number of loop
// variables.
func (r *repairer) genericFor(s *ast.GenericForStmt) ast.Stmt {
	r.exprs(s.Exprs)
	triple := at(s, &ast.LocalAssignStmt{Names: []string{"(next)", "(state)", "(control)"}, Exprs: s.Exprs})
	s.Exprs = []ast.Expr{variable(s, "(next)"), variable(s, "(state)"), variable(s, "(control)")}
	s.Stmts = r.loopBody(s, s.Names, s.Stmts, nil)
	return at(s, &ast.DoBlockStmt{Stmts: []ast.Stmt{triple, s}})
}

// numericFor lets a bound be a numeric string, as in "for i = 1, arg[1]".
func (r *repairer) numericFor(s *ast.NumberForStmt) {
	for _, bound := range []*ast.Expr{&s.Init, &s.Limit, &s.Step} {
		if *bound == nil {
			continue
		}
		switch (*bound).(type) {
		case *ast.NumberExpr, *ast.ArithmeticOpExpr, *ast.UnaryLenOpExpr, *ast.UnaryMinusOpExpr:
			*bound = r.expr(*bound)
		default:
			*bound = r.helper("bound", *bound, single(r.expr(*bound)))
		}
	}
	s.Stmts = r.loopBody(s, []string{s.Name}, s.Stmts, nil)
}
