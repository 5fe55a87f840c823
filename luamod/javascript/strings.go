package javascript

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// quoted returns what is between the quotes of a token.
func quoted(token []byte) string { return string(token[1 : len(token)-1]) }

// templateText is quoted for a template, in which every line ends with \n.
func templateText(token []byte) string {
	return strings.ReplaceAll(strings.ReplaceAll(quoted(token), "\r\n", "\n"), "\r", "\n")
}

// unescape decodes a string of strict code. It fails for half a surrogate pair, which UTF-8 cannot hold.
func unescape(escaped string) (string, bool) {
	var text strings.Builder
	for {
		plain, rest, found := strings.Cut(escaped, `\`)
		if text.WriteString(plain); !found {
			return text.String(), true
		}
		r, rest := escape(rest)
		if next, ok := strings.CutPrefix(rest, `\`); ok && utf16.IsSurrogate(r) {
			low, after := escape(next)
			if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
				r, rest = pair, after
			}
		}
		if utf8.ValidRune(r) {
			text.WriteRune(r)
		} else if r != lineContinuation {
			return "", false
		}
		escaped = rest
	}
}

const (
	invalidEscape    rune = -1
	lineContinuation rune = -2
)

// escape decodes what follows a backslash, and returns the text after it.
func escape(text string) (rune, string) {
	r, size := utf8.DecodeRuneInString(text)
	rest := text[size:]
	switch r {
	case 'b', 'f', 'n', 'r', 't', 'v':
		return rune("\b\f\n\r\t\v"[strings.IndexRune("bfnrtv", r)]), rest
	case '\r':
		return lineContinuation, strings.TrimPrefix(rest, "\n")
	case '\n', '\u2028', '\u2029':
		return lineContinuation, rest
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		if r != '0' || rest != "" && '0' <= rest[0] && rest[0] <= '9' {
			return invalidEscape, ""
		}
		return 0, rest
	case 'x':
		return hex(rest, 2)
	case 'u':
		if braced, ok := strings.CutPrefix(rest, "{"); ok {
			r, rest = hex(braced, strings.IndexByte(braced, '}'))
			return r, strings.TrimPrefix(rest, "}")
		}
		return hex(rest, 4)
	}
	return r, rest
}

func hex(text string, digits int) (rune, string) {
	if 0 < digits && digits <= len(text) {
		if code, err := strconv.ParseUint(text[:digits], 16, 31); err == nil {
			return rune(code), text[digits:]
		}
	}
	return invalidEscape, ""
}
