package compiler

import (
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"tmux-bridge/engine/lua51"
)

// repairer walks a syntax tree once and rewrites what gopher-lua would miscompile. The locals it
// adds have names in brackets, which cannot occur in a script.
type repairer struct {
	source        string
	locals        []local   // those in scope, outermost first
	functionStart int       // where the current function's locals begin
	loop          *loop     // the innermost loop of the current function
	constants     constants // of the current function
	depth         int
	operands      []string // see tag
	helperPrefix  string   // see helper
	err           *lua51.Error
}

type local struct {
	name string
	loop *loop // the loop that it is declared in
}

// maxSyntaxDepth keeps a deeply nested chunk from exhausting Go's stack.
const maxSyntaxDepth = 1000

func (r *repairer) refuse(node ast.PositionHolder, what string) {
	if r.err == nil {
		r.err = syntaxError(r.source, node.Line()&lineMask, what)
	}
}

func (r *repairer) declare(names ...string) {
	for _, name := range names {
		r.locals = append(r.locals, local{name, r.loop})
	}
}

// resolve returns the index of a variable in r.locals, or -1 for a global.
func (r *repairer) resolve(name string) int {
	for i, l := range slices.Backward(r.locals) {
		if l.name == name {
			return i
		}
	}
	return -1
}

func (r *repairer) block(stmts []ast.Stmt) {
	outer := len(r.locals)
	r.statements(stmts)
	r.locals = r.locals[:outer]
}

func (r *repairer) statements(stmts []ast.Stmt) {
	for i, stmt := range stmts {
		if r.descend(stmt) {
			stmts[i] = r.statement(stmt)
			r.depth--
		}
	}
}

func (r *repairer) descend(node ast.PositionHolder) bool {
	if r.depth == maxSyntaxDepth {
		r.refuse(node, "chunk has too many syntax levels")
		return false
	}
	r.depth++
	return true
}

func (r *repairer) statement(stmt ast.Stmt) ast.Stmt {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		return r.assignment(s)
	case *ast.LocalAssignStmt:
		r.localAssignment(s)
	case *ast.FuncCallStmt:
		s.Expr = r.expr(s.Expr)
	case *ast.DoBlockStmt:
		r.block(s.Stmts)
	case *ast.IfStmt:
		s.Condition = r.expr(s.Condition)
		r.block(s.Then)
		r.block(s.Else)
	case *ast.WhileStmt:
		r.while(s)
	case *ast.RepeatStmt:
		s.Stmts = r.loopBody(s, nil, s.Stmts, &s.Condition)
	case *ast.NumberForStmt:
		r.numericFor(s)
	case *ast.GenericForStmt:
		return r.genericFor(s)
	case *ast.BreakStmt:
		if r.loop != nil {
			r.loop.breaks = true
		}
	case *ast.FuncDefStmt:
		if s.Name.Func != nil {
			s.Name.Func = r.expr(s.Name.Func)
			r.function(s.Func)
		} else {
			s.Name.Receiver = r.expr(s.Name.Receiver)
			if _, ok := s.Name.Receiver.(*ast.IdentExpr); ok {
				r.tag(s.Name.Receiver, r.name(s.Name.Receiver))
			}
			r.function(s.Func, "self")
		}
	case *ast.ReturnStmt:
		r.exprs(s.Exprs)
	case *ast.GotoStmt, *ast.LabelStmt:
		// gopher-lua has goto, but a jump detaches the function's captured locals.
		r.refuse(s, "Lua 5.1 has no goto; use if, break or a function")
	}
	return stmt
}

func (r *repairer) function(f *ast.FunctionExpr, implicit ...string) {
	start, loop, outer := r.functionStart, r.loop, r.constants
	r.functionStart, r.loop, r.constants = len(r.locals), nil, constants{}
	r.declare(implicit...)
	r.declare(f.ParList.Names...)
	r.statements(f.Stmts)
	r.locals, r.functionStart, r.loop, r.constants = r.locals[:r.functionStart], start, loop, outer
}

func (r *repairer) exprs(list []ast.Expr) {
	for i, e := range list {
		list[i] = r.expr(e)
	}
}

func (r *repairer) expr(expr ast.Expr) ast.Expr {
	if !r.descend(expr) {
		return expr
	}
	defer func() { r.depth-- }()
	switch e := expr.(type) {
	case *ast.IdentExpr:
		if slot := r.resolve(e.Value); slot < 0 {
			r.constant(e, e.Value)
		} else if slot < r.functionStart && r.locals[slot].loop != nil {
			r.locals[slot].loop.captures = true
		}
	case *ast.StringExpr:
		r.constant(e, e.Value)
	case *ast.NumberExpr:
		r.constant(e, e.Value)
		r.number(e)
	case *ast.AttrGetExpr:
		if name := r.field(e); mayBeSparse(e.Key) {
			return r.access("get", name, e)
		}
	case *ast.FuncCallExpr:
		if e.Func != nil {
			r.tag(e, r.name(e.Func))
			e.Func = r.expr(e.Func)
		} else {
			r.tag(e, "method '"+e.Method+"'\n"+r.name(e.Receiver))
			r.constant(e, e.Method)
			e.Receiver = r.expr(e.Receiver)
		}
		r.exprs(e.Args)
	case *ast.TableExpr:
		return r.table(e)
	case *ast.StringConcatOpExpr:
		return r.concatenation(e)
	case *ast.ArithmeticOpExpr:
		return r.arithmetic(e)
	case *ast.LogicalOpExpr:
		e.Lhs, e.Rhs = r.expr(e.Lhs), r.expr(e.Rhs)
	case *ast.RelationalOpExpr:
		e.Lhs, e.Rhs = r.expr(e.Lhs), r.expr(e.Rhs)
	case *ast.UnaryMinusOpExpr:
		r.tag(e, r.name(e.Expr))
		e.Expr = r.expr(e.Expr)
	case *ast.UnaryLenOpExpr:
		return r.length(e)
	case *ast.UnaryNotOpExpr:
		e.Expr = r.expr(e.Expr)
	case *ast.FunctionExpr:
		r.function(e)
	}
	return expr
}

// helper returns a call, with one result, of a Go function that no script can reach or replace:
// it is compiled as a string constant, which finish swaps for the function.
func (r *repairer) helper(name string, place ast.PositionHolder, args ...ast.Expr) *ast.FuncCallExpr {
	fn := at(place, &ast.StringExpr{Value: r.helperPrefix + name})
	return at(place, &ast.FuncCallExpr{Func: fn, Args: args, AdjustRet: true})
}

// finish completes the repairs in a compiled function and those inside it.
func (r *repairer) finish(proto *lua.FunctionProto) {
	r.untag(proto)
	numberBatches(proto.Code)
	n := len(r.helperPrefix)
	for i, constant := range proto.Constants {
		if s, ok := constant.(lua.LString); ok && len(s) > n && string(s[:n]) == r.helperPrefix {
			proto.Constants[i] = &lua.LFunction{IsG: true, GFunction: lua51.Operators[string(s[n:])]}
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		r.finish(inner)
	}
}

// at gives a new node the line of an old one.
func at[Node ast.PositionHolder](place ast.PositionHolder, node Node) Node {
	node.SetLine(place.Line() & lineMask)
	node.SetLastLine(place.LastLine())
	return node
}

func variable(place ast.PositionHolder, name string) ast.Expr {
	return at(place, &ast.IdentExpr{Value: name})
}

func integer(place ast.PositionHolder, n int) ast.Expr {
	return at(place, &ast.NumberExpr{Value: strconv.Itoa(n)})
}

// single cuts a call or ... down to one value, as brackets do.
func single(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.FuncCallExpr:
		e.AdjustRet = true
	case *ast.Comma3Expr:
		e.AdjustRet = true
	}
	return expr
}

func isMultiple(expr ast.Expr) bool {
	switch e := expr.(type) {
	case *ast.FuncCallExpr:
		return !e.AdjustRet
	case *ast.Comma3Expr:
		return !e.AdjustRet
	}
	return false
}
