package lua51_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"tmux-bridge/engine/lua51"
	"tmux-bridge/engine/lua51/compiler"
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
		proto, err := compiler.Compile([]byte(source), "t")
		if err != nil {
			if bad, ok := errors.AsType[*lua51.Error](err); !ok || bad.Stack[0].Line < 1 || strings.Contains(bad.Error(), "runtime error") {
				t.Fatalf("not a syntax error: %#v", err)
			}
			return
		}
		if last := slices.Max(proto.DbgSourcePositions); last > len(source)+2 {
			t.Fatalf("line %d is past the end", last)
		}
		// No access to files or processes, and little time to fill memory.
		const sandbox = `io, os, package, require, dofile, loadfile, debug, string.rep = nil`
		h := newHost()
		if err := h.run(t.Context(), sandbox); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		defer cancel()
		if err := h.run(ctx, source); err != nil && strings.HasPrefix(err.Error(), "internal error") || strings.Contains(h.stdout.String(), "internal error") {
			t.Fatal(err, &h.stdout)
		}
	})
}
