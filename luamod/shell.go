package luamod

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// maxShell also bounds the depth to which the parser recurses.
const maxShell = 64 * 1024

func defineShell(text *namespace) {
	text.define("commands(text: string)", func(c *call) int {
		var line shellLine
		line.parse(c.text(0))
		return c.push(line.commands, orNil(line.more))
	})
}

// A shellLine is the simple commands in some shell source. more names the first thing
// in it that they do not account for, or that sh, bash and zsh may read differently.
type shellLine struct {
	commands []any
	more     string
}

func (l *shellLine) note(found bool, what string) {
	if found {
		l.more = cmp.Or(l.more, what)
	}
}

func (l *shellLine) parse(source string) {
	if l.note(len(source) > maxShell, "more than 64 KiB of text"); l.more != "" {
		return
	}
	odd := func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) && r != '\n' && r != '\t' }
	l.note(strings.ContainsFunc(source, odd), "an invisible character")
	l.note(strings.Count(source, "\\\n") != strings.Count(source, " \\\n"), "a line continued inside a word")
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(source), "")
	if l.note(err != nil, "syntax that does not parse"); err == nil {
		syntax.Walk(file, l.visit)
	}
}

func (l *shellLine) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case nil, *syntax.File, *syntax.BinaryCmd, *syntax.Subshell, *syntax.Word, *syntax.Lit:
	case *syntax.Stmt:
		l.note(n.Background || n.Coprocess, "a background job")
		l.note(n.Negated, "a negation")
		l.note(n.Cmd == nil, "a redirection")
	case *syntax.CallExpr:
		var words []any
		for _, word := range n.Args {
			var text strings.Builder
			kind := l.word(&text, word.Parts, false)
			words = append(words, map[string]any{"text": text.String(), "kind": wordKinds[kind]})
		}
		if words != nil {
			l.commands = append(l.commands, words)
		}
	case *syntax.Redirect:
		l.note(n.Hdoc != nil || n.Op == syntax.WordHdoc, "a here-document")
		l.note(!opensNoFile(n), "a redirection")
	case *syntax.SglQuoted:
		l.note(n.Dollar, "$'…' quoting")
	case *syntax.DblQuoted:
		l.note(n.Dollar, `$"…" quoting`)
	case *syntax.CmdSubst:
		l.note(n.Backquotes || n.TempFile || n.ReplyVar, "a substitution other than $(…)")
	case *syntax.ParamExp:
		l.note(!isPlainVariable(n), "an expansion other than $NAME")
	case *syntax.Assign, *syntax.DeclClause:
		l.note(true, "a variable assignment")
	case *syntax.Comment: // An interactive zsh runs it.
		l.note(true, "a comment")
	case *syntax.ProcSubst:
		l.note(true, "a process substitution")
	case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause:
		l.note(true, "arithmetic")
	case *syntax.ExtGlob:
		l.note(true, "an extended glob")
	default:
		l.note(true, "a compound command")
	}
	return true
}

// opensNoFile leaves out &>, after which dash starts another command.
func opensNoFile(r *syntax.Redirect) bool {
	standard := func(fd string) bool { return fd == "0" || fd == "1" || fd == "2" }
	if r.N != nil && !standard(r.N.Value) {
		return false
	}
	switch r.Op {
	case syntax.DplOut:
		return standard(r.Word.Lit())
	case syntax.RdrOut, syntax.AppOut, syntax.RdrIn:
		return r.Word.Lit() == "/dev/null"
	default:
		return false
	}
}

func isPlainVariable(p *syntax.ParamExp) bool {
	if p.Param == nil || !syntax.ValidName(p.Param.Value) && p.Param.Value != "?" {
		return false
	}
	around := int(p.End().Offset()-p.Pos().Offset()) - len(p.Param.Value)
	return p.Short && around == len("$") || !p.Short && around == len("${}")
}

// What the shell makes of a word, from the most certain to the least.
const (
	literalWord = iota
	globWord
	expandedWord
)

var wordKinds = [...]string{"literal", "glob", "expansion"}

// word writes parts without their quoting, and returns their kind.
func (l *shellLine) word(text *strings.Builder, parts []syntax.WordPart, quoted bool) (kind int) {
	afterVariable := false
	for i, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			if quoted && i == len(parts)-1 && p.Value == "$" { // as in "^name$"
				text.WriteByte('$')
				break
			}
			// zsh evaluates the subscript in $a[…], and applies the modifier in $a:….
			l.note(afterVariable && strings.IndexAny(p.Value, "[:") == 0, "an expansion other than $NAME")
			kind = max(kind, l.unescape(text, p.Value, quoted))
		case *syntax.SglQuoted:
			if text.WriteString(p.Value); p.Dollar {
				kind = expandedWord
			}
		case *syntax.DblQuoted:
			kind = max(kind, l.word(text, p.Parts, true))
		default:
			text.WriteString("$…")
			kind = expandedWord
		}
		_, afterVariable = part.(*syntax.ParamExp)
	}
	if text.String() == "[" || text.String() == "{}" {
		return literalWord
	}
	return kind
}

func (l *shellLine) unescape(text *strings.Builder, source string, quoted bool) (kind int) {
	for i := 0; i < len(source); i++ {
		b, before := source[i], text.String()
		switch {
		case b == '\\' && i+1 < len(source) && (!quoted || strings.IndexByte("$`\"\\", source[i+1]) >= 0):
			i++
		case b == '$': // Only zsh gives $=a and $~a a meaning.
			l.note(true, "a $ that is not in single quotes")
		case quoted:
		case b == '*' || b == '?' || b == '[':
			kind = max(kind, globWord)
		case b == '{' || b == '^', b == '=' && before == "" && len(source) > 1,
			b == '~' && (before == "" || strings.IndexByte("=:", before[len(before)-1]) >= 0):
			kind = expandedWord
		}
		text.WriteByte(source[i])
	}
	return kind
}
