package tmux

import (
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// A Word is a run of visible characters in one style. It fills the columns from X up to Stop.
type Word struct {
	Span
	X, Stop int
}

// Words splits a row at blanks, at changes of style, and where line drawing meets other text.
// A blank in reverse video is a word too, since programs draw their cursor that way.
func Words(row []Span) []Word {
	var words []Word
	x := 0
	for _, span := range row {
		start, open, openIsLine := 0, false, false
		for at := 0; at < len(span.Text); {
			size, width := firstCharacter(span.Text[at:])
			r, _ := utf8.DecodeRuneInString(span.Text[at:])
			blank, isLine := unicode.IsSpace(r) || width == 0, r >= '─' && r <= '▟'
			if !blank || span.Inverse && size == len(span.Text) {
				if !open || isLine != openIsLine {
					words, start = append(words, Word{Span: span, X: x}), at
				}
				last := &words[len(words)-1]
				last.Text, last.Stop = span.Text[start:at+size], x+width
			}
			open, openIsLine = !blank, isLine
			at, x = at+size, x+width
		}
	}
	return words
}

// firstCharacter returns the bytes and the columns of the first character of text.
func firstCharacter(text string) (size, width int) {
	if text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return 1, 1
	}
	character, _, width, _ := uniseg.FirstGraphemeClusterInString(text, -1)
	return len(character), width
}

// Width returns how many columns a line of text fills.
func Width(text string) (columns int) {
	for text != "" {
		size, width := firstCharacter(text)
		text, columns = text[size:], columns+width
	}
	return columns
}
