package tmux

import "strings"

// A Command is one tmux command and its arguments. Every argument reaches tmux
// byte for byte; none may contain NUL.
type Command []string

// join writes commands as one line of tmux's language. When one of them fails,
// tmux drops the rest of the line.
func join(commands ...Command) string {
	var line strings.Builder
	for i, command := range commands {
		if i > 0 {
			line.WriteString(" ; ")
		}
		for j, word := range command {
			if j > 0 {
				line.WriteByte(' ')
			}
			quote(&line, word)
		}
	}
	return line.String()
}

func quote(line *strings.Builder, word string) {
	line.Grow(len(word) + 2)
	line.WriteByte('"')
	for i := range len(word) {
		switch c := word[i]; {
		case c == '"' || c == '\\' || c == '$' || c == '~':
			line.WriteByte('\\')
			line.WriteByte(c)
		case c < ' ' || c == 0xff: // tmux's lexer takes 0xff for the end of the file.
			line.Write([]byte{'\\', '0' + c>>6, '0' + c>>3&7, '0' + c&7})
		default:
			line.WriteByte(c)
		}
	}
	line.WriteByte('"')
}

// EscapeFormat returns the format that expands to text, for the arguments that
// tmux expands: names, titles, folders and messages.
func EscapeFormat(text string) string {
	var format strings.Builder
	for {
		start := strings.IndexByte(text, '#')
		if start < 0 {
			return format.String() + text
		}
		rest := strings.TrimLeft(text[start:], "#")
		end := len(text) - len(rest)
		format.WriteString(text[:end])
		// tmux copies a run of # that ends in [ unchanged.
		if !strings.HasPrefix(rest, "[") {
			format.WriteString(text[start:end])
		}
		text = rest
	}
}

// equals returns a format that is true when variable has that value.
func equals(variable, value string) string {
	if strings.ContainsAny(value, "#,}") {
		value = strings.NewReplacer("#", "##", ",", "#,", "}", "#}").Replace(value)
	}
	return "#{==:#{" + variable + "}," + value + "}"
}

// roughlyEquals returns a format that is true when variable has that value, and for
// some similar values. It narrows a list without putting the user's text in a format.
func roughlyEquals(variable, value string) string {
	letters := strings.FieldsFunc(value, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
	return "#{m:*" + strings.Join(letters[:min(len(letters), 4)], "*") + "*,#{" + variable + "}}"
}

func not(condition string) string { return "#{?" + condition + ",0,1}" }

// allOf returns a format that is true when each of the conditions is.
func allOf(conditions ...string) string {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return "#{&&:" + conditions[0] + "," + allOf(conditions[1:]...) + "}"
}
