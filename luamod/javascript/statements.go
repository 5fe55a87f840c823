package javascript

import "github.com/tdewolff/parse/v2/js"

// body checks the statements of the script or of a function.
func (c *checker) body(list []js.IStmt) {
	defer c.enter()()
	c.scope.isBody = true
	c.statements(list)
}

func (c *checker) block(block *js.BlockStmt) {
	if block != nil {
		defer c.enter()()
		c.statements(block.List)
	}
}

func (c *checker) statements(list []js.IStmt) {
	for _, statement := range list {
		c.hoist(statement)
	}
	for _, statement := range list {
		c.statement(statement)
	}
}

// branch checks the body of an if or a while, which need not be a block.
func (c *checker) branch(statement js.IStmt) { c.block(&js.BlockStmt{List: []js.IStmt{statement}}) }

func (c *checker) statement(statement js.IStmt) {
	switch s := statement.(type) {
	case nil, *js.EmptyStmt, *js.Comment, *js.DirectivePrologueStmt, *js.BranchStmt:
	case *js.ExprStmt:
		c.expressions(s.Value)
	case *js.ReturnStmt:
		c.expressions(s.Value)
	case *js.ThrowStmt:
		c.expressions(s.Value)
	case *js.VarDecl:
		c.declaration(s)
	case *js.FuncDecl:
		c.function(s)
	case *js.BlockStmt:
		c.block(s)
	case *js.IfStmt:
		c.expressions(s.Cond)
		c.branch(s.Body)
		c.branch(s.Else)
	case *js.WhileStmt:
		c.expressions(s.Cond)
		c.branch(s.Body)
	case *js.DoWhileStmt:
		c.branch(s.Body)
		c.expressions(s.Cond)
	case *js.ForStmt:
		defer c.enter()()
		c.hoist(s.Init)
		c.expressions(s.Init, s.Cond, s.Post)
		c.block(s.Body)
	case *js.ForInStmt:
		c.forEach(s.Init, s.Value, s.Body, false)
	case *js.ForOfStmt:
		call, ok := s.Value.(*js.CallExpr)
		c.forEach(s.Init, s.Value, s.Body, ok && c.isArrayMember(call.X, "entries"))
	case *js.SwitchStmt:
		c.switchStatement(s)
	case *js.TryStmt:
		c.block(s.Body)
		leave := c.enter()
		c.declare(s.Binding)
		c.pattern(js.BindingElement{Binding: s.Binding})
		c.block(s.Catch)
		leave()
		c.block(s.Finally)
	default:
		c.unsupported(s)
	}
}

func (c *checker) declaration(d *js.VarDecl) {
	for _, element := range d.List {
		c.pattern(element)
		// Only let and const cannot be read before this point. A var may start as a parameter.
		if v := c.lookup(element.Binding); v != nil && d.TokenType != js.VarToken {
			c.initialize(element.Binding, c.kindOf(element.Default))
			if d.TokenType == js.ConstToken {
				v.constant, v.isConstant = c.primitive(element.Default)
			}
		}
	}
}

// pattern checks the keys and default values in a pattern whose names are declared.
func (c *checker) pattern(element js.BindingElement) {
	switch p := element.Binding.(type) {
	case nil, *js.Var:
	case *js.BindingArray:
		for _, item := range p.List {
			c.pattern(item)
		}
		c.pattern(js.BindingElement{Binding: p.Rest})
	case *js.BindingObject:
		for _, item := range p.List {
			c.key(item.Key)
			c.pattern(item.Value)
		}
	default:
		c.unsupported(p)
	}
	c.expressions(element.Default)
}

// forEach checks a for-in or for-of loop. With indexed, each value is an [index, element] pair.
func (c *checker) forEach(target, values js.IExpr, body *js.BlockStmt, indexed bool) {
	defer c.enter()()
	if d, ok := target.(*js.VarDecl); ok {
		c.hoist(d)
		c.declaration(d)
		if pair, ok := d.List[0].Binding.(*js.BindingArray); ok && indexed && len(pair.List) > 0 {
			c.initialize(pair.List[0].Binding, number)
		}
	} else {
		c.assign(target, unknown)
	}
	c.expressions(values)
	c.block(body)
}

func (c *checker) switchStatement(s *js.SwitchStmt) {
	c.expressions(s.Init)
	var list []js.IStmt
	for _, clause := range s.List {
		list = append(append(list, &js.ExprStmt{Value: clause.Cond}), clause.List...)
	}
	c.block(&js.BlockStmt{List: list})
}

// function checks a function. Its first parameters are known to have the given kinds.
func (c *checker) function(node js.IExpr, kinds ...kind) {
	var params js.Params
	var body []js.IStmt
	switch f := node.(type) {
	case *js.ArrowFunc:
		params, body = f.Params, f.Body.List
	case *js.FuncDecl:
		params, body = f.Params, f.Body.List
	}
	defer c.enter()()
	all := &js.BindingArray{List: params.List, Rest: params.Rest}
	c.declare(all)
	for i, k := range kinds[:min(len(kinds), len(params.List))] {
		c.initialize(params.List[i].Binding, k)
	}
	c.pattern(js.BindingElement{Binding: all})
	c.body(body)
}
