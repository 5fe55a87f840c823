// Package tmux drives a tmux server through its ordinary client. It never
// attaches, and never uses control mode, which can crash servers before 3.7.
package tmux

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"tmux-bridge/tmux/host"
)

// An Address says where a server is. With neither Socket nor Name it is the default one.
type Address struct {
	Socket string    // as tmux -S
	Name   string    // as tmux -L
	Host   host.Host // nil is this machine
	Reason string    // why this one was chosen
}

// A Server is a connection to one tmux server. It is safe for concurrent use, and
// requests that are made at the same moment share one batch.
type Server struct {
	Address
	// MaxSilence is how long the server may stay silent before a request fails.
	MaxSilence time.Duration

	mu      sync.Mutex
	queue   []*request
	serving bool
	wake    chan struct{}

	watches watches
}

type request struct {
	line    string
	buffers []buffer // exist while line runs
	output  string
	err     error
	done    chan struct{}
}

// New returns a connection. Nothing starts before the first request.
func New(address Address) *Server {
	if address.Host == nil {
		address.Host = host.Local{}
	}
	return &Server{Address: address, MaxSilence: 5 * time.Second, wake: make(chan struct{}, 1)}
}

// command returns the command line of a client with these arguments.
func (s *Server) command(args ...string) []string {
	if s.Socket != "" {
		return append([]string{"tmux", "-u", "-S", s.Socket}, args...)
	}
	return append([]string{"tmux", "-u", "-L", cmp.Or(s.Name, "default")}, args...)
}

func (s *Server) String() string {
	name := "the default tmux server"
	if s.Socket != "" || s.Name != "" {
		name = "the tmux server " + s.Socket + s.Name
	}
	if remote := s.Host.Name(); remote != "" {
		name += " on " + remote
	}
	return name
}

// Prepare starts a client early, so that it starts up while the caller does.
func (s *Server) Prepare() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.serving {
		s.serving = true
		d := &dispatcher{Server: s}
		d.current, _ = s.startClient(0) // The first request reports the same error.
		go d.serve()
	}
}

// do runs commands with nothing else in between, up to the first that fails, and
// returns what they and the user's hooks print. They must be well formed and must
// not block: see Raw.
func (s *Server) do(ctx context.Context, commands ...Command) (string, error) {
	return s.doWith(ctx, nil, commands...)
}

// doWith is do for commands that use buffers.
func (s *Server) doWith(ctx context.Context, buffers []buffer, commands ...Command) (string, error) {
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	r := &request{line: join(commands...), buffers: buffers, done: make(chan struct{})}
	s.mu.Lock()
	s.queue = append(s.queue, r)
	if !s.serving {
		s.serving = true
		go (&dispatcher{Server: s}).serve()
	}
	s.mu.Unlock()
	wakeUp(s.wake)

	select {
	case <-r.done:
		return r.output, r.err
	case <-ctx.Done():
		s.mu.Lock()
		defer s.mu.Unlock()
		if i := slices.Index(s.queue, r); i >= 0 {
			s.queue = slices.Delete(s.queue, i, i+1)
			return "", context.Cause(ctx)
		}
		return "", inFlight{context.Cause(ctx)}
	}
}

// inFlight is the cancellation of a request that was already sent, and so may still run.
type inFlight struct{ error }

func (e inFlight) Unwrap() error { return e.error }

func wakeUp(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// Version returns the server's version and the path of its socket.
func (s *Server) Version(ctx context.Context) (version, socket string, err error) {
	l := newLayout("version", "socket_path")
	output, err := s.query(ctx, "", Command{"display-message", "-p", l.format})
	if fields, _, ok := l.next(output); ok {
		return fields.text(), fields.text(), nil
	}
	return "", "", err
}

// explain turns a line of a client's stderr into an error.
func (s *Server) explain(line string) *Error {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(line, w) })
	}
	connecting := has("error connecting to", "couldn't create directory", "couldn't read directory")
	switch {
	case connecting && has("Operation not permitted", "Permission denied", "Read-only"), has("access not allowed"):
		return fail(Unreachable, "access to %s was denied: %s", s, line).
			hint("in a sandbox, run this outside it or use the tools of `tmux-bridge mcp`; otherwise check who owns the socket")
	case has("no server running"), connecting && has("No such file"):
		return fail(NoServer, "%s is not running", s).
			hint("start tmux, or pick a server with -S, -L or TMUX_BRIDGE_SOCKET")
	case has("server exited", "protocol version mismatch"):
		return fail(Unreachable, "lost %s: %s", s, line).
			hint("the server ended, or is newer than the tmux on PATH; run `tmux-bridge doctor` to see which")
	case connecting:
		return fail(Unreachable, "cannot reach %s: %s", s, line)
	}
	return fail(Failed, "tmux: %s", line)
}
