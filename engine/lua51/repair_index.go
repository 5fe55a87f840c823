package lua51

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// mayBeSparse is true of a key that the virtual machine cannot be left to use: see sparse.go.
func mayBeSparse(key ast.Expr) bool {
	switch e := key.(type) {
	case *ast.StringExpr:
		return false
	case *ast.NumberExpr:
		n, _ := parseNumber(e.Value)
		return n >= nearKeys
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

// handler returns the __index or __newindex that applies to a key that object lacks, and raises if
// the object cannot be indexed.
func handler(L *lua.LState, object lua.LValue, event string, depth int) lua.LValue {
	found := L.GetMetaField(object, event)
	switch {
	case depth == lua.MaxTableGetLoop && event == "__index":
		L.RaiseError("loop in gettable")
	case depth == lua.MaxTableGetLoop:
		L.RaiseError("loop in settable")
	case found != lua.LNil || object.Type() == lua.LTTable:
	case depth == 0:
		operandError(L, "index", 1)
	default:
		L.RaiseError("%s", attempt("index", "", object.Type().String()))
	}
	return found
}

func index(L *lua.LState, object, key lua.LValue) lua.LValue {
	for depth := 0; ; depth++ {
		if table, ok := object.(*lua.LTable); ok {
			if value := RawGet(table, key); value != lua.LNil || table.Metatable == lua.LNil {
				return value
			}
		}
		switch found := handler(L, object, "__index", depth); found.Type() {
		case lua.LTNil:
			return lua.LNil
		case lua.LTFunction:
			push(L, found, object, key)
			L.Call(2, 1)
			value := L.Get(-1)
			L.Pop(1)
			return value
		default:
			object = found
		}
	}
}

func getOperator(L *lua.LState) int {
	L.Push(index(L, L.Get(1), L.Get(2)))
	return 1
}

func setOperator(L *lua.LState) int {
	object, key, value := L.Get(1), L.Get(2), L.Get(3)
	for depth := 0; ; depth++ {
		table, ok := object.(*lua.LTable)
		found := lua.LNil
		if !ok || table.Metatable != lua.LNil && RawGet(table, key) == lua.LNil {
			found = handler(L, object, "__newindex", depth)
		}
		switch found.Type() {
		case lua.LTNil:
			RawSet(L, table, key, value)
			return 0
		case lua.LTFunction:
			push(L, found, object, key, value)
			L.Call(3, 0)
			return 0
		default:
			object = found
		}
	}
}

// A heldKey stands for a whole key in a constructor, until settle puts it in its place.
type heldKey struct{ lua.LNumber }

func holdKey(L *lua.LState) int {
	if i, ok := arrayIndex(L.Get(1)); ok && i >= nearKeys {
		return push(L, heldKey{lua.LNumber(i)})
	}
	return push(L, L.Get(1))
}

func settle(L *lua.LState) int {
	table := L.ToTable(1)
	var held []entry
	for key, value := range Pairs(table) {
		if key, ok := key.(heldKey); ok {
			held = append(held, entry{int(key.LNumber), value})
		}
	}
	for _, e := range held {
		table.RawSetH(heldKey{lua.LNumber(e.key)}, lua.LNil)
		if item(table, e.key) == lua.LNil { // An item of the list wins.
			setItem(table, e.key, e.value)
		}
	}
	return push(L, table)
}
