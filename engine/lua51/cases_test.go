package lua51_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// scriptCase is a row of a table in testdata: a program and what it prints, white space folded.
type scriptCase struct{ name, source, want string }

func readCases(t testing.TB, pattern string) []scriptCase {
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern))
	if len(paths) == 0 {
		t.Fatalf("no testdata/%s", pattern)
	}
	var cases []scriptCase
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
			cells := strings.Split(row, "\t")
			if len(cells) != 3 {
				t.Fatalf("%s: want name, source and output in %q", path, row)
			}
			cases = append(cases, scriptCase{strings.TrimSuffix(filepath.Base(path), ".tsv") + "/" + cells[0], cells[1], fold(cells[2])})
		}
	}
	return cases
}

func TestCases(t *testing.T) {
	for _, c := range readCases(t, "*.tsv") {
		t.Run(c.name, func(t *testing.T) {
			if got := fold(output(c.source)); got != c.want {
				t.Errorf("%s\n got: %s\nwant: %s", c.source, got, c.want)
			}
		})
	}
}
