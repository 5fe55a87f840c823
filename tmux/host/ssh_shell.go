package host

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode"
)

// loginTimeout allows for a slow network, a key that must be touched, and slow rc files.
const loginTimeout = time.Minute

// A shell is an sh on another host that reads scripts from an ssh session.
type shell struct {
	ssh           *exec.Cmd
	stdin, stdout *os.File
	stderr        tail // read only once exited is closed
	exited        chan struct{}
	loginMark     string // follows the login's own output on stderr
}

// shellCommand gives the user's login shell two words that mean the same in every shell.
func shellCommand(name string, options []string) *exec.Cmd {
	return sshCommand(slices.Concat(options, []string{"--", name, "exec /bin/sh"})...)
}

func startShell(name string, options []string) (*shell, error) {
	sh := &shell{ssh: shellCommand(name, options), exited: make(chan struct{}), loginMark: Token()}
	theirIn, stdin, inErr := os.Pipe()
	stdout, theirOut, outErr := os.Pipe()
	sh.stdin, sh.stdout = stdin, stdout
	sh.ssh.Stdin, sh.ssh.Stdout, sh.ssh.Stderr = theirIn, theirOut, &sh.stderr
	sh.ssh.WaitDelay = 200 * time.Millisecond // A shared connection keeps stderr open.
	err := cmp.Or(inErr, outErr)
	if err == nil {
		err = sh.ssh.Start()
	}
	_, _ = theirIn.Close(), theirOut.Close()
	if err != nil {
		_, _ = stdin.Close(), stdout.Close()
		return nil, err
	}
	go func() {
		_ = sh.ssh.Wait()
		close(sh.exited)
	}()

	// On macOS, only a login puts the folders of Homebrew and MacPorts on PATH.
	greeting := "system=$(uname -s); PATH=$PATH:/opt/homebrew/bin:/usr/local/bin:/opt/local/bin\n" +
		"printf '%s.' " + sh.loginMark + " >&2; printf '%s.' " + sh.loginMark + "\n"
	if _, err := sh.exchange(greeting, sh.loginMark+".", loginTimeout); err != nil {
		sh.close()
		return nil, unreachable(name, sh.explain(err))
	}
	return sh, nil
}

// run runs code in a subshell. The braces make code that was cut short a syntax
// error, so either all of it starts or none.
func (sh *shell) run(ctx context.Context, maxSilence time.Duration, code string) (Output, error) {
	mark := Token()
	stop := context.AfterFunc(ctx, func() { _, _ = sh.stdin.Close(), sh.stdout.Close() })
	reply, err := sh.exchange("{ e=$({\n"+code+"\n} 2>&1 >&3 3>&- </dev/null); "+
		`printf '%s:%s %s%s.' `+mark+` $? "$e" `+mark+"; } 3>&1\n", mark+".", maxSilence)
	if !stop() {
		return Output{}, context.Cause(ctx)
	}
	stdout, rest, _ := strings.Cut(reply, mark+":")
	status, stderr, _ := strings.Cut(rest, " ")
	number, _ := strconv.Atoi(status)
	return Output{stdout, stderr, number}, err
}

// exchange sends text and returns what comes back before end.
func (sh *shell) exchange(text, end string, maxSilence time.Duration) (string, error) {
	// Buffers hide how much of a long text has been sent, so allow for a slow connection.
	maxSilence *= time.Duration(1 + len(text)>>18)
	_ = sh.stdin.SetWriteDeadline(deadline(maxSilence))
	if _, err := sh.stdin.WriteString(text); err != nil {
		return "", err
	}
	return ReadUntil(sh.stdout, end, maxSilence)
}

// ended reports whether an idle shell's stdout has closed, which happens before exited does.
func (sh *shell) ended() bool {
	open := false
	if raw, err := sh.stdout.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			n, _ := syscall.Read(int(fd), make([]byte, 512))
			open = n != 0
		})
	}
	return !open
}

// close gives ssh a moment to exit before it is killed, so that it can print its error.
func (sh *shell) close() {
	_, _ = sh.stdin.Close(), sh.stdout.Close()
	time.AfterFunc(200*time.Millisecond, func() { _ = sh.ssh.Process.Kill() })
}

func isTimeout(err error) bool { return errors.Is(err, os.ErrDeadlineExceeded) }

// explain says why the exchange with a closed shell failed.
func (sh *shell) explain(err error) string {
	if isTimeout(err) {
		return "it did not answer in time"
	}
	<-sh.exited
	words := string(sh.stderr)
	if _, later, found := strings.Cut(words, sh.loginMark+"."); found {
		words = later
	}
	return cmp.Or(lastLines(words), "the connection closed")
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(len(*t)-4096, 0):]
	return len(p), nil
}

// lastLines returns the last lines of a program's stderr as one printable line.
func lastLines(stderr string) string {
	lines := strings.FieldsFunc(stderr, unicode.IsControl)
	return strings.Join(lines[max(len(lines)-3, 0):], " ")
}
