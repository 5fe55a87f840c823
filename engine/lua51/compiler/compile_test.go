package compiler

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/gopher-lua/ast"

	"tmux-bridge/engine/lua51"
)

func TestSyntaxErrors(t *testing.T) {
	for source, want := range map[string]string{
		"x = 1\nx = = 2":                        "f.lua:2: syntax error near '='",
		"if x then\n  y()\n":                    "f.lua:2: syntax error near '<eof>'",
		"\nx = 'abc\ny = 2":                     "f.lua:2: unterminated string near 'abc'",
		"x = 1\nif x != 2 then end":             "f.lua:2: invalid token near '!'",
		"print(“hi”)":                           "f.lua:1: a character outside ASCII, such as a curly quote, is not in a string",
		"x = 1e+\ny = 2":                        "f.lua:1: malformed number near '1e+'",
		"\n\nbreak":                             "f.lua:3: no loop to break",
		"goto on\n::on::":                       "f.lua:1: Lua 5.1 has no goto; use if, break or a function",
		"\xff\xfex\x00":                         "f.lua:1: the file is UTF-16; save it as UTF-8",
		"x\x00=\x001\x00":                       "f.lua:1: the file is UTF-16; save it as UTF-8",
		"x = " + strings.Repeat("#", 1e5) + "x": "f.lua:1: chunk has too many syntax levels",
	} {
		_, err := Compile([]byte(source), "f.lua")
		bad, ok := errors.AsType[*lua51.Error](err)
		if !ok || bad.Error() != want || !strings.HasPrefix(want, bad.Stack[0].Prefix()) {
			t.Errorf("%.30q: got %v, want %s", source, err, want)
		}
	}
}

func TestTooManyConstantsAreRefused(t *testing.T) {
	var same, different strings.Builder
	for i := range 100_000 {
		same.WriteString("f('x')\n")
		different.WriteString("f('" + strconv.Itoa(i) + "')\n")
	}
	if _, err := Compile([]byte(same.String()), "t"); err != nil {
		t.Error(err)
	}
	if _, err := Compile([]byte(different.String()), "t"); err == nil || !strings.Contains(err.Error(), "different constants") {
		t.Error(err)
	}
}

func TestParseDoesNotRewrite(t *testing.T) {
	chunk, err := Parse([]byte("a, b = b, a"), "t")
	if err != nil {
		t.Fatal(err)
	}
	if s, ok := chunk[0].(*ast.AssignStmt); !ok || len(s.Lhs) != 2 {
		t.Errorf("got %#v", chunk[0])
	}
}
