package lua51

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/yuin/gopher-lua/ast"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "-- first\nprint(#[[a\nb]])\nerror('here')\n"
	for name, source := range map[string]string{
		"clean":   clean,
		"BOM":     "\xef\xbb\xbf" + clean,
		"CRLF":    strings.ReplaceAll(clean, "\n", "\r\n"),
		"shebang": strings.Replace(clean, "-- first", "#!/usr/bin/env tmux-bridge", 1),
		"all":     "\xef\xbb\xbf" + strings.ReplaceAll(strings.Replace(clean, "-- first", "#!x", 1), "\n", "\r\n"),
	} {
		if got := output(source); got != "3\nerror: t:4: here\n" {
			t.Errorf("%s: %q", name, got)
		}
	}
}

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
		bad, ok := errors.AsType[*Error](err)
		if !ok || bad.Error() != want || !strings.HasPrefix(want, bad.Stack[0].prefix()) {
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

func TestLinesSurviveTheRepairs(t *testing.T) {
	for _, failing := range []string{"a, b = b, a.x", "for k in a.x do end", "for i = 1, a do end", "b = 'x' .. a", "b = a % 2",
		"while a.x do end", "b = b and a()", "a.x, b = 1, 2"} {
		if got := output("local a\nlocal b = 1\n" + failing + "\nprint(b)"); !strings.HasPrefix(got, "error: t:3: ") {
			t.Errorf("%s: %s", failing, got)
		}
	}
}

// FuzzRepair checks that any text compiles or gets a syntax error, that the repairs leave no
// trace in the line numbers, and that the code does not crash the virtual machine.
func FuzzRepair(f *testing.F) {
	for _, c := range slices.Concat(readCases(f, "cases.tsv"), readCases(f, "repairs.tsv"), readCases(f, "errors.tsv")) {
		f.Add(c.source)
	}
	f.Add(newGenerator(1).program())
	f.Fuzz(func(t *testing.T, source string) {
		proto, err := Compile([]byte(source), "t")
		if err != nil {
			if bad, ok := errors.AsType[*Error](err); !ok || bad.Stack[0].Line < 1 || strings.Contains(bad.Error(), "runtime error") {
				t.Fatalf("not a syntax error: %#v", err)
			}
			return
		}
		if last := slices.Max(proto.DbgSourcePositions); last > len(source)+2 {
			t.Fatalf("line %d is past the end", last)
		}
		// No access to files or processes, and little time to fill memory.
		const sandbox = `io, os, package, require, dofile, loadfile, debug, string.rep = nil`
		r := newRig(nil)
		if err := r.run(t.Context(), sandbox); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		defer cancel()
		if err := r.run(ctx, source); err != nil && strings.HasPrefix(err.Error(), "internal error") || strings.Contains(r.stdout.String(), "internal error") {
			t.Fatal(err, &r.stdout)
		}
	})
}
