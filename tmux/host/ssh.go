package host

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
)

const (
	// usualShells is the normal limit on shells. sshd allows ten sessions on a connection,
	// and the user may need some.
	usualShells = 4
	// busyTime is how long all shells must stay busy before usualShells is exceeded.
	busyTime = 300 * time.Millisecond
	// idleShell is how long unused shells are kept.
	idleShell = 30 * time.Second
	// scriptTimeout is how long a host may stay silent while it reads processes or files.
	scriptTimeout = 15 * time.Second
)

// SSH is a machine that OpenSSH reaches. An ssh session costs several round trips
// and the rc files of a login shell, so each session is kept as an sh that runs one script
// after another. No script is ever sent twice.
type SSH struct {
	name    string
	options func() ([]string, error)
	idle    chan *shell
	expiry  *time.Timer

	mu     sync.Mutex
	open   int       // shells, idle or busy
	full   bool      // the host refused one more
	freed  time.Time // when a shell last became idle
	adding *attempt

	databases sync.Map // *mirror by path
}

// An attempt is one try at adding a shell.
type attempt struct {
	done chan struct{}
	err  error
}

// A LinkError means that a host could not be reached, or was lost.
type LinkError struct {
	Message, Hint string
	// TimedOut means that time ran out while a script was running.
	TimedOut bool
}

func (e *LinkError) Error() string { return e.Message }

// CheckName refuses a name that ssh, or a ProxyCommand's shell, would not take as a host.
func CheckName(name string) error {
	unsafe := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-@:[]%/+=,", r)
	}
	if name == "" || name[0] == '-' || strings.Contains(name, "@-") || strings.ContainsFunc(name, unsafe) {
		return fmt.Errorf("%q is not a host: give host or user@host, and put ssh's options in ~/.ssh/config", name)
	}
	return nil
}

// NewSSH returns the host that `ssh name` reaches. Nothing starts before the first request.
func NewSSH(name string) *SSH {
	s := &SSH{name: name, idle: make(chan *shell, usualShells)}
	s.options = sync.OnceValues(func() ([]string, error) { return sshOptions(name) })
	s.expiry = time.AfterFunc(idleShell, s.closeIdle)
	return s
}

func (s *SSH) Name() string      { return s.name }
func (*SSH) IsSlow() bool        { return true }
func (*SSH) CanDisconnect() bool { return true }

// This process and its pipes are not on the host, and sh cannot see a terminal's input or writes.

func (*SSH) Ancestors() []int                        { return nil }
func (*SSH) Start([]string, int) (int, []int, error) { return 0, nil, ErrNoPipes }
func (*SSH) Unread(int, Terminal, bool) (int, error) { return 0, nil }
func (*SSH) OnWrite(Terminal, func()) *WriteNotifier { return nil }

// IsRunning is false, since the answer would be out of date when it arrived.
func (*SSH) IsRunning(int, int) bool { return false }

// Shell implements Host.
func (s *SSH) Shell() (*exec.Cmd, error) {
	options, err := s.options()
	return shellCommand(s.name, options), err
}

// Run implements Host.
func (s *SSH) Run(ctx context.Context, input string, argv ...string) (Output, error) {
	return s.RunWithin(ctx, 0, input, argv...)
}

// RunWithin implements Host. The time to connect does not count.
func (s *SSH) RunWithin(ctx context.Context, maxSilence time.Duration, input string, argv ...string) (Output, error) {
	output, err := s.run(ctx, maxSilence, `printf %s "$1" | { shift; "$@"; }`, append([]string{input}, argv...))
	if err == nil && output.Code == 127 {
		err = &LinkError{
			Message: argv[0] + " is not installed on " + s.name + ", or not on the PATH that ssh commands get",
			Hint:    "check with: ssh " + s.name + " command -v " + argv[0],
		}
	}
	return output, err
}

// script runs sh code that must succeed. It prints $mark to separate the parts of its output.
func (s *SSH) script(ctx context.Context, code string, args ...string) ([]string, error) {
	mark := Token()
	output, err := s.run(ctx, scriptTimeout, "export LC_ALL=C; mark="+mark+"\n"+code, args)
	if err == nil && output.Code != 0 {
		err = fmt.Errorf("on %s: %s (status %d)", s.name, lastLines(output.Stderr), output.Code)
	}
	if err != nil {
		return nil, err
	}
	return strings.Split(output.Stdout, mark), nil
}

func (s *SSH) run(ctx context.Context, maxSilence time.Duration, code string, args []string) (Output, error) {
	line := "set --"
	for _, arg := range args {
		if strings.Contains(arg, "\x00") {
			return Output{}, errors.New("an argument cannot contain a NUL byte")
		}
		line += " " + Quote(arg)
	}
	sh, err := s.take(ctx)
	if err != nil {
		return Output{}, err
	}
	output, err := sh.run(ctx, maxSilence, line+"\n"+code)
	if err == nil {
		s.put(sh)
		return output, nil
	}
	s.discard(sh)
	if ctx.Err() != nil {
		return Output{}, context.Cause(ctx)
	}
	s.closeIdle() // They use the same connection, and may not have noticed yet.
	return Output{}, &LinkError{Message: "lost the link to " + s.name + ": " + sh.explain(err), TimedOut: isTimeout(err)}
}

func (s *SSH) take(ctx context.Context) (*shell, error) {
	for ctx.Err() == nil {
		var sh *shell
		select {
		case sh = <-s.idle:
		default:
			g := s.grow()
			select {
			case sh = <-s.idle:
			case <-ctx.Done():
			case <-g.done:
				if g.err != nil {
					return nil, g.err
				}
			}
		}
		if sh != nil && !sh.ended() {
			return sh, nil
		} else if sh != nil {
			s.discard(sh)
		}
	}
	return nil, context.Cause(ctx)
}

// grow starts one shell at a time, so the first makes the connection that the rest share.
func (s *SSH) grow() *attempt {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.adding == nil {
		g := &attempt{done: make(chan struct{})}
		s.adding = g
		go func() {
			err := s.add()
			s.mu.Lock()
			defer s.mu.Unlock()
			if err != nil && s.open > 0 {
				s.full = true // Make do with the shells that are open.
			} else {
				g.err = err
			}
			s.adding = nil
			close(g.done)
		}()
	}
	return s.adding
}

func (s *SSH) add() error {
	s.mu.Lock()
	if s.full || s.open >= usualShells {
		s.mu.Unlock()
		time.Sleep(busyTime)
		s.mu.Lock()
		if s.full || time.Since(s.freed) < busyTime {
			s.mu.Unlock()
			return nil
		}
	}
	s.mu.Unlock()
	options, err := s.options()
	if err != nil {
		return err
	}
	sh, err := startShell(s.name, options)
	if err != nil && (strings.Contains(err.Error(), "kex_exchange_identification") || strings.Contains(err.Error(), "by UNKNOWN")) {
		// A proxy failed. ssh hides its reason when the connection is shared, so retry without sharing.
		sh, err = startShell(s.name, slices.Concat(options, []string{"-S", "none"}))
	}
	if err != nil {
		return err
	}
	s.mu.Lock()
	s.open++
	s.mu.Unlock()
	s.put(sh)
	return nil
}

func (s *SSH) put(sh *shell) {
	select {
	case s.idle <- sh:
		s.mu.Lock()
		defer s.mu.Unlock()
		s.freed = time.Now()
		s.expiry.Reset(idleShell)
	default:
		s.discard(sh)
	}
}

func (s *SSH) discard(sh *shell) {
	sh.close()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open--
	s.full = false
}

func (s *SSH) closeIdle() {
	for {
		select {
		case sh := <-s.idle:
			s.discard(sh)
		default:
			return
		}
	}
}
