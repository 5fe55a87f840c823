package tmux

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var keyNames = []string{
	"enter", "escape", "tab", "btab", "space", "bspace", "up", "down", "left", "right", "home", "end",
	"ic", "insert", "dc", "delete", "npage", "pagedown", "pgdn", "ppage", "pageup", "pgup",
	"f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
	"kp0", "kp1", "kp2", "kp3", "kp4", "kp5", "kp6", "kp7", "kp8", "kp9", "kp/", "kp*", "kp-", "kp+", "kp.", "kpenter",
}

// isKeyName reports whether tmux reads a word as the name of a key. A single character
// counts as text.
func isKeyName(word string) bool {
	word = strings.ToLower(word)
	if digits, ok := strings.CutPrefix(word, "0x"); ok {
		code, err := strconv.ParseUint(digits, 16, 32)
		return err == nil && code <= unicode.MaxRune
	}
	key := strings.TrimPrefix(word, "^")
	for len(key) > 2 && key[1] == '-' && strings.Contains("cms", key[:1]) {
		key = key[2:]
	}
	return slices.Contains(keyNames, key) || key != word && utf8.RuneCountInString(key) == 1
}

// keystrokes returns the commands that type the text and press the keys. Text goes
// from a buffer, without the brackets of a paste, so a program gets the same bytes
// as from a keyboard.
func (s *Server) keystrokes(ctx context.Context, p Pane, in Input, texts *bufferSet) ([]Command, error) {
	text := in.Text
	if in.Quoted {
		text = strings.NewReplacer("\n", "\x16\n", "\t", "\x16\t").Replace(text)
	}
	flags := "-r"
	if strings.ContainsFunc(text+strings.Join(in.Keys, ""), unicode.IsControl) {
		// From 3.7, tmux escapes control characters unless it is given -S.
		usage, err := s.do(ctx, Command{"list-commands", "-F", "#{command_list_usage}", "paste-buffer"})
		if err != nil {
			return nil, err
		} else if switches, _, _ := strings.Cut(usage, "]"); strings.Contains(switches, "S") {
			flags = "-rS"
		}
	}

	var commands []Command
	for words := in.Keys; len(words) > 0 || text != ""; text = "" {
		var typed, pressed []string
		typed, words = cutWhile(words, func(word string) bool { return !isKeyName(word) })
		pressed, words = cutWhile(words, isKeyName)
		if text += strings.Join(typed, ""); text != "" {
			commands = append(commands, Command{"paste-buffer", flags, "-b", texts.name(text), "-t", p.ID})
		}
		for keys := range slices.Chunk(pressed, 500) {
			commands = append(commands, append(Command{"send-keys", "-t", p.ID, "--"}, keys...))
		}
	}
	return commands, nil
}

func cutWhile(words []string, test func(string) bool) (passed, rest []string) {
	n := 0
	for n < len(words) && test(words[n]) {
		n++
	}
	return words[:n], words[n:]
}
