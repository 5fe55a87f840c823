package luamod

import (
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// What the shell makes of a word, from the most certain to the least.
const (
	literalWord = iota
	globWord
	expandedWord
)

var wordKinds = [...]string{"literal", "glob", "expansion"}

// maxAlternatives bounds how many words the braces in one word may expand to.
const maxAlternatives = 64

// describe returns a bridge.Word.
func (l *shellLine) describe(word *syntax.Word) map[string]any {
	var text strings.Builder
	kind := l.word(&text, word.Parts, false)
	source := l.source[word.Pos().Offset():word.End().Offset()]
	if text.String() == "[" {
		kind = literalWord
	}
	// Braces expand only around a comma or a range, so HEAD@{1}..HEAD@{0} is literal.
	if hasBraces(word) {
		kind = expandedWord
	}
	described := map[string]any{"text": text.String(), "kind": wordKinds[kind], "source": source}
	if kind == expandedWord {
		if all := l.alternatives(word, source); all != nil {
			described["alternatives"] = all
		}
	}
	return described
}

var (
	braces       = lazyRegexp(`(?s)\{.*,.*\}|\{[^{}]*\.\.[^{}]*\}`)
	simpleBraces = lazyRegexp(`^([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*(?:\{[^{}]*,[^{}]*\}[^{}]*)*)$`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func hasBraces(word *syntax.Word) bool {
	var unquoted strings.Builder
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			unquoted.WriteString(lit.Value)
		}
	}
	return braces().MatchString(unquoted.String())
}

// alternatives returns the words that an expansion can become, if they are known:
// for braces that are neither nested nor mixed with quotes, and for $?, which is a number.
func (l *shellLine) alternatives(word *syntax.Word, source string) (all []any) {
	sources := []string{strings.ReplaceAll(source, "$?", "0")}
	if sources[0] == source {
		if word.Lit() == "" || strings.Contains(source, `\`) {
			return nil
		}
		sources = expandBraces(source)
	}
	for _, alternative := range sources {
		if alternative == "" {
			continue
		}
		parsed, ok := parseWord(alternative)
		if !ok || alternative == source || hasBraces(parsed) {
			return nil
		}
		var text strings.Builder
		kind := (&shellLine{source: alternative}).word(&text, parsed.Parts, false)
		if kind == expandedWord {
			return nil
		}
		all = append(all, map[string]any{"text": text.String(), "kind": wordKinds[kind], "source": alternative})
	}
	return all
}

func parseWord(source string) (*syntax.Word, bool) {
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(source)) {
		return word, err == nil && int(word.End().Offset()) == len(source)
	}
	return nil, false
}

// expandBraces returns nil if there are too many words.
func expandBraces(source string) (all []string) {
	if strings.Count(source, ",") > maxAlternatives {
		return nil
	}
	parts := simpleBraces().FindStringSubmatch(source)
	if parts == nil {
		return []string{source}
	}
	ends := expandBraces(parts[3])
	for middle := range strings.SplitSeq(parts[2], ",") {
		for _, end := range ends {
			all = append(all, parts[1]+middle+end)
		}
	}
	if len(all) > maxAlternatives {
		return nil
	}
	return all
}

// word writes parts without their quoting, and returns their kind.
func (l *shellLine) word(text *strings.Builder, parts []syntax.WordPart, quoted bool) (kind int) {
	afterVariable := false
	for i, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			if i == len(parts)-1 && p.Value == "$" { // as in "^name$"
				text.WriteByte('$')
				break
			}
			// zsh evaluates the subscript in $a[…], and applies the modifier in $a:….
			l.flagIf(afterVariable && strings.IndexAny(p.Value, "[:") == 0, "an expansion other than $NAME")
			kind = max(kind, l.unescape(text, p.Value, quoted))
		case *syntax.SglQuoted:
			if text.WriteString(p.Value); p.Dollar {
				kind = expandedWord
			}
		case *syntax.DblQuoted:
			if body, ok := l.quotedText(p); ok {
				text.WriteString(body)
			} else {
				kind = max(kind, l.word(text, p.Parts, true))
			}
		default:
			text.WriteString("$…")
			kind = expandedWord
		}
		_, afterVariable = part.(*syntax.ParamExp)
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
			l.flagIf(true, "a $ that is not in single quotes")
		case quoted:
		case b == '*' || b == '?' || b == '[' || b == '^': // zsh can read ^a as any name but a.
			kind = max(kind, globWord)
		case b == '=' && before == "" && len(source) > 1,
			b == '~' && (before == "" || strings.IndexByte("=:", before[len(before)-1]) >= 0):
			kind = expandedWord
		}
		text.WriteByte(source[i])
	}
	return kind
}
