package luamod

import (
	"cmp"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// maxShell also bounds the depth to which the parser recurses.
const maxShell = 64 * 1024

func defineShell(text *namespace) {
	text.define("commands(text: string)", func(c *call) int {
		line := parseShell(c.text(0))
		return c.push(line.list(), orNil(line.unsupported))
	})
}

// A shellLine is the simple commands in some shell source. unsupported names the first
// thing that they do not account for, or that sh, bash and zsh may read differently.
type shellLine struct {
	source      string
	commands    []shellCommand
	unsupported string
	// guardedTo has, for a statement, the end of the source that runs only if it succeeds.
	guardedTo map[*syntax.Stmt]uint
	piped     map[*syntax.Stmt]bool
	// The end of the latest statement that reads from a pipe, and of the latest $(…).
	pipedTo, substitutedTo uint
}

type shellCommand struct {
	words            []any
	start, guardedTo uint
	input            string
}

// list returns the words of each command. The first word also has the fields of the whole command.
func (l *shellLine) list() (all []any) {
	for i, command := range l.commands {
		first, later := command.words[0].(map[string]any), l.commands[i+1:]
		if command.input != "" {
			first["input"] = command.input
		}
		if n := sort.Search(len(later), func(j int) bool { return later[j].start >= command.guardedTo }); n > 0 {
			first["guards"] = float64(n)
		}
		all = append(all, command.words)
	}
	return all
}

func (l *shellLine) flagIf(found bool, what string) {
	if found {
		l.unsupported = cmp.Or(l.unsupported, what)
	}
}

func parseShell(source string) *shellLine {
	l := &shellLine{source: source, guardedTo: map[*syntax.Stmt]uint{}, piped: map[*syntax.Stmt]bool{}}
	if l.flagIf(len(source) > maxShell, "more than 64 KiB of text"); l.unsupported != "" {
		return l
	}
	odd := func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) && r != '\n' && r != '\t' }
	l.flagIf(strings.ContainsFunc(source, odd), "an invisible character")
	l.flagIf(strings.Count(source, "\\\n") != strings.Count(source, " \\\n"), "a line continued inside a word")
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(source), "")
	if l.flagIf(err != nil, "syntax that does not parse"); err == nil {
		syntax.Walk(file, l.visit)
	}
	return l
}

func (l *shellLine) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case nil, *syntax.File, *syntax.BinaryCmd, *syntax.Subshell, *syntax.CallExpr, *syntax.Word, *syntax.Lit:
	case *syntax.Stmt:
		l.flagIf(n.Background || n.Coprocess, "a background job")
		l.flagIf(n.Negated, "a negation")
		l.flagIf(n.Cmd == nil, "a redirection")
		l.statement(n)
	case *syntax.Redirect:
		l.flagIf(n.Op == syntax.WordHdoc, "a here-string")
		l.flagIf(!opensNoFile(n) && !isHereDocument(n), "a redirection")
	case *syntax.SglQuoted:
		l.flagIf(n.Dollar, "$'…' quoting")
	case *syntax.DblQuoted:
		l.flagIf(n.Dollar, `$"…" quoting`)
		_, isText := l.quotedText(n)
		return !isText
	case *syntax.CmdSubst:
		l.substitutedTo = max(l.substitutedTo, n.End().Offset())
		l.flagIf(n.Backquotes || n.TempFile || n.ReplyVar, "a substitution other than $(…)")
	case *syntax.ParamExp:
		l.flagIf(!isPlainVariable(n), "an expansion other than $NAME")
	case *syntax.Assign, *syntax.DeclClause:
		l.flagIf(true, "a variable assignment")
	case *syntax.Comment: // An interactive zsh runs it.
		l.flagIf(true, "a comment")
	case *syntax.ProcSubst:
		l.flagIf(true, "a process substitution")
	case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause:
		l.flagIf(true, "arithmetic")
	case *syntax.ExtGlob:
		l.flagIf(true, "an extended glob")
	default:
		l.flagIf(true, "a compound command")
	}
	return true
}

func (l *shellLine) statement(s *syntax.Stmt) {
	command := shellCommand{start: s.Pos().Offset(), guardedTo: l.guardedTo[s]}
	if l.piped[s] {
		l.pipedTo = max(l.pipedTo, s.End().Offset())
	}
	if command.start < l.pipedTo {
		command.input = "pipe"
	}
	call, isCall := s.Cmd.(*syntax.CallExpr)
	for _, r := range s.Redirs {
		if isHereDocument(r) {
			_, isText := l.hereDocument(r)
			l.flagIf(!isText || !isCall || command.start < l.substitutedTo, "a here-document that may not be plain text")
			command.input = "text"
		}
	}
	if both, ok := s.Cmd.(*syntax.BinaryCmd); ok {
		l.piped[both.Y] = both.Op == syntax.Pipe || both.Op == syntax.PipeAll
		if both.Op == syntax.AndStmt {
			l.guardedTo[both.X], l.guardedTo[both.Y] = max(command.guardedTo, both.Y.End().Offset()), command.guardedTo
		}
	}
	if isCall && len(call.Args) > 0 {
		for _, word := range call.Args {
			command.words = append(command.words, l.describe(word))
		}
		l.commands = append(l.commands, command)
	}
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
