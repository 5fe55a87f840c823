package cli

import (
	"os"
	"strings"
	"unicode"
)

// shellWords splits an unfinished command line as a shell would, and runs none of it.
// The last word is the one at the cursor, and quote is its unclosed quote character, or 0.
func shellWords(line string) (words []string, quote byte) {
	var word []byte
	started := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && quote != '\'':
			if i++; i == len(line) || line[i] == '\n' {
				continue
			} else if quote == '"' && !strings.Contains("$`\"\\", line[i:i+1]) {
				word = append(word, c)
			}
			word = append(word, line[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && (c == ' ' || c == '\t' || c == '\n'):
			if started {
				words = append(words, string(word))
			}
			word, started = nil, false
			continue
		case quote == 0 && !started && strings.HasPrefix(line[i:], "~/"):
			word = append(word, os.Getenv("HOME")...)
		case quote != '\'' && c == '$' && variableAt(line[i:]) != "":
			variable := variableAt(line[i:])
			word, i = append(word, os.ExpandEnv(variable)...), i+len(variable)-1
		default:
			word = append(word, c)
		}
		started = true
	}
	return append(words, string(word)), quote
}

// variableAt returns the $NAME or ${NAME} at the front of text if that is set, or "".
func variableAt(text string) string {
	rest, braced := strings.CutPrefix(text[1:], "{")
	after := strings.TrimLeftFunc(rest, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	if _, set := os.LookupEnv(rest[:len(rest)-len(after)]); !set {
		return ""
	} else if braced {
		after = strings.TrimPrefix(after, "}")
	}
	return text[:len(text)-len(after)]
}

// bashReplacement returns the quoted text that must replace tail so that line ends in word.
// bash adds no quoting itself, and its tail is only what follows an open quote or a
// character such as : or =.
func bashReplacement(word, line, tail string) string {
	kept, quote := shellWords(strings.TrimSuffix(line, tail))
	word = strings.TrimPrefix(word, kept[len(kept)-1])
	var text strings.Builder
	for _, r := range word {
		switch {
		case quote == '\'' && r == '\'', quote == '"' && r == '!':
			text.WriteString(string(quote) + `\` + string(r) + string(quote))
		case quote == '"' && strings.ContainsRune("$`\"\\", r), quote == 0 && strings.ContainsRune(" !\"#$&'()*;<>?[\\]^`{|}~", r):
			text.WriteString(`\` + string(r))
		default:
			text.WriteRune(r)
		}
	}
	if quote != 0 && strings.HasSuffix(text.String(), string(quote)) {
		text.WriteByte(quote) // bash closes the quote itself, unless it sees one there.
	}
	return text.String()
}
