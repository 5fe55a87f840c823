package tmux

import "strings"

// A Span is a run of text in one style. FG and BG are SGR parameter strings,
// such as "37", "38;5;246" or "48;2;1;2;3", and empty for the default colour.
type Span struct {
	Text               string
	Dim, Bold, Inverse bool
	FG, BG             string
}

// ParseStyled splits the output of `capture-pane -p -e` into rows of spans.
// Style carries over from one row to the next, as tmux writes it. Links and
// other escape sequences are dropped, and neighbours in one style are joined.
func ParseStyled(capture string) [][]Span {
	rows := make([][]Span, 0, strings.Count(capture, "\n")+1)
	var style Span
	for line := range strings.Lines(capture) {
		rows = append(rows, parseStyledRow(strings.TrimSuffix(line, "\n"), &style))
	}
	return rows
}

func parseStyledRow(line string, style *Span) []Span {
	var (
		spans []Span
		open  Span // the style of text
		text  []byte
	)
	closeSpan := func() {
		if len(text) > 0 {
			open.Text, text = string(text), text[:0]
			spans = append(spans, open)
		}
	}
	wasInverse := style.Inverse
	for line != "" {
		// tmux brackets line-drawing characters with shift out and shift in.
		switch end := strings.IndexAny(line, "\x1b\x0e\x0f"); {
		case end != 0:
			if end < 0 {
				end = len(line)
			}
			if open != *style {
				closeSpan()
				open = *style
			}
			text, line, wasInverse = append(text, line[:end]...), line[end:], style.Inverse
		case line[0] == '\x1b':
			line = style.skipEscape(line[1:])
		default:
			line = line[1:]
		}
	}
	closeSpan()
	if style.Inverse && !wasInverse { // tmux trims a last blank, even one that is drawn as a cursor.
		open, text = *style, append(text, ' ')
		closeSpan()
	}
	return spans
}

// skipEscape applies the sequence that follows an ESC and returns the rest of the row.
func (s *Span) skipEscape(rest string) string {
	if rest == "" {
		return ""
	}
	switch rest[0] {
	case '[':
		for i := 1; i < len(rest); i++ {
			if rest[i] >= '@' && rest[i] <= '~' {
				if rest[i] == 'm' {
					s.applySGR(strings.Split(rest[1:i], ";"))
				}
				return rest[i+1:]
			}
		}
		return ""
	case ']':
		end := strings.IndexAny(rest, "\a\x1b")
		if end < 0 {
			return ""
		}
		// The string terminator ESC \ is dropped as an escape of its own.
		return strings.TrimPrefix(rest[end:], "\a")
	}
	return rest[1:]
}

func (s *Span) applySGR(params []string) {
	for len(params) > 0 {
		code, n := params[0], 1
		if (code == "38" || code == "48" || code == "58") && len(params) > 1 {
			if n = 3; params[1] == "2" {
				n = 5
			}
			n = min(n, len(params))
		}
		switch {
		case code == "" || code == "0":
			*s = Span{}
		case code == "1":
			s.Bold = true
		case code == "2":
			s.Dim = true
		case code == "22":
			s.Bold, s.Dim = false, false
		case code == "7" || code == "27":
			s.Inverse = code == "7"
		case code == "39":
			s.FG = ""
		case code == "49":
			s.BG = ""
		case len(code) == 2 && (code[0] == '3' || code[0] == '9'):
			s.FG = strings.Join(params[:n], ";")
		case len(code) == 2 && code[0] == '4', len(code) == 3 && code[:2] == "10":
			s.BG = strings.Join(params[:n], ";")
		}
		params = params[n:]
	}
}
