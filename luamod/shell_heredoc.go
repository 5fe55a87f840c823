package luamod

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	quotedDelimiter = lazyRegexp(`^(?:'([\w-]+)'|"([\w-]+)"|\\(\w+))`)
	catOpening      = lazyRegexp(`^"\$\([ \t]*cat[ \t]*<<-?[ \t]*(?:'[\w-]+'|"[\w-]+"|\\\w+)[ \t]*\n`)
)

func isHereDocument(r *syntax.Redirect) bool { return r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc }

// A hereDocument is a body, and the offsets in the source of its start and of the end of its delimiter.
type hereDocument struct {
	body       string
	start, end int
}

// hereDocument reads a here-document whose delimiter is quoted, and that every shell ends at the same line.
func (l *shellLine) hereDocument(r *syntax.Redirect) (doc hereDocument, ok bool) {
	after := int(r.Word.End().Offset())
	spelled := l.source[r.Word.Pos().Offset():after]
	if quotedDelimiter().FindString(spelled) != spelled || r.N != nil || r.Hdoc == nil {
		return doc, false
	}
	delimiter := strings.Trim(spelled, `'"\`)
	doc.start = after + strings.IndexByte(l.source[after:], '\n') + 1
	if doc.start != int(r.Hdoc.Pos().Offset()) {
		return doc, false
	}
	var body strings.Builder
	doc.end = doc.start
	for line := range strings.Lines(l.source[doc.start:]) {
		text := line
		if r.Op == syntax.DashHdoc {
			text = strings.TrimLeft(line, "\t")
		}
		// In $(…), bash also ends it at a line such as "EOF)".
		if strings.HasPrefix(text, delimiter) {
			same := l.source[doc.start:doc.end] == strings.TrimRight(r.Hdoc.Lit(), "\t")
			doc.body, doc.end = body.String(), doc.end+len(line)
			return doc, same && strings.TrimSuffix(text, "\n") == delimiter
		}
		body.WriteString(text)
		doc.end += len(line)
	}
	return doc, false
}

// quotedText returns the text of "$(cat <<'EOF' … EOF\n)", if no shell runs any of it.
func (l *shellLine) quotedText(quoted *syntax.DblQuoted) (string, bool) {
	start, end := int(quoted.Pos().Offset()), int(quoted.End().Offset())
	if len(quoted.Parts) != 1 || !catOpening().MatchString(l.source[start:end]) || quoted.Pos().Offset() < l.substitutedTo {
		return "", false
	}
	doc, ok := l.hereDocument(quoted.Parts[0].(*syntax.CmdSubst).Stmts[0].Redirs[0])
	if !ok || strings.TrimLeft(l.source[doc.end:end], " \t\n") != `)"` || strings.Contains(doc.body, "\\\n") {
		return "", false
	}
	for _, comments := range []bool{false, true} {
		at, sure := oldBashClose(l.source[doc.start:], comments)
		at += doc.start
		// After an early end, the rest is inside the double quotes. That changes no path or option if
		// it is past the first word.
		harmless := at < end && strings.ContainsAny(strings.TrimLeft(l.source[doc.start:at], "\t"), " \n") &&
			!strings.ContainsAny(l.source[at:end-1], "$`\"\\")
		if !sure || !harmless && at != len(l.source) {
			return "", false
		}
	}
	return strings.TrimRight(doc.body, "\n"), true
}

// oldBashClose returns where bash 3.2, which macOS ships, ends a $(…) that is open at the start of
// text: it pairs quotes and parentheses, and ignores here-documents. It does so twice, once with
// comments. The result is len(text) for a syntax error, after which nothing runs.
func oldBashClose(text string, comments bool) (at int, sure bool) {
	open := []byte{'('}
	for ; at < len(text); at++ {
		b, inside, rest := text[at], open[len(open)-1], text[at+1:]
		switch {
		case b == inside && b != '(', b == ')' && inside == '(':
			if open = open[:len(open)-1]; len(open) == 0 {
				return at, true
			}
		case inside == '\'':
		case b == '\\':
			at++
		case inside == '`':
		case b == '$' && inside == '(' && strings.IndexAny(rest, `'"`) == 0, // It rewrites these.
			b == '$' && inside == '"' && strings.IndexAny(rest, "({[") == 0:
			return at, false
		case b == '`', inside == '(' && (b == '(' || b == '\'' || b == '"'):
			open = append(open, b)
		case b == '#' && inside == '(' && comments && (at == 0 || strings.IndexByte(" \t\n", text[at-1]) >= 0):
			line, _, _ := strings.Cut(rest, "\n")
			at += len(line)
		}
	}
	return len(text), true
}
