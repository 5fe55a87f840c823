// Package javascript finds the tool calls in a script of Codex's code mode, without running it.
//
// The script is untrusted, so only a subset of the language is accepted. In that subset:
//
//   - The tools object appears only as tools.NAME(...), with literal arguments.
//   - Every other name is declared by the script or listed in globals.
//   - No property is assigned or deleted, so built-in objects stay as they are.
//   - Every property that is read is a number or a known name, and never one that leads to a
//     prototype or to Function. So there is no dynamic code and no global object.
//
// The script is taken to be a module, which is strict code, in a new context.
package javascript

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

const (
	maxBytes = 4 << 20
	// maxTokens bounds the parser's depth and time, which its own limits do not.
	maxTokens = 20_000
)

// A Call is one tools.NAME(...). Its arguments are JSON values, of the types that encoding/json uses.
type Call struct {
	Name      string
	Arguments []any
}

// Calls returns every call of a method of the global object that source can make, in source
// order. Each may run any number of times. The error says why the calls cannot be determined.
func Calls(source, object string) ([]Call, error) {
	if err := checkText(source); err != nil {
		return nil, err
	}
	tree, err := parseModule(source)
	if err != nil {
		return nil, err
	}
	c := checker{object: object}
	c.body(tree.List)
	if c.err != nil {
		return nil, c.err
	}
	return c.calls, nil
}

func refusal(format string, args ...any) error { return fmt.Errorf("the script "+format, args...) }

// checkText refuses what is too large to parse, and what Codex and the parser read differently.
func checkText(source string) error {
	if len(source) > maxBytes {
		return refusal("is larger than %d MiB", maxBytes>>20)
	}
	if !utf8.ValidString(source) {
		return refusal("is not valid UTF-8")
	}
	// Codex removes a pragma up to the first \n, but a comment ends at any line terminator.
	first, _, _ := strings.Cut(source, "\n")
	if strings.Contains(first, "@exec:") && strings.ContainsAny(strings.TrimSuffix(first, "\r"), "\r\u2028\u2029") {
		return refusal("has a line break inside its @exec line")
	}
	return checkTokens(source)
}

func checkTokens(source string) error {
	input := parse.NewInputString(source)
	lexer := js.NewLexer(input)
	for count, done := 0, false; !done; {
		// The parser skips HTML comments, which a module does not have.
		htmlComment := false
		switch token, text := lexer.Next(); token {
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentLineTerminatorToken:
		case js.CommentToken:
			htmlComment = !bytes.HasPrefix(text, []byte("/"))
		case js.DivToken, js.DivEqToken, js.ErrorToken:
			// Only a parser can tell a division from a regular expression, so assume the worst of the rest.
			rest := source[min(input.Offset(), len(source)):]
			htmlComment = strings.Contains(rest, "<!--") || strings.Contains(rest, "-->")
			count, done = count+len(rest), true
		default:
			count++
		}
		if htmlComment {
			return refusal("may have an HTML comment in its code")
		} else if count > maxTokens {
			return refusal("may have more than %d tokens", maxTokens)
		}
	}
	return nil
}

func parseModule(source string) (tree *js.AST, err error) {
	defer func() {
		if recover() != nil { // The parser panics on some invalid parameter lists.
			err = refusal("does not parse")
		}
	}()
	tree, err = js.Parse(parse.NewInputString(source), js.Options{})
	if syntax, ok := errors.AsType[*parse.Error](err); ok {
		return nil, refusal("does not parse at line %d", syntax.Line)
	}
	return tree, err
}

// A checker walks a script in source order. It refuses any node that it does not know.
type checker struct {
	object        string
	scope         *scope
	calls         []Call
	argumentBytes int
	err           error // the first refusal
}

func (c *checker) refuse(format string, args ...any) {
	if c.err == nil {
		c.err = refusal(format, args...)
	}
}

func (c *checker) unsupported(node js.INode) {
	what := "unusual syntax"
	switch n := node.(type) {
	case *js.LiteralExpr:
		what = "'" + string(n.Data) + "'"
	case *js.ClassDecl:
		what = "a class"
	case *js.MethodDecl:
		what = "a method, getter or setter"
	case *js.ImportStmt, *js.ImportMetaExpr:
		what = "'import'"
	case *js.WithStmt:
		what = "'with'"
	case *js.TemplateExpr:
		what = "a template tag"
	}
	c.refuse("uses %s, which cannot be checked", what)
}
