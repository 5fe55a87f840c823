package tmux

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"tmux-bridge/tmux/host"
	"tmux-bridge/tmux/tmuxtest"
)

// countingHost counts the clients that are started.
type countingHost struct {
	host.Local
	started atomic.Int32
}

func (h *countingHost) Start(argv []string, count int) (int, []int, error) {
	h.started.Add(1)
	return h.Local.Start(argv, count)
}

// pipelessHost is this machine, with batches sent as they are over ssh.
type pipelessHost struct{ host.Local }

func (pipelessHost) Start([]string, int) (int, []int, error) { return 0, nil, host.ErrNoPipes }

// onEachHost runs a test with each way of sending a batch.
func onEachHost(t *testing.T, test func(t *testing.T, real *tmuxtest.Server, s *Server)) {
	t.Parallel()
	for name, h := range map[string]host.Host{"pipes": host.Local{}, "no pipes": pipelessHost{}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			real, s := connect(t)
			s.Host = h
			test(t, real, s)
		})
	}
}

// stop stops the server's process, and returns the function that resumes it.
func stop(t *testing.T, real *tmuxtest.Server) (resume func()) {
	pid := must(strconv.Atoi(real.Tmux("display-message", "-p", "#{pid}")))
	resume = func() { _ = syscall.Kill(pid, syscall.SIGCONT) }
	t.Cleanup(resume)
	succeeds(t, syscall.Kill(pid, syscall.SIGSTOP))
	return resume
}

func queued(s *Server) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.queue)
}

func TestAClientTakesSixBatches(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	real.Pane("", "cat") // The server needs enough open descriptors: see firstText.
	real.Pane("", "cat")
	c := must(s.startClient(0))
	defer c.finish(s.MaxSilence)
	for i := range 6 {
		equal(t, must(c.exchange(join(echo(itoa(i)+"."))+"\n", ".\n", s.MaxSilence)), itoa(i)+".\n")
	}
	equal(t, len(c.batches), 0)
}

// A server without panes has too few descriptors for a client's last batches.
func TestEachBatchRunsOnceOnAnEmptyServer(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	for range 20 {
		must(s.do(t.Context(), Command{"set-option", "-ga", "@a", "x"}))
	}
	equal(t, real.Tmux("show-options", "-gqv", "@a"), strings.Repeat("x", 20))
}

func TestWaitingRequestsShareABatch(t *testing.T) {
	t.Parallel()
	_, s := connect(t)
	counter := &countingHost{}
	s.Host, s.serving = counter, true // Requests wait until the test starts the dispatcher.
	replies := make(chan error)
	for range 50 {
		go func() {
			_, err := s.do(t.Context(), echo("x"))
			replies <- err
		}()
	}
	tmuxtest.Eventually(t, "the requests", func() bool { return queued(s) == 50 })
	go (&dispatcher{Server: s}).serve()
	for range 50 {
		succeeds(t, <-replies)
	}
	equal(t, counter.started.Load(), 1)
}

func TestARequestCancelledInTheQueueNeverRuns(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	s.serving = true
	ctx, cancel := context.WithCancel(t.Context())
	reply := make(chan error)
	go func() {
		_, err := s.do(ctx, Command{"set-option", "-g", "@a", "ran"})
		reply <- err
	}()
	tmuxtest.Eventually(t, "the request", func() bool { return queued(s) == 1 })
	cancel()
	equal(t, <-reply, context.Canceled) // and not inFlight
	s.serving = false
	must(s.do(t.Context(), echo("next")))
	equal(t, real.Tmux("show-options", "-gqv", "@a"), "")
}

func TestABatchIsResentIfItsClientHadEnded(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	c := must(s.startClient(0))
	succeeds(t, syscall.Kill(c.pid, syscall.SIGKILL))
	tmuxtest.Eventually(t, "the pipe to break", func() bool {
		_, err := syscall.Write(c.batches[0], []byte("\n"))
		return errors.Is(err, syscall.EPIPE)
	})
	s.serving = true
	go (&dispatcher{Server: s, current: c}).serve()
	must(s.do(t.Context(), Command{"set-option", "-ga", "@a", "once"}))
	equal(t, real.Tmux("show-options", "-gqv", "@a"), "once")
}

func TestAFailureDropsOnlyTheRestOfItsRequest(t *testing.T) {
	onEachHost(t, func(t *testing.T, real *tmuxtest.Server, s *Server) {
		real.Pane("", "cat")
		add := func(text string) Command { return Command{"set-option", "-ga", "@a", text} }
		_, err := s.doWith(t.Context(), []buffer{{"b", "text"}}, add("1"), Command{"capture-pane", "-t", "%99"}, add("2"))
		failsWith(t, err, Failed, "%99")
		must(s.do(t.Context(), add("3")))
		equal(t, real.Tmux("show-options", "-gqv", "@a"), "13")
		equal(t, real.Tmux("list-buffers"), "")
	})
}

func TestAMissingServerIsNamed(t *testing.T) {
	onEachHost(t, func(t *testing.T, real *tmuxtest.Server, s *Server) {
		s.Socket = filepath.Join(real.Home, "absent")
		_, err := s.Panes(t.Context())
		failsWith(t, err, NoServer, s.Socket)
	})
}

func TestAStoppedServerTimesOut(t *testing.T) {
	onEachHost(t, func(t *testing.T, real *tmuxtest.Server, s *Server) {
		s.MaxSilence = 50 * time.Millisecond
		stop(t, real)
		_, err := s.Panes(t.Context())
		failsWith(t, err, Timeout, "did not answer within 50ms")
	})
}

func TestAMissingTmuxIsNamed(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	_, err := New(Address{Socket: filepath.Join(folder, "socket")}).Panes(t.Context())
	failsWith(t, err, Unreachable, "tmux is not installed")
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
