package engine

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"tmux-bridge/engine/lua51"
)

// ExitCode returns the status that a process should end with after err.
func ExitCode(err error) int {
	if code, ok := errors.AsType[Exit](err); ok {
		return int(code)
	}
	failure, ok := errors.AsType[*Error](err)
	switch {
	case err == nil:
		return 0
	case ok && failure.Kind == "timeout":
		return 124
	case ok && failure.Kind == "interrupted":
		return 130
	}
	return 1
}

// Report prints err on Stderr: see Explain.
func (e *Engine) Report(err error, located bool) {
	_, _ = io.WriteString(e.Stderr, e.Explain(err, located))
}

// Explain returns an error as a user should see it, or "" for nil or an Exit. A
// mistake in a user's script shows its file, line number and source line. With located,
// every error does.
func (e *Engine) Explain(err error, located bool) string {
	if _, exit := errors.AsType[Exit](err); exit || err == nil {
		return ""
	}
	failure := e.Describe(err)
	message, source, hint := failure.Message, "", failure.Hint
	if frame, ok := userFrame(failure.Stack); ok && (located || failure.Kind == "" || failure.Kind == "argument") {
		// error(text, 2) has already named another place.
		named := false
		for _, candidate := range failure.Stack {
			if strings.HasPrefix(message, candidate.Prefix()) && !isBundled(candidate.Source) {
				frame, named = candidate, true
				break
			}
		}
		if !named && !strings.HasPrefix(message, frame.Source+":") {
			message = frame.Prefix() + message
		}
		if line := e.Library.line(frame); line != "" {
			source = fmt.Sprintf("  %d | %s\n", frame.Line, line)
		}
		if hint == "" {
			hint = e.misspelling(message, frame)
		}
	}
	text := "error: " + message + "\n" + source
	for line := range strings.Lines(failure.Detail) {
		text += strings.TrimRight("  "+line, " \n") + "\n"
	}
	if hint != "" {
		text += "hint: " + hint + "\n"
	}
	return Printable(text)
}

func userFrame(stack []lua51.Frame) (lua51.Frame, bool) {
	for _, frame := range stack {
		if !isBundled(frame.Source) {
			return frame, true
		}
	}
	return lua51.Frame{}, false
}

// Printable replaces control characters, except newlines and tabs.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
