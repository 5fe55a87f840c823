// Package compiler compiles Lua 5.1 for gopher-lua. It rewrites the syntax tree wherever gopher-lua
// would generate wrong code, and then patches the bytecode. ../stock_test.go shows the need for each repair.
package compiler

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"tmux-bridge/engine/lua51"
)

// Parse returns the syntax tree of source as written. It accepts a byte order mark, CRLF and a
// shebang. The error is an *Error, as from Compile.
func Parse(source []byte, name string) ([]ast.Stmt, error) {
	if isUTF16(source) {
		return nil, syntaxError(name, 1, "the file is UTF-16; save it as UTF-8")
	}
	source = bytes.TrimPrefix(source, []byte("\xef\xbb\xbf"))
	if bytes.HasPrefix(source, []byte("#")) {
		source = append([]byte("-- "), source...)
	}
	chunk, err := parse.Parse(bytes.NewReader(source), name)
	if err == nil {
		return chunk, nil
	}
	bad, ok := errors.AsType[*parse.Error](err)
	if !ok {
		return nil, syntaxError(name, 1, err.Error())
	}
	what := strings.Replace(strings.ToLower(bad.Message), "parse error", "syntax error", 1)
	if bad.Pos.Line == parse.EOF {
		lastLine := 1 + bytes.Count(bytes.TrimRight(source, "\r\n"), []byte("\n"))
		return nil, syntaxError(name, lastLine, what+" near '<eof>'")
	}
	if what == "unterminated string" && bad.Pos.Column == 0 {
		bad.Pos.Line-- // the scanner has already passed the end of the line
	}
	near, _, _ := strings.Cut(bad.Token, "\n")
	if what == "invalid token" && near >= "\x80" {
		return nil, syntaxError(name, bad.Pos.Line, "a character outside ASCII, such as a curly quote, is not in a string")
	}
	return nil, syntaxError(name, bad.Pos.Line, fmt.Sprintf("%s near '%.40s'", what, near))
}

func isUTF16(source []byte) bool {
	if len(source) < 2 {
		return false
	}
	start := string(source[:2])
	return start == "\xff\xfe" || start == "\xfe\xff" || (start[0] == 0) != (start[1] == 0)
}

// Compile parses, repairs and compiles source. A syntax error is an *Error whose Value reads
// "name:line: what" and whose Stack is that place. The result may be shared between states.
func Compile(source []byte, name string) (*lua.FunctionProto, error) {
	chunk, err := Parse(source, name)
	if err != nil {
		return nil, err
	}
	return CompileTree(chunk, name)
}

// CompileTree is Compile for what Parse returns, which it modifies.
func CompileTree(chunk []ast.Stmt, name string) (*lua.FunctionProto, error) {
	r := &repairer{source: name, helperPrefix: "\x00" + strconv.FormatUint(rand.Uint64(), 36)}
	if r.block(chunk); r.err != nil {
		return nil, r.err
	}
	proto, err := lua.Compile(chunk, name)
	if err != nil {
		bad := err.(*lua.CompileError)
		return nil, syntaxError(name, max(1, bad.Line&lineMask), bad.Message)
	}
	r.finish(proto)
	return proto, nil
}

func syntaxError(name string, line int, what string) *lua51.Error {
	place := lua51.Frame{Source: name, Line: line}
	return &lua51.Error{Value: lua.LString(place.Prefix() + what), Stack: []lua51.Frame{place}}
}
