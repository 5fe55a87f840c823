package lint

import (
	"github.com/yuin/gopher-lua/ast"

	"tmux-bridge/engine/luacats"
)

// enter opens a scope, and returns what closes it.
func (c *checker) enter() (leave func()) {
	outer := len(c.scope)
	return func() { c.scope = c.scope[:outer] }
}

// declare adds locals. One keeps its type only if it is never assigned again.
func (c *checker) declare(names []string, types ...string) {
	for i, name := range names {
		l := local{name: name, number: c.declared}
		if i < len(types) && !c.changed[l.number] {
			l.typ = types[i]
		}
		c.scope, c.declared = append(c.scope, l), c.declared+1
	}
}

func (c *checker) local(name string) *local {
	for i := len(c.scope) - 1; i >= 0; i-- {
		if c.scope[i].name == name {
			return &c.scope[i]
		}
	}
	return nil
}

func (c *checker) assign(target ast.Expr) {
	switch e := target.(type) {
	case *ast.IdentExpr:
		if l := c.local(e.Value); l != nil {
			c.changed[l.number] = true
		} else {
			c.globals[e.Value] = &luacats.Member{Name: e.Value}
		}
	case *ast.AttrGetExpr:
		owner := c.expressions([]ast.Expr{e.Object, e.Key})[0]
		if key, ok := e.Key.(*ast.StringExpr); ok && owner == Globals {
			c.globals[key.Value] = &luacats.Member{Name: key.Value}
		} else if ok {
			c.assigned[key.Value] = true
		}
	}
}

// block walks statements and then, in their scope, the condition of a repeat.
func (c *checker) block(statements []ast.Stmt, until ...ast.Expr) {
	defer c.enter()()
	for _, s := range statements {
		c.statement(s)
	}
	c.expressions(until)
}

func (c *checker) statement(statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		c.expressions(s.Rhs)
		for _, target := range s.Lhs {
			c.assign(target)
		}
	case *ast.LocalAssignStmt:
		if len(s.Names) == 1 && len(s.Exprs) == 1 && is[*ast.FunctionExpr](s.Exprs[0]) {
			c.declare(s.Names) // A local function can call itself.
			c.expressions(s.Exprs)
		} else {
			c.declare(s.Names, c.expressions(s.Exprs)...)
		}
	case *ast.FuncDefStmt:
		defer c.enter()()
		if s.Name.Func != nil {
			c.assign(s.Name.Func)
		} else {
			c.assign(&ast.AttrGetExpr{Object: s.Name.Receiver, Key: &ast.StringExpr{Value: s.Name.Method}})
			c.declare([]string{"self"})
		}
		c.expression(s.Func)
	case *ast.FuncCallStmt:
		c.expression(s.Expr)
	case *ast.DoBlockStmt:
		c.block(s.Stmts)
	case *ast.WhileStmt:
		c.expression(s.Condition)
		c.block(s.Stmts)
	case *ast.RepeatStmt:
		c.block(s.Stmts, s.Condition)
	case *ast.IfStmt:
		c.expression(s.Condition)
		c.block(s.Then)
		c.block(s.Else)
	case *ast.NumberForStmt:
		defer c.enter()()
		c.expressions([]ast.Expr{s.Init, s.Limit, s.Step})
		c.declare([]string{s.Name})
		c.block(s.Stmts)
	case *ast.GenericForStmt:
		defer c.enter()()
		c.declare(s.Names, "", c.iterated(s.Exprs))
		c.block(s.Stmts)
	case *ast.ReturnStmt:
		c.expressions(s.Exprs)
	}
}

func is[Node ast.Expr](e ast.Expr) bool {
	_, ok := e.(Node)
	return ok
}

// iterated walks the head of a loop, and returns the type of the items if it is ipairs(list).
func (c *checker) iterated(head []ast.Expr) string {
	if call, ok := head[0].(*ast.FuncCallExpr); ok && len(head) == 1 && len(call.Args) == 1 {
		if name, ok := call.Func.(*ast.IdentExpr); ok && name.Value == "ipairs" && c.local("ipairs") == nil {
			return element(c.expression(call.Args[0]))
		}
	}
	c.expressions(head)
	return ""
}

func (c *checker) expressions(list []ast.Expr) []string {
	types := make([]string, len(list))
	for i, e := range list {
		types[i] = c.expression(e)
	}
	return types
}

// expression walks an expression and returns its type, or "" if that is not certain.
func (c *checker) expression(expression ast.Expr) (typ string) {
	switch e := expression.(type) {
	case *ast.StringExpr:
		return "string"
	case *ast.IdentExpr:
		return c.variable(e)
	case *ast.AttrGetExpr:
		typ, _ = c.index(e, false)
	case *ast.FuncCallExpr:
		return c.call(e)
	case *ast.FunctionExpr:
		defer c.enter()()
		c.declare(e.ParList.Names)
		c.block(e.Stmts)
	case *ast.TableExpr:
		for _, field := range e.Fields {
			c.expressions([]ast.Expr{field.Key, field.Value})
		}
	case *ast.LogicalOpExpr:
		c.expressions([]ast.Expr{e.Lhs, e.Rhs})
	case *ast.RelationalOpExpr:
		c.expressions([]ast.Expr{e.Lhs, e.Rhs})
	case *ast.StringConcatOpExpr:
		c.expressions([]ast.Expr{e.Lhs, e.Rhs})
	case *ast.ArithmeticOpExpr:
		c.expressions([]ast.Expr{e.Lhs, e.Rhs})
	case *ast.UnaryMinusOpExpr:
		c.expression(e.Expr)
	case *ast.UnaryNotOpExpr:
		c.expression(e.Expr)
	case *ast.UnaryLenOpExpr:
		c.expression(e.Expr)
	}
	return typ
}
