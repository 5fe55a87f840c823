package tmux

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	_ "embed" // for tap.sh
	"io"
	"os/exec"
	"strings"
	"time"

	"tmux-bridge/tmux/host"
)

// MaxOutput is the most that a Tap reads in search of one marker.
const MaxOutput = 64 << 20

// limitOutput makes writes fail once the output file is a little over MaxOutput.
var limitOutput = `trap "" XFSZ; ulimit -f ` + itoa((MaxOutput+1<<20)/512)

//go:embed tap.sh
var tapScript string

// A Tap gives a script to a pane's shell and returns the bytes that it writes.
// It is a sh process on the server's host, which keeps a private folder with:
//
//	run     the script
//	output  what it wrote; a file, since tmux buffers without limit for a pipe that nobody reads
//	out     a FIFO that is open while the pane's pipe is ours; without that pipe, the script writes to it
//	held    a FIFO that the script keeps open while it runs
//	done    a file that the script makes if it reaches its end
type Tap struct {
	Folder string
	// Piped means that the tap has the pane's pipe-pane, and so gets all output to its terminal.
	Piped bool

	server    *Server
	pane      Pane
	process   *exec.Cmd
	stdin     io.WriteCloser
	notices   chan string
	offset    int64 // in the output file
	unread    []byte
	ended     bool      // no more output will come
	abandoned time.Time // when the shell left the script before its end
}

// Tap starts a Tap, which must be closed. It leaves the pane alone until Open.
func (s *Server) Tap(p Pane) (*Tap, error) {
	process, err := s.Host.Shell()
	if err != nil {
		return nil, FromHost(err)
	}
	t := &Tap{server: s, pane: p, process: process, notices: make(chan string, 1024)}
	var stderr io.Reader
	if t.stdin, err = t.process.StdinPipe(); err != nil {
		return nil, err
	}
	if stderr, err = t.process.StderrPipe(); err != nil {
		return nil, err
	}
	if err = t.process.Start(); err != nil {
		return nil, err
	}
	_, _ = io.WriteString(t.stdin, "token="+host.Token()+"\nlimit='"+limitOutput+"'\n"+tapScript) // Open reports a process that has ended.
	go t.relayNotices(stderr)
	return t, nil
}

func (t *Tap) relayNotices(stderr io.Reader) {
	defer close(t.notices)
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		select {
		case t.notices <- lines.Text():
		default:
		}
	}
}

// await returns the rest of the next notice that starts with word.
func (t *Tap) await(ctx context.Context, word string) (string, error) {
	for last := "the shell that manages it ended"; ; {
		select {
		case <-ctx.Done():
			return "", context.Cause(ctx)
		case notice, open := <-t.notices:
			if rest, ok := strings.CutPrefix(notice, word); ok {
				return rest, nil
			} else if !open || notice == "closed" {
				return "", fail(Failed, "cannot set up a temporary folder for pane %s: %s", t.pane, last)
			}
			last = cmp.Or(notice, last)
		}
	}
}

// Open sets Folder, and borrows the pane's pipe if it is free.
func (t *Tap) Open(ctx context.Context) (err error) {
	if t.Folder, err = t.await(ctx, "folder "); err != nil {
		return err
	}
	// The copier ends when the tap does. With -I, tmux then frees the pipe at once.
	copier := "exec 3<&0 >/dev/null; cd " + host.Quote(t.Folder) + " || exit; " + limitOutput +
		"; cat <&3 4>out >>output & exec </dev/null 3<&-; read -r _ <alive; kill $!"
	t.Piped, err = t.server.when(ctx, t.pane, allOf(equals("pane_pipe", "0"), equals("pane_dead", "0")),
		Command{"pipe-pane", "-IO", "-t", t.pane.ID, strings.ReplaceAll(EscapeFormat(copier), "%", "%%")})
	return err
}

// Store writes the script, after Open.
func (t *Tap) Store(ctx context.Context, script string) error {
	relay := "from_pipe"
	if !t.Piped {
		terminal, err := t.server.innermost(ctx, t.pane)
		if err != nil {
			return err
		}
		relay = "to_terminal " + host.Quote(terminal.Path)
	}
	go io.WriteString(t.stdin, relay+"\nprintf %s "+host.Quote(script)+" >run || exit; echo stored >&2\n") //nolint:errcheck // If this fails, await does too.
	_, err := t.await(ctx, "stored")
	return err
}

// Read returns the output up to a marker, and drops the marker. It returns the output so
// far, with found false, if the shell has left the script, the pane has closed or lost
// its pipe, or limit has passed. A limit of 0 is no limit.
func (t *Tap) Read(ctx context.Context, marker string, limit time.Duration) (text string, found bool, err error) {
	began := time.Now()
	for searched, pause := 0, shortestPause; ; {
		if at := bytes.Index(t.unread[searched:], []byte(marker)); at >= 0 {
			text, t.unread = string(t.unread[:searched+at]), t.unread[searched+at+len(marker):]
			return text, true, nil
		}
		if searched = max(len(t.unread)-len(marker), 0); searched > MaxOutput {
			return "", false, fail(Invalid, "the output in pane %s is over the limit of %d MiB", t.pane, MaxOutput>>20).
				hint("send it to a file")
		}
		// The last output may arrive after the notice that the shell has left the script.
		finished := t.ended || !t.abandoned.IsZero() && time.Since(t.abandoned) > 500*time.Millisecond
		chunk, err := t.server.Host.Read(ctx, t.Folder+"/output", t.offset, 4<<20)
		t.unread, t.offset = append(t.unread, chunk...), t.offset+int64(len(chunk))
		switch {
		case ctx.Err() != nil:
			return string(t.unread), false, context.Cause(ctx)
		case err != nil:
			return string(t.unread), false, cmp.Or(t.checkConnection(ctx), FromHost(err))
		case len(chunk) > 0:
			pause = shortestPause
		case finished:
			return string(t.unread), false, t.checkConnection(ctx)
		case limit > 0 && time.Since(began) > limit:
			return string(t.unread), false, nil
		default:
			pause = t.waitForNotice(ctx, pause)
		}
	}
}

// How long Read waits between reads of the output file. The script's start and end cut that short.
const (
	shortestPause = 100 * time.Microsecond
	longestPause  = 200 * time.Millisecond
)

// waitForNotice waits for a notice or for this long, and returns how long to wait next.
func (t *Tap) waitForNotice(ctx context.Context, pause time.Duration) time.Duration {
	select {
	case notice, open := <-t.notices:
		if t.ended = notice == "ended" || !open; notice == "left" {
			t.abandoned = time.Now()
		}
		return shortestPause
	case <-time.After(pause):
	case <-ctx.Done():
	}
	return min(2*pause, longestPause)
}

// checkConnection returns an error if the output ended because the connection dropped.
func (t *Tap) checkConnection(ctx context.Context) error {
	if !t.server.Host.CanDisconnect() {
		return nil
	}
	_, _ = io.WriteString(t.stdin, "echo alive >&2\n")
	_, err := t.await(ctx, "alive")
	if IsKind(err, Failed) {
		return fail(Unreachable, "lost the link to %s, and with it the output of pane %s", t.server.Host.Name(), t.pane).
			hint("read the pane before you run the command again")
	}
	return err
}

// Close gives the pipe back and removes the folder.
func (t *Tap) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), t.server.MaxSilence)
	defer cancel()
	// If the output has ended, someone else may have the pipe now, so leave it open.
	if t.Piped && !t.ended {
		_, _ = t.server.when(ctx, t.pane, "1", Command{"pipe-pane", "-t", t.pane.ID})
	}
	_ = t.stdin.Close()
	_, _ = t.await(ctx, "closed")
	go t.process.Wait() //nolint:errcheck // Only frees the process.
}
