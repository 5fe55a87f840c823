package tmux

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// MaxText is the most text that one input may contain.
	MaxText = 16 << 20
	// maxTyped is the longest line that is sent as keystrokes.
	maxTyped = 512
	// maxKeys bounds the bytes of key names in one input.
	maxKeys = 64 << 10
	// safeLine fits in every terminal's line buffer.
	safeLine = 1023
)

// CleanText returns text as it would be sent, or says why it cannot be.
func CleanText(text string) (string, error) {
	if len(text) > MaxText {
		return "", fail(Invalid, "the text is over the limit of %d MiB", MaxText>>20).hint("put it in a file and send the path")
	}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	return text, checkText(text)
}

// checkText refuses what a terminal would act on. An escape could end a paste early.
func checkText(text string) error {
	if !utf8.ValidString(text) {
		return fail(Invalid, "the text is not UTF-8").hint("convert it first, for example with iconv")
	}
	at := strings.IndexFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
	if at < 0 {
		return nil
	}
	r, _ := utf8.DecodeRuneInString(text[at:])
	return fail(Invalid, "line %d of the text contains the control character %q", 1+strings.Count(text[:at], "\n"), r).
		hint("remove it; `tmux-bridge keys` sends control keys")
}

// prepareText checks that all of the input can arrive whole, and moves text that
// cannot be typed to the pastes.
func (s *Server) prepareText(ctx context.Context, p Pane, in *Input) (err error) {
	if keys := strings.Join(in.Keys, ""); len(keys) > maxKeys || strings.Contains(keys, "\x00") || !utf8.ValidString(keys) {
		return fail(Invalid, "keys must be UTF-8 without NUL, and %d KiB at most", maxKeys>>10).hint("`tmux-bridge type` sends text")
	}
	texts := append(slices.Clone(in.Pastes), in.Text)
	for i := range texts {
		if texts[i], err = CleanText(texts[i]); err != nil {
			return err
		}
	}
	if in.Text = texts[len(texts)-1]; in.Quoted && len(in.Text) > maxKeys {
		return fail(Refused, "the shell in pane %s accepts at most %d KiB of multi-line text", p, maxKeys>>10).hint("put them in a file, or use exec")
	} else if in.Quoted || len(in.Text) <= maxTyped && !strings.ContainsAny(in.Text, "\n\t") {
		in.Pastes = texts[:len(texts)-1]
	} else {
		in.Pastes, in.Text = texts, ""
	}

	longest := 0
	for _, word := range in.Keys {
		longest = max(longest, len(word))
	}
	for line := range strings.SplitSeq(strings.Join(texts, ""), "\n") {
		longest = max(longest, len(line))
	}
	in.Pastes = slices.DeleteFunc(in.Pastes, func(text string) bool { return text == "" })
	if longest <= safeLine {
		return nil
	}
	limit, err := s.LineLimit(ctx, p)
	if limit > 0 && longest > limit {
		return fail(Refused, "a line of %d bytes is too long for pane %s: its program reads whole lines, and the terminal keeps only %d bytes of a line", longest, p, limit).
			hint("break the line up, or put the text in a file")
	}
	return err
}
