package javascript

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2/js"
)

// globals may be used in any way: none leads to dynamic code or to a prototype.
var globals = []string{
	"ALL_TOOLS", "audio", "clearTimeout", "exit", "generatedImage", "image", "load", "notify", "store", "text", "yield_control",
	"Array", "Boolean", "Date", "Error", "Infinity", "JSON", "Map", "Math", "NaN", "Number", "Promise", "RegExp", "Set", "String",
	"TypeError", "decodeURIComponent", "encodeURIComponent", "isFinite", "isNaN", "parseFloat", "parseInt", "undefined",
}

// globalMembers are the only allowed uses of their objects.
var globalMembers = []string{"Object.entries", "Object.fromEntries", "Object.keys", "Object.values", "console.error", "console.log"}

// reserved are the globals that the checker recognises by name, so a script may not declare them.
var reserved = []string{"Object", "Promise", "String", "console", "setTimeout", "undefined"}

// inherited are methods of every object. They are not tools: tools.valueOf() returns tools itself.
var inherited = []string{"hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf"}

func isReflective(property string) bool {
	return strings.HasPrefix(property, "__") || slices.Contains([]string{"callee", "caller", "constructor", "prototype"}, property)
}

type scope struct {
	parent    *scope
	variables map[string]*variable
	isBody    bool // of a function, or of the script
}

type variable struct {
	kind       kind
	kindUsed   bool // a proof depends on kind
	reassigned bool // perhaps to a value of another kind
	isConstant bool
	constant   any // a primitive value
}

// enter opens a scope, and returns the function that closes it.
func (c *checker) enter() (leave func()) {
	c.scope = &scope{parent: c.scope, variables: map[string]*variable{}}
	return func() { c.scope = c.scope.parent }
}

// lookup returns the script's variable that node names, or nil.
func (c *checker) lookup(node js.INode) *variable {
	if name, ok := node.(*js.Var); ok {
		for s := c.scope; s != nil; s = s.parent {
			if v := s.variables[string(name.Data)]; v != nil {
				return v
			}
		}
	}
	return nil
}

// identifier refuses escapes, so that each name has one spelling.
func (c *checker) identifier(text []byte) string {
	if slices.ContainsFunc(text, func(b byte) bool { return b == '\\' || b >= utf8.RuneSelf }) {
		c.refuse("has a name that is not plain ASCII")
	}
	return string(text)
}

// declare adds the names in a pattern to the innermost scope.
func (c *checker) declare(pattern js.IBinding) {
	switch p := pattern.(type) {
	case *js.Var:
		name := c.identifier(p.Data)
		if name == c.object || slices.Contains(reserved, name) || c.scope.variables[name] != nil {
			c.refuse("redeclares '%.40s'", name)
		}
		c.scope.variables[name] = &variable{}
	case *js.BindingArray:
		for _, element := range p.List {
			c.declare(element.Binding)
		}
		c.declare(p.Rest)
	case *js.BindingObject:
		for _, item := range p.List {
			c.declare(item.Value.Binding)
		}
		if p.Rest != nil {
			c.declare(p.Rest)
		}
	}
}

// hoist declares what a statement declares, which is in scope for the whole of its block.
func (c *checker) hoist(statement js.INode) {
	switch s := statement.(type) {
	case *js.FuncDecl:
		c.declare(s.Name)
	case *js.VarDecl:
		for _, element := range s.List {
			if s.TokenType == js.VarToken && !c.scope.isBody {
				c.refuse("uses 'var' in a block or a loop")
			}
			c.declare(element.Binding)
		}
	}
}

func (c *checker) reference(v *js.Var) {
	if name := c.identifier(v.Data); name == c.object {
		c.refuse("uses '%s' other than to call a tool by name", name)
	} else if c.lookup(v) == nil && !slices.Contains(globals, name) {
		c.refuse("uses '%.40s', which cannot be checked", name)
	}
}

func isName(node js.IExpr, name string) bool {
	v, ok := node.(*js.Var)
	return ok && string(v.Data) == name
}

// member splits a.b or a["b"]. It returns nil for any other node.
func (c *checker) member(node js.IExpr) (object js.IExpr, property string) {
	switch n := node.(type) {
	case *js.DotExpr:
		if name, ok := n.Y.(js.LiteralExpr); ok {
			return n.X, c.identifier(name.Data)
		}
	case *js.IndexExpr:
		if key, ok := n.Y.(*js.LiteralExpr); ok && key.TokenType == js.StringToken {
			if name, ok := unescape(quoted(key.Data)); ok {
				return n.X, name
			}
		}
	}
	return nil, ""
}

func (c *checker) isMember(node js.IExpr, object string, properties ...string) bool {
	owner, property := c.member(node)
	return isName(owner, object) && slices.Contains(properties, property)
}
