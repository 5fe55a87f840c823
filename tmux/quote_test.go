package tmux

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tmux-bridge/tmux/host"
	"tmux-bridge/tmux/tmuxtest"
)

func connect(t testing.TB) (*tmuxtest.Server, *Server) {
	t.Helper()
	real := tmuxtest.New(t)
	return real, New(Address{Socket: real.Socket})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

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

func TestABatchCutShortRunsNothing(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	batch := frame([]*request{{line: join(Command{"set-option", "-g", "@a", "half"})}}, "mark", nil)
	for cut := 0; cut <= len(batch); cut += 1 + min(4, (len(batch)-cut)/8) {
		c := must(s.startClient(0))
		input := pollable(c.batches[0])
		c.batches = c.batches[1:]
		must(input.WriteString(batch[:cut]))
		_ = input.Close()
		c.finish(s.MaxSilence * 10)
		ran := real.Tmux("show-options", "-gqv", "@a") != ""
		if whole := cut >= len(batch)-1; ran != whole {
			t.Fatalf("%q: ran is %v", batch[:cut], ran)
		}
	}
}

func TestRequestsInOneBatchKeepTheirOwnReplies(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	real.Pane("", "cat")
	failures := make(chan error)
	for i := range 200 {
		go func() {
			name := fmt.Sprint("%", 1000+i)
			commands := []Command{{"display-message", "-p", itoa(i)}}
			if i%3 == 0 {
				commands = append(commands, Command{"capture-pane", "-p", "-t", name})
			}
			output, err := s.do(context.Background(), commands...)
			if i%3 == 0 && (err == nil || !strings.HasSuffix(err.Error(), name)) || i%3 != 0 && (err != nil || output != itoa(i)+"\n") {
				failures <- fmt.Errorf("request %d got %q and %w", i, output, err)
				return
			}
			failures <- nil
		}()
	}
	for range 200 {
		if err := <-failures; err != nil {
			t.Error(err)
		}
	}
}

func FuzzReplies(f *testing.F) {
	f.Add("plain", "two\nlines\n", true)
	f.Add(`\$x`, "<>+\n.end\n", false)
	f.Fuzz(func(t *testing.T, first, second string, secondFails bool) {
		mark, requests := host.Token(), []*request{{}, {}}
		output := second + mark + "<\n" + first + mark + "+\n" + mark + ".\n" + second
		if !secondFails {
			output += mark + "+\n"
		}
		failed, unanswered := unframe(requests, mark, output+mark+".end\n")
		if len(unanswered) > 0 || (len(failed) == 1) != secondFails || requests[0].output != first || !secondFails && requests[1].output != second {
			t.Fatalf("%q and %q came back as %q and %q", first, second, requests[0].output, requests[1].output)
		}
		l := newLayout("a", "b")
		printed := strings.NewReplacer("#{a}", first, "#{b}", second).Replace(l.format) + "\nrest"
		if fields, rest, ok := l.next(printed); !ok || fields[0] != first || fields[1] != second || rest != "rest" {
			t.Fatalf("%q and %q came back as %q", first, second, fields)
		}
		decodePosition(first)
		unescapeDollars(second)
	})
}
