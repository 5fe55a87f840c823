package javascript

import (
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// literal returns the value of an argument after JSON.stringify, which is how Codex passes it on.
// Objects must be written in the call itself, where nothing can change them.
func (c *checker) literal(node js.IExpr) (any, bool) {
	switch n := node.(type) {
	case *js.ArrayExpr:
		list := make([]any, len(n.List))
		for i, element := range n.List {
			var ok bool
			if list[i], ok = c.literal(element.Value); !ok || element.Spread {
				return nil, false
			}
		}
		return list, true
	case *js.ObjectExpr:
		return c.literalObject(n)
	}
	value, ok := c.primitive(node)
	if text, isText := value.(string); isText {
		// A constant can be used many times.
		if c.argumentBytes += len(text); c.argumentBytes > maxBytes {
			c.refuse("has more than %d MiB of arguments", maxBytes>>20)
		}
	}
	return value, ok
}

// literalObject leaves out the fields that are null or undefined, as a Lua table does.
func (c *checker) literalObject(object *js.ObjectExpr) (any, bool) {
	fields, seen := map[string]any{}, map[string]bool{}
	for _, property := range object.List {
		if property.Name == nil || property.Name.Computed != nil || property.Init != nil {
			return nil, false
		}
		var key string
		var ok bool
		switch name := property.Name.Literal; name.TokenType {
		case js.IdentifierToken:
			key, ok = c.identifier(name.Data), true
		case js.StringToken:
			key, ok = unescape(quoted(name.Data))
		}
		value, isLiteral := c.literal(property.Value)
		if !ok || !isLiteral || key == "__proto__" || key == "toJSON" {
			return nil, false
		}
		if seen[key] {
			c.refuse("gives the key %.40q twice", key)
		}
		if seen[key] = true; value != nil {
			fields[key] = value
		}
	}
	return fields, true
}

// primitive returns the value of a literal or a constant that is no object. Undefined is nil.
func (c *checker) primitive(node js.IExpr) (any, bool) {
	switch n := node.(type) {
	case *js.Var:
		if v := c.lookup(n); v != nil {
			return v.constant, v.isConstant
		}
		return nil, isName(n, "undefined")
	case *js.GroupExpr:
		return c.primitive(n.X)
	case *js.UnaryExpr:
		value, _ := c.primitive(n.X)
		if magnitude, ok := value.(float64); ok && n.Op == js.NegToken {
			return -magnitude, true
		}
	case *js.TemplateExpr:
		if len(n.List) == 0 && n.Tag == nil {
			return stringValue(templateText(n.Tail))
		} else if len(n.List) == 0 && c.isMember(n.Tag, "String", "raw") {
			return templateText(n.Tail), true
		}
	case *js.LiteralExpr:
		switch n.TokenType {
		case js.StringToken:
			return stringValue(quoted(n.Data))
		case js.TrueToken, js.FalseToken:
			return n.TokenType == js.TrueToken, true
		case js.NullToken:
			return nil, true
		case js.IntegerToken, js.DecimalToken:
			if value, err := strconv.ParseFloat(strings.ReplaceAll(string(n.Data), "_", ""), 64); err == nil {
				return value, true
			}
		case js.HexadecimalToken, js.OctalToken, js.BinaryToken:
			if value, err := strconv.ParseUint(string(n.Data), 0, 53); err == nil {
				return float64(value), true
			}
		}
	}
	return nil, false
}

func stringValue(escaped string) (any, bool) {
	if text, ok := unescape(escaped); ok {
		return text, true
	}
	return nil, false
}
