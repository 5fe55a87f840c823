package tmux

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"tmux-bridge/tmux/host"
)

// idleClient is how long an unused client is kept. While it waits, a server
// whose last session has closed cannot exit.
const idleClient = 700 * time.Millisecond

// A dispatcher sends a server's queued requests, a batch at a time.
type dispatcher struct {
	*Server
	current, spare *client
	spent          int // clients used up so far
}

func (d *dispatcher) serve() {
	defer d.retire()
	idle := time.NewTimer(idleClient)
	defer idle.Stop()
	for expired := false; ; {
		d.mu.Lock()
		requests := d.queue
		d.queue = nil
		d.serving = !expired || len(requests) > 0
		serving := d.serving
		d.mu.Unlock()
		if !serving {
			return
		}
		if len(requests) > 0 {
			d.run(requests)
			idle.Reset(idleClient)
		}
		select {
		case <-d.wake:
			expired = false
		case <-idle.C:
			expired = true
		}
	}
}

func (d *dispatcher) retire() {
	for _, c := range []*client{d.current, d.spare} {
		if c != nil {
			go c.finish(d.Patience)
		}
	}
	d.current, d.spare = nil, nil
}

// frame writes the requests as one file, which prints `mark<`. Each request then
// prints `mark+` if it succeeded, and `mark.`. The %if makes a file that was cut short
// a syntax error, so a sender that is killed while it writes sends nothing. The requests'
// buffers are loaded from paths, in order.
func frame(requests []*request, mark string, paths []string) string {
	var batch strings.Builder
	batch.WriteString("%if 1\n" + join(say(mark+"<")) + "\n")
	for i, r := range requests {
		var deletions []Command
		for _, b := range r.buffers {
			batch.WriteString(join(Command{"load-buffer", "-b", b.name, EscapeFormat(paths[0])}) + " ; ")
			paths, deletions = paths[1:], append(deletions, Command{"delete-buffer", "-b", b.name})
		}
		end := mark + "."
		if i == len(requests)-1 {
			end += "end"
		}
		// The deletions have a line of their own, so that they also follow a failure.
		batch.WriteString(r.line + " ; " + join(say(mark+"+")) + "\n" + join(deletions...) + "\n" + join(say(end)) + "\n")
	}
	batch.WriteString("%endif\n")
	return batch.String()
}

// unframe gives each request its output, and returns those that failed and
// those that have no reply.
func unframe(requests []*request, mark, output string) (failed, unanswered []*request) {
	// Before the start there may be the syntax errors of another client's file.
	_, output, _ = strings.Cut(output, mark+"<\n")
	for i, r := range requests {
		reply, rest, found := strings.Cut(output, mark+".")
		if !found {
			return failed, requests[i:]
		}
		_, output, _ = strings.Cut(rest, "\n")
		if text, _, ok := strings.Cut(reply, mark+"+\n"); ok {
			r.output = text
		} else {
			failed = append(failed, r)
		}
	}
	return failed, nil
}

func (d *dispatcher) run(requests []*request) {
	mark := host.Token()
	output, complaints, err := d.exchange(requests, mark)
	failed, unanswered := unframe(requests, mark, output)
	if len(failed) > 0 && err == nil && d.current != nil {
		complaints = slices.DeleteFunc(d.finishCurrent(d.Patience), isAboutAPipe)
	}
	// Complaints come in order, one for each request that failed.
	for i, r := range failed {
		r.err = fail(Failed, "tmux refused a command")
		if j := len(complaints) - len(failed) + i; j >= 0 {
			r.err = d.explain(complaints[j])
		}
	}
	for _, r := range unanswered {
		r.err = d.lost(err, complaints)
	}
	for _, r := range requests {
		close(r.done)
	}
	d.lookAhead()
}

// exchange runs one batch. After an error it also returns the client's complaints.
func (d *dispatcher) exchange(requests []*request, mark string) (output string, complaints []string, err error) {
	texts, size := textsOf(requests)
	pipes := min(len(texts), maxPipes)
	if d.current != nil && len(d.current.texts) < pipes {
		d.retire()
	}
	var overflow textFiles
	defer overflow.remove()
	for {
		fresh := d.current == nil
		if fresh {
			if d.current, err = d.startClient(pipes); errors.Is(err, host.ErrNoPipes) {
				return d.exchangeOnce(requests, mark, texts)
			} else if err != nil {
				return "", nil, err
			}
		}
		var paths []string
		if paths, err = d.current.offer(texts, &overflow); err != nil {
			return "", nil, err
		}
		batch := frame(requests, mark, paths)
		patience := d.Patience * time.Duration(1+(size+len(batch))>>22+len(texts)>>12)
		if output, err = d.current.exchange(batch, mark+".end\n", patience); err == nil {
			return output, nil, nil
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			patience = 0
		}
		complaints = d.finishCurrent(patience)
		d.retire()
		// A batch goes out again only when it is certain that none of it ran.
		unread := !strings.Contains(output, "<\n") && len(complaints) > 0 && isAboutAPipe(complaints[len(complaints)-1])
		if fresh || !unread && !errors.Is(err, errUnsent) {
			return output, complaints, err
		}
	}
}

// isAboutAPipe is true of the complaint of a server with too few descriptors of its
// own, which ends a client before it reads that batch.
func isAboutAPipe(complaint string) bool { return strings.Contains(complaint, "/dev/fd/") }

func (d *dispatcher) finishCurrent(patience time.Duration) []string {
	c := d.current
	d.current, d.spare = d.spare, nil
	return c.finish(patience)
}

// lookAhead replaces a used-up client. A caller that has needed a second client
// is likely to go on, so from then on a spare one is kept starting.
func (d *dispatcher) lookAhead() {
	if d.current == nil || len(d.current.batches) > 0 {
		return
	}
	go d.current.finish(d.Patience)
	d.current, d.spare = d.spare, nil
	if d.spent++; d.current == nil {
		d.current, _ = d.startClient(0)
	}
	if d.spent > 1 && d.current != nil {
		d.spare, _ = d.startClient(0)
	}
}

func (d *dispatcher) lost(err error, complaints []string) error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return d.silent()
	}
	cause := "the connection closed"
	if len(complaints) > 0 {
		cause = complaints[len(complaints)-1]
	}
	if e := d.explain(cause); e.Kind != Failed {
		return e
	}
	return fail(Unreachable, "lost %s: %s", d.Server, cause)
}

func (s *Server) silent() *Error {
	return fail(Timeout, "%s did not answer within %s", s, s.Patience).hint("check that it is not stopped")
}
