package tmux

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

// syntax is what means something to tmux's parser, to its formats, or to a shell.
var syntax = []string{
	";", `\;`, `\`, `"`, "'", "$HOME", "${x}", "$", "~", "~root", "{", "}", "#", "##", "#{pid}", "#(true)", "#[", "#H", ",",
	"%if", "%endif", "%s", "%1", " ", "-R", "--", "a=b", "é", "字", "x", `\012`, `\$x`, "*", "[",
}

func awkward(random *rand.Rand, extra ...string) string {
	var text strings.Builder
	for range 1 + random.IntN(8) {
		if len(extra) > 0 && random.IntN(3) == 0 {
			text.WriteString(extra[random.IntN(len(extra))])
		} else {
			text.WriteString(syntax[random.IntN(len(syntax))])
		}
	}
	return text.String()
}

// roundTrip passes text through two levels of quoting, as a conditional command does.
func roundTrip(t *testing.T, real *tmuxtest.Server, s *Server, text string) {
	t.Helper()
	file := filepath.Join(real.Home, "buffer")
	inner := join(Command{"set-buffer", "-b", "b", "--", text})
	if _, err := s.do(context.Background(), Command{"if-shell", "-F", "1", inner}); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	must(real.Try("save-buffer", "-b", "b", file))
	if got := string(must(os.ReadFile(file))); got != text {
		t.Fatalf("sent %q, tmux has %q", text, got)
	}
}

func TestQuotingCarriesEveryByte(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	var anyByte []string
	for b := 1; b < 256; b++ {
		anyByte = append(anyByte, string([]byte{byte(b)}), "\n")
	}
	random := rand.New(rand.NewPCG(1, 2))
	roundTrip(t, real, s, strings.Join(anyByte, ""))
	for range 500 {
		roundTrip(t, real, s, awkward(random, anyByte...))
	}
}

func FuzzQuoting(f *testing.F) {
	real, s := connect(f)
	for _, seed := range syntax {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text = strings.ReplaceAll(text, "\x00", ""); text != "" {
			roundTrip(t, real, s, text)
		}
	})
}

func TestFormatsKeepTextAsText(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	ctx := context.Background()
	pane := must(s.Resolve(ctx, real.Pane("", "cat")))
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		text := awkward(random, "\n", "|", "\t")
		must(s.do(ctx, Command{"set-option", "-pF", "-t", pane.ID, "--", "@v", EscapeFormat(text)}))
		if got := must(s.Capture(ctx, pane, "@v")).Options[0]; got != text {
			t.Fatalf("the format for %q gave %q", text, got)
		}
		if !must(s.when(ctx, pane, roughlyEquals("@v", text))) {
			t.Fatalf("%q does not resemble itself", text)
		}
	}
}
