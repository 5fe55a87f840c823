package tmux

import (
	"fmt"
	"testing"
)

func TestWords(t *testing.T) {
	for capture, want := range map[string]string{
		"  one  two":                    "[one 2-5][two 7-10]",
		"❯\u00a0字字 e\u0301x":            "[❯ 0-1][字字 2-6][e\u0301x 7-9]",
		"│text█":                        "[│ 0-1][text 1-5][█ 5-6]",
		"a\x1b[2mb\x1b[m c":             "[a 0-1][b 1-2][c 3-4]",
		"> \x1b[7m \x1b[m x":            "[> 0-1][  2-3][x 4-5]",
		"> \x1b[7m":                     "[> 0-1][  2-3]", // tmux trims the caret's blank
		"\x1b[7m chosen \x1b[m\u200b x": "[chosen 1-7][x 9-10]",
	} {
		got := ""
		for _, word := range Words(ParseStyled(capture)[0]) {
			got += fmt.Sprintf("[%s %d-%d]", word.Text, word.X, word.Stop)
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", capture, got, want)
		}
	}
}
