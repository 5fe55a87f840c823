package main

import (
	"bufio"
	"io"
	"strings"
)

const (
	ctrlC     = 3
	ctrlD     = 4
	tab       = '\t'
	enter     = '\r'
	ctrlU     = 21
	escape    = 27
	backspace = 127
)

// An input is a key, or else a bracketed paste.
type input struct {
	key   rune
	paste string
}

// readInputs decodes a terminal's bytes until they end. Function keys are dropped.
func readInputs(terminal io.Reader, inputs chan<- input) {
	defer close(inputs)
	r := bufio.NewReader(terminal)
	for {
		key, _, err := r.ReadRune()
		if err != nil {
			return
		}
		if next, _ := r.Peek(min(r.Buffered(), 1)); key != escape || string(next) != "[" {
			inputs <- input{key: key}
			continue
		}
		_, _ = r.Discard(1)
		isFinal := func(s string) bool { return s[len(s)-1] >= '@' }
		if readUntil(r, isFinal) == "200~" {
			const end = "\x1b[201~"
			text := readUntil(r, func(s string) bool { return strings.HasSuffix(s, end) })
			inputs <- input{paste: strings.ReplaceAll(strings.TrimSuffix(text, end), "\r", "\n")}
		}
	}
}

func readUntil(r io.ByteReader, done func(string) bool) string {
	var text strings.Builder
	for {
		b, err := r.ReadByte()
		if err != nil {
			return text.String()
		}
		if text.WriteByte(b); done(text.String()) {
			return text.String()
		}
	}
}
