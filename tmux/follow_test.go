package tmux

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

// A printer is a pane that shows whatever a test writes.
type printer struct {
	*tmuxtest.Server
	t      *testing.T
	server *Server
	pane   Pane
	input  *os.File
	writes int

	reader Reader
	from   Position
}

func newPrinter(t *testing.T, historyLimit int) *printer {
	t.Parallel()
	p := &printer{Server: tmuxtest.New(t), t: t}
	fifo := filepath.Join(p.Home, "fifo")
	p.must(syscall.Mkfifo(fifo, 0o600))
	var err error
	p.input, err = os.OpenFile(fifo, os.O_RDWR, 0)
	p.must(err)
	t.Cleanup(func() { _ = p.input.Close() })
	p.Tmux("set-option", "-g", "history-limit", itoa(historyLimit))
	p.server = New(Address{Socket: p.Socket})
	p.pane, err = p.server.Resolve(t.Context(), p.Pane("", "exec cat "+fifo))
	p.must(err)
	p.read(1)
	p.lines()
	return p
}

func (p *printer) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// write returns once tmux has taken the text, which the title after it shows.
func (p *printer) write(text string) {
	p.writes++
	_, err := fmt.Fprintf(p.input, "%s\x1b]2;%d\a", text, p.writes)
	p.must(err)
	tmuxtest.Eventually(p.t, "the output", func() bool {
		screen, err := p.server.Capture(p.t.Context(), p.pane)
		return err == nil && screen.Title == itoa(p.writes)
	})
}

func (p *printer) resize(width, height int) {
	p.Tmux("resize-window", "-t", p.pane.ID, "-x", itoa(width), "-y", itoa(height))
}

func (p *printer) read(count int) string {
	text, _, err := p.server.Read(p.t.Context(), &p.reader, p.pane, count)
	p.must(err)
	return text
}

func (p *printer) readNew() (string, bool) {
	text, u, err := p.server.ReadNew(p.t.Context(), &p.reader, p.pane, 50)
	p.must(err)
	return text, u.Gap
}

func (p *printer) lines() (lines []string, gap bool) {
	u, err := p.server.Follow(p.t.Context(), p.pane, p.from)
	p.must(err)
	lines, p.from = u.FinishedLines()
	return lines, u.Gap
}

// gives checks both ways to follow.
func (p *printer) gives(want string, wantGap bool) {
	p.t.Helper()
	lines, gap := p.lines()
	if got := strings.Join(lines, "\n"); got != want || gap != wantGap {
		p.t.Fatalf("lines: got %d %.200q, gap %v; want %.200q, gap %v", len(lines), got, gap, want, wantGap)
	}
	if got, gap := p.readNew(); got != want || gap != wantGap {
		p.t.Fatalf("read new: got %.200q, gap %v; want %.200q, gap %v", got, gap, want, wantGap)
	}
}

func randomLines(random *rand.Rand, serial *int) (lines []string) {
	for range random.IntN(4) {
		*serial++
		count, id := 1, itoa(*serial)
		line := "line " + id
		switch random.IntN(9) {
		case 0:
			line, count = "", 1+random.IntN(30)
		case 1:
			line, count = "same", 1+random.IntN(60)
		case 2:
			line = id + strings.Repeat("word ", random.IntN(70)) + "."
		case 3:
			line = id + strings.Repeat("日本語", random.IntN(40))
		case 4:
			line = strings.Repeat(" ", random.IntN(200)) + id
		case 5:
			line = (id + strings.Repeat("=", 80))[:80]
		case 6:
			for i := range random.IntN(60) {
				lines = append(lines, id+"."+itoa(i))
			}
		}
		lines = append(lines, slices.Repeat([]string{line}, count)...)
	}
	return lines
}

// alike allows for the space that tmux 3.2 leaves where a wide character did not fit.
func alike(got string, want []string) bool {
	unpadded := strings.NewReplacer(" 日", "日", " 本", "本", " 語", "語")
	for unpadded.Replace(got) != got {
		got = unpadded.Replace(got)
	}
	return got == strings.Join(want, "\n")
}

func TestFollowingLosesAndRepeatsNothingUnreported(t *testing.T) {
	for seed, limit := range []int{0, 10, 100, 100, 500, 500, 2000, 2000} {
		t.Run(fmt.Sprintf("seed %d limit %d", seed, limit), func(t *testing.T) {
			p, random := newPrinter(t, limit), rand.New(rand.NewPCG(uint64(seed), 1))
			fullScreens := seed%2 == 0 // They split old lines.
			var serial, gaps int
			var resize bool
			var unread, all []string
			for step := range 120 {
				if resize {
					p.resize(40+random.IntN(60), 10+random.IntN(30))
				}
				want := randomLines(random, &serial)
				if resize = random.IntN(12) == 0; resize {
					// Below a wrapped line, tmux may misplace the cursor when it reflows.
					want = append(want, "resizing")
				}
				var text strings.Builder
				if fullScreens && random.IntN(8) == 0 {
					text.WriteString("\x1b[?1049h\x1b[H")
					if random.IntN(2) == 0 {
						p.write(text.String())
						text.Reset()
						if got, gap := p.lines(); len(got) > 0 && !gap {
							t.Fatalf("step %d: an empty full screen gave %.20q", step, got)
						}
					}
					text.WriteString("\x1b[?1049l")
				}
				for _, line := range want {
					text.WriteString(line + "\n")
				}
				p.write(text.String())
				all, unread = append(all, want...), append(unread, want...)

				got, gap := p.lines()
				if gap {
					gaps++
				} else if !alike(strings.Join(append(got, ""), "\n"), append(want, "")) {
					t.Fatalf("step %d: lines\ngot  %q\nwant %q", step, got, want)
				}
				shown := trimBlank(unread)
				if got, gap := p.readNew(); gap {
					// Blank lines at the end are still to come, if they are in the pane.
					p.write("after " + itoa(step) + "\n")
					p.lines()
					p.readNew()
					all, shown = append(all, "after "+itoa(step)), unread
				} else if !alike(got, shown) {
					t.Fatalf("step %d: read new\ngot  %q\nwant %q", step, strings.Split(got, "\n"), shown)
				}
				unread = unread[len(shown):]
			}
			if limit < 2000 {
				return
			} else if gaps > 4 {
				t.Errorf("%d gaps, though the history is long enough", gaps)
			}
			all = trimBlank(all)
			for _, count := range []int{1, 20, 300} {
				if got, want := p.read(count), all[len(all)-count:]; !fullScreens && !alike(got, want) {
					t.Errorf("read %d\ngot  %q\nwant %q", count, got, want)
				}
			}
		})
	}
}

func count(from, to int) string {
	var lines []string
	for i := from; i <= to; i++ {
		lines = append(lines, itoa(i))
	}
	return strings.Join(lines, "\n")
}

func TestFollowingCountsRepeatedLines(t *testing.T) {
	for _, unit := range []string{"y\n", count(1, 10) + "\n"} {
		t.Run(itoa(len(unit)), func(t *testing.T) {
			p, size := newPrinter(t, 1000), strings.Count(unit, "\n")
			p.write(count(1, 1200) + "\n")
			p.lines()
			p.readNew()
			for _, lines := range []int{60, 250, 10, 300} {
				text := strings.Repeat(unit, lines/size)
				p.write(text)
				p.gives(strings.TrimSuffix(text, "\n"), false)
			}
			// With nothing else left in the history, there is no telling.
			p.write(strings.Repeat(unit, 730/size))
			if _, gap := p.lines(); !gap {
				t.Error("no gap was reported")
			}
			if lines, gap := p.lines(); gap || len(lines) > 0 {
				t.Errorf("a still pane gave %d lines, gap %v", len(lines), gap)
			}
		})
	}
}

func TestFollowingWarnsOfARepeatedBlockThatItCannotCount(t *testing.T) {
	for _, size := range []int{20, 100} {
		t.Run(itoa(size), func(t *testing.T) {
			p, block := newPrinter(t, 1000), count(1, size)+"\n"
			p.write(count(1001, 2200) + "\n" + strings.Repeat(block, 200/size))
			p.lines()
			p.write(strings.Repeat(block, 200/size) + "one\ntwo\n")
			if lines, gap := p.lines(); len(lines) != 202 && !gap {
				t.Errorf("got %d of 202 lines, and no gap", len(lines))
			}
			if lines, gap := p.lines(); gap || len(lines) > 0 {
				t.Errorf("a still pane gave %d lines, gap %v", len(lines), gap)
			}
		})
	}
}

func TestFollowingWithoutHistory(t *testing.T) {
	p := newPrinter(t, 0)
	for i := 1; i < 100; i += 10 {
		p.write(count(i, i+9) + "\n")
		p.gives(count(i, i+9), false)
	}
	p.write(count(200, 299) + "\n")
	p.gives(count(277, 299), true)
}

func TestFollowingThroughUpheavals(t *testing.T) {
	p := newPrinter(t, 2000)
	p.write(count(1, 100) + "\n")
	p.gives(count(1, 100), false)
	p.resize(80, 50)
	p.gives("", false)

	p.write("before\n\x1b[H\x1b[2Jafter\n")
	p.gives("before\nafter", false)
	p.write("\x1b[?1049h\x1b[Hfull\nscreen\n")
	p.gives("full\nscreen", false)
	if got, _, _ := p.server.Read(t.Context(), &Reader{}, p.pane, 50); got != "full\nscreen" {
		t.Errorf("a full screen reads as %q", got)
	}
	p.write("\x1b[?1049l\nback\n")
	p.gives("\nback", false)

	// zsh pads output that lacks a newline out to the next row.
	p.write("partial%" + strings.Repeat(" ", 79) + "\r \r\x1b[Jprompt\n")
	p.gives("partial%\nprompt", false)

	p.write("lost\n\x1b[H\x1b[2J\x1b[3Jcleared\n")
	p.gives("cleared", true)
	p.Tmux("respawn-pane", "-k", "-t", p.pane.ID, "echo cleared; exec cat")
	p.Await(p.pane.ID, "cleared")
	p.gives("cleared", true)
}
