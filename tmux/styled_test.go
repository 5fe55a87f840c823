package tmux

import (
	"reflect"
	"strings"
	"testing"
)

func TestParseStyled(t *testing.T) {
	for name, c := range map[string]struct {
		capture string
		want    [][]Span
	}{
		"nothing":    {"", [][]Span{}},
		"empty rows": {"a\n\nb\n", [][]Span{{{Text: "a"}}, nil, {{Text: "b"}}}},
		"attributes": {"\x1b[1;2ma\x1b[22;7mb\x1b[27mc", [][]Span{{
			{Text: "a", Bold: true, Dim: true}, {Text: "b", Inverse: true}, {Text: "c"},
		}}},
		"colours": {"\x1b[37;104ma\x1b[38;5;2;48;2;1;2;7mb\x1b[39mc\x1b[49;91md", [][]Span{{
			{Text: "a", FG: "37", BG: "104"},
			{Text: "b", FG: "38;5;2", BG: "48;2;1;2;7"},
			{Text: "c", BG: "48;2;1;2;7"},
			{Text: "d", FG: "91"},
		}}},
		"style carries across rows": {"\x1b[2ma\nb\x1b[mc\n", [][]Span{
			{{Text: "a", Dim: true}}, {{Text: "b", Dim: true}, {Text: "c"}},
		}},
		"underline is no colour": {"a\x1b[4:3;58;5;1mb\x1b[3;9mc", [][]Span{{{Text: "abc"}}}},
		"links":                  {"a\x1b]8;id=1;file:///m\x1b\\b\x1b]8;;\ac", [][]Span{{{Text: "abc"}}}},
		"line drawing":           {"a\x0eq\x0fé", [][]Span{{{Text: "aqé"}}}},
		"cut escapes":            {"a\x1b[38;5\nb\x1b]8;\nc\x1b", [][]Span{{{Text: "a"}}, {{Text: "b"}}, {{Text: "c"}}}},
	} {
		if got := ParseStyled(c.capture); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func FuzzParseStyled(f *testing.F) {
	f.Add("plain\n\x1b[1;38;2;1;2;3mbold\x1b]8;;x\x1b\\\n\x1b[38m\x1b[48;2m")
	f.Fuzz(func(t *testing.T, capture string) {
		lines := strings.Split(capture, "\n")
		rows := ParseStyled(capture + "\n")
		if len(rows) != len(lines) {
			t.Fatalf("%d rows from %d lines", len(rows), len(lines))
		}
		for i, row := range rows {
			var text strings.Builder
			for _, span := range row {
				if span.Text == "" || strings.Contains(span.Text, "\x1b") {
					t.Fatalf("bad span %+v", span)
				}
				text.WriteString(span.Text)
			}
			if !strings.ContainsAny(lines[i], "\x1b\x0e\x0f") && text.String() != lines[i] {
				t.Fatalf("row %q became %q", lines[i], text.String())
			}
		}
	})
}
