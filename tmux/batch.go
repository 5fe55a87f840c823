package tmux

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"tmux-bridge/tmux/host"
)

// idleClient is how long an unused client is kept. While a client waits, a server
// whose last session has closed cannot exit.
const idleClient = 700 * time.Millisecond

// A dispatcher sends a server's queued requests, a batch at a time.
type dispatcher struct {
	*Server
	current, spare *client
	usedUp         int // clients used up so far
}

func (d *dispatcher) serve() {
	defer d.closeClients()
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

func (d *dispatcher) closeClients() {
	for _, c := range []*client{d.current, d.spare} {
		if c != nil {
			go c.finish(d.MaxSilence)
		}
	}
	d.current, d.spare = nil, nil
}

// frame writes the requests as one tmux script, which first prints `mark<`. Each request then
// prints `mark+` if it succeeded, and always `mark.`. The %if makes a truncated script a syntax
// error, so a sender that is killed while it writes sends nothing. The requests' buffers are
// loaded from paths, in order.
func frame(requests []*request, mark string, paths []string) string {
	var batch strings.Builder
	batch.WriteString("%if 1\n" + join(echo(mark+"<")) + "\n")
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
		// The deletions have a line of their own, so that they also run after a failure.
		batch.WriteString(r.line + " ; " + join(echo(mark+"+")) + "\n" + join(deletions...) + "\n" + join(echo(end)) + "\n")
	}
	batch.WriteString("%endif\n")
	return batch.String()
}

// unframe gives each request its output, and returns those that failed and
// those that have no reply.
func unframe(requests []*request, mark, output string) (failed, unanswered []*request) {
	// Another client's syntax errors may come before the first mark.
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
	output, errorLines, err := d.exchange(requests, mark)
	failed, unanswered := unframe(requests, mark, output)
	if len(failed) > 0 && err == nil && d.current != nil {
		errorLines = slices.DeleteFunc(d.finishCurrent(d.MaxSilence), isPipeError)
	}
	// tmux prints one error line for each failed request, in order.
	for i, r := range failed {
		r.err = fail(Failed, "tmux refused a command")
		if j := len(errorLines) - len(failed) + i; j >= 0 {
			r.err = d.explain(errorLines[j])
		}
	}
	for _, r := range unanswered {
		r.err = d.noReply(err, errorLines)
	}
	for _, r := range requests {
		close(r.done)
	}
	d.replaceUsedClient()
}

// exchange runs one batch. After an error it also returns the lines of the client's stderr.
func (d *dispatcher) exchange(requests []*request, mark string) (output string, errorLines []string, err error) {
	texts, size := textsOf(requests)
	pipes := min(len(texts), maxPipes)
	if d.current != nil && len(d.current.texts) < pipes {
		d.closeClients()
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
		if paths, err = d.current.passTexts(texts, &overflow); err != nil {
			return "", nil, err
		}
		batch := frame(requests, mark, paths)
		maxSilence := d.MaxSilence * time.Duration(1+(size+len(batch))>>22+len(texts)>>12)
		if output, err = d.current.exchange(batch, mark+".end\n", maxSilence); err == nil {
			return output, nil, nil
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			maxSilence = 0
		}
		errorLines = d.finishCurrent(maxSilence)
		d.closeClients()
		// A batch is sent again only when it is certain that none of it ran.
		unread := !strings.Contains(output, "<\n") && len(errorLines) > 0 && isPipeError(errorLines[len(errorLines)-1])
		if fresh || !unread && !errors.Is(err, errUnsent) {
			return output, errorLines, err
		}
	}
}

// isPipeError recognises the error of a server that has too few descriptors open (see
// firstText). It ends the client before that batch is read.
func isPipeError(line string) bool { return strings.Contains(line, "/dev/fd/") }

func (d *dispatcher) finishCurrent(maxSilence time.Duration) []string {
	c := d.current
	d.current, d.spare = d.spare, nil
	return c.finish(maxSilence)
}

// replaceUsedClient starts a new client once the current one has no pipes left. A caller that
// has used up two is likely to go on, so from then on a spare one is started too.
func (d *dispatcher) replaceUsedClient() {
	if d.current == nil || len(d.current.batches) > 0 {
		return
	}
	go d.current.finish(d.MaxSilence)
	d.current, d.spare = d.spare, nil
	if d.usedUp++; d.current == nil {
		d.current, _ = d.startClient(0)
	}
	if d.usedUp > 1 && d.current != nil {
		d.spare, _ = d.startClient(0)
	}
}

// noReply returns the error for a request that tmux did not answer.
func (d *dispatcher) noReply(err error, errorLines []string) error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return d.timedOut()
	}
	cause := "the connection closed"
	if len(errorLines) > 0 {
		cause = errorLines[len(errorLines)-1]
	}
	if e := d.explain(cause); e.Kind != Failed {
		return e
	}
	return fail(Unreachable, "lost %s: %s", d.Server, cause)
}

func (s *Server) timedOut() *Error {
	return fail(Timeout, "%s did not answer within %s", s, s.MaxSilence).hint("check that its process is not stopped")
}
