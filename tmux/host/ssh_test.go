//go:build peers

package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"tmux-bridge/tmux/host/sshtest"
	"tmux-bridge/tmux/tmuxtest"
)

// bashAsSh is a login shell that ignores its command and starts the sh of macOS and Fedora.
const bashAsSh = "bash --posix -s --"

func newBox(t *testing.T) (*sshtest.Host, *SSH) {
	t.Helper()
	box := sshtest.New(t)
	t.Setenv("PATH", box.Bin+":"+os.Getenv("PATH"))
	t.Setenv("TMPDIR", box.Folder)
	return box, NewSSH("box")
}

func echoes(t *testing.T, s *SSH, text string) {
	t.Helper()
	if got, err := s.Run(t.Context(), text, "cat"); err != nil || got != (Output{Stdout: text}) {
		t.Errorf("got %.200q, %.200q, %v", got.Stdout, got.Stderr, err)
	}
}

func failsWith(t *testing.T, s *SSH, words ...string) {
	t.Helper()
	_, err := s.Run(t.Context(), "", "true")
	for _, word := range words {
		if _, ok := errors.AsType[*LinkError](err); !ok || !strings.Contains(err.Error(), word) {
			t.Errorf("want %q, got %v", word, err)
		}
	}
}

func TestPeerTextStaysTextInEachLoginShell(t *testing.T) {
	every := make([]byte, 255)
	for i := range every {
		every[i] = byte(i + 1)
	}
	text := string(every) + "'\\'' $(touch ran) `touch ran` ) } é\\\n\n"
	for _, shell := range []string{"bash", "zsh", "fish", bashAsSh} {
		t.Run(shell, func(t *testing.T) {
			box, s := newBox(t)
			box.Login("printf 'welcome'; echo warning >&2", shell)
			echoes(t, s, text)
			echoes(t, s, strings.Repeat(text, 10_000))
			got, err := s.Run(t.Context(), "", "sh", "-c", `printf %s "$1"; printf no >&2; exit 3`, "sh", text)
			if want := (Output{text, "no", 3}); err != nil || got != want {
				t.Errorf("got %#v, %v", got, err)
			}
			if box.Sessions() != 1 {
				t.Errorf("%d sessions", box.Sessions())
			}
		})
	}
}

func TestPeerSettingsForPeopleDoNoHarm(t *testing.T) {
	box, s := newBox(t)
	box.Configure("ssh_config", "RequestTTY force", "RemoteCommand tmux attach", "StdinNull yes", "SessionType none",
		"PermitLocalCommand yes", "LocalCommand touch "+box.Folder+"/ran",
		"ExitOnForwardFailure yes", "LocalForward "+box.Folder+"/no/such/socket "+box.Folder+"/socket")
	echoes(t, s, "a\n~.\r\n\x03")
	if _, err := os.Stat(box.Folder + "/ran"); err == nil {
		t.Error("LocalCommand ran")
	}
}

func TestPeerConnectionsAreShared(t *testing.T) {
	for name, prepare := range map[string]func(t *testing.T, box *sshtest.Host) (sockets string){
		"ours": func(_ *testing.T, box *sshtest.Host) string { return box.Folder + "/tmux-bridge-ssh-*/*" },
		"theirs": func(_ *testing.T, box *sshtest.Host) string {
			box.Configure("ssh_config", "ControlMaster auto", "ControlPath "+box.Folder+"/theirs-%p")
			return box.Folder + "/theirs-*"
		},
	} {
		t.Run(name, func(t *testing.T) {
			box, first := newBox(t)
			pattern := prepare(t, box)
			echoes(t, first, "one")
			first.closeIdle()
			echoes(t, NewSSH("box"), "two")
			if sockets, _ := filepath.Glob(pattern); len(sockets) != 1 || box.Connections.Load() != 1 {
				t.Errorf("sockets %v, %d connections", sockets, box.Connections.Load())
			}
		})
	}
}

func TestPeerRefusalsComeInSSHsWords(t *testing.T) {
	for words, spoil := range map[string]func(box *sshtest.Host){
		"Host key verification failed": func(box *sshtest.Host) { box.Write("known_hosts", "") },
		"Permission denied": func(box *sshtest.Host) {
			box.Configure("sshd_config", "AuthorizedKeysFile none", "PasswordAuthentication yes")
		},
		"Connection refused":       func(box *sshtest.Host) { box.Stop() },
		"Bad configuration option": func(box *sshtest.Host) { box.Configure("ssh_config", "Nonsense yes") },
		// A jump host gets an ssh of its own, which is not in batch mode.
		"verification failed": func(box *sshtest.Host) {
			box.Configure("ssh_config", "Host box", "ProxyJump jump", "Host jump", "HostKeyAlias new", "LogLevel ERROR", "Host *")
		},
		"account is closed": func(box *sshtest.Host) { box.Login("echo account is closed >&2; exit 1", "sh") },
	} {
		t.Run(words, func(t *testing.T) {
			box, s := newBox(t)
			box.Configure("ssh_config", "LogLevel QUIET")
			t.Setenv("SSH_ASKPASS", box.Write("askpass", "#!/bin/sh\ntouch \"$0.ran\"; echo yes\n"))
			t.Setenv("SSH_ASKPASS_REQUIRE", "force")
			spoil(box)
			failsWith(t, s, "cannot reach box: ", words)
			if _, err := os.Stat(box.Folder + "/askpass.ran"); err == nil {
				t.Error("ssh asked a question")
			}
		})
	}
}

func TestPeerManyTasksFewSessions(t *testing.T) {
	box, s := newBox(t)
	var tasks sync.WaitGroup
	for i := range 200 {
		tasks.Go(func() { echoes(t, s, strconv.Itoa(i)) })
	}
	tasks.Wait()
	if box.Sessions() >= 10 || box.Connections.Load() != 1 {
		t.Errorf("%d sessions on %d connections", box.Sessions(), box.Connections.Load())
	}
}

func TestPeerProgramsThatWaitDoNotBlockOthers(t *testing.T) {
	box, s := newBox(t)
	box.Configure("sshd_config", "MaxSessions 3")
	const count = usualShells + 2
	var tasks sync.WaitGroup
	for range count {
		tasks.Go(func() {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			got, err := s.Run(ctx, "", "sh", "-c", `echo >>"$0"; while [ "$(wc -l <"$0")" -lt "$1" ]; do sleep 0.1; done`,
				box.Folder+"/arrived", strconv.Itoa(count))
			if err != nil || got != (Output{}) {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
	tasks.Wait()
}

func TestPeerCancelSilenceAndDropLeaveItUsable(t *testing.T) {
	box, s := newBox(t)
	box.Configure("ssh_config", "ServerAliveCountMax 1")
	echoes(t, s, "first")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := s.Run(ctx, "", "sleep", "1"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	echoes(t, s, "after a cancel")

	box.Mute()
	_, err := s.RunWithin(t.Context(), 100*time.Millisecond, "", "true")
	if link, ok := errors.AsType[*LinkError](err); !ok || !link.TimedOut {
		t.Errorf("got %v", err)
	}
	echoes(t, s, "after silence")

	sh := <-s.idle
	box.Drop()
	<-sh.exited
	s.idle <- sh
	echoes(t, s, "after a drop between calls")
}

func TestPeerAScriptThatIsCutShortDoesNotStart(t *testing.T) {
	box, s := newBox(t)
	box.Write("login", "dd bs=1 count=2000 | sh\n")
	_, err := s.Run(t.Context(), "", "touch", box.Folder+"/ran", strings.Repeat("\n", 4000))
	if _, missing := os.Stat(box.Folder + "/ran"); err == nil || missing == nil {
		t.Errorf("got %v, %v", err, missing)
	}
}

func TestPeerFilesAreThoseOfTheHost(t *testing.T) {
	box, s := newBox(t)
	content := make([]byte, 5000)
	for i := range content {
		content[i] = byte(i * 7)
	}
	// A relative path starts at the login's folder, so only the host can find these.
	box.Login("cd", "sh")
	name, hourAgo := "-a b/it's\n$(new) %s", time.Now().Add(-time.Hour)
	box.Write(name, string(content))
	noError(t, os.Chtimes(box.Write("-a b/old", ""), hourAgo, hourAgo))
	noError(t, os.Symlink("-a b", box.Folder+"/link"))
	for folder, want := range map[string][]File{"-a b": {{name, 5000}}, "link": {{"link" + name[4:], 5000}}, name: {{name, 5000}}, "missing": nil} {
		if got, err := s.Changed(t.Context(), folder, hourAgo.Add(2*time.Second)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v; want %v", folder, got, err, want)
		}
	}
	for _, offset := range []int64{0, 1, 1023, 1024, 4999, 5000, 9999} {
		for _, limit := range []int{1, 1025, 1 << 30} {
			want, _ := Local{}.Read(t.Context(), filepath.Join(box.Folder, name), offset, limit)
			if got, err := s.Read(t.Context(), name, offset, limit); err != nil || string(got) != string(want) {
				t.Errorf("%d from %d: got %d bytes, %v; want %d", limit, offset, len(got), err, len(want))
			}
		}
	}
	if got, err := s.Read(t.Context(), "missing", 0, 9); got != nil || err != nil {
		t.Errorf("missing file: got %q, %v", got, err)
	}
	if _, err := s.Read(t.Context(), "link", 0, 9); err == nil || !strings.Contains(err.Error(), "on box") {
		t.Errorf("a folder: got %v", err)
	}
}

// A uname that lies takes Linux down the path of other systems, which use ps.
func TestPeerOpenFiles(t *testing.T) {
	_, s := newBox(t)
	checkOpenFiles(t, s)
}

func TestPeerProcessesAreWhatThisMachineSees(t *testing.T) {
	server := tmuxtest.New(t)
	job, raw := server.Bash("job"), server.Recorder("raw", "").ID
	server.Tmux("send-keys", "-t", job, "sleep 90 & sleep 91 | cat", "Enter")
	ask := func(pane, variable string) string {
		return server.Tmux("display-message", "-p", "-t", pane, "#{"+variable+"}")
	}
	parent, roots := number(ask(job, "pid")), []int{number(ask(job, "pane_pid")), number(ask(raw, "pane_pid")), 1, 1 << 30}
	var want map[int]Job
	tmuxtest.Eventually(t, "the job", func() bool {
		want, _ = Local{}.Foreground(t.Context(), parent, roots)
		jobs := want[roots[0]].Processes
		return len(jobs) == 2 && jobs[0].Argv[0] == "sleep" && jobs[1].Argv[0] == "cat" && want[roots[1]].Processes[0].Argv[0] == "cat"
	})
	sleeper := want[roots[0]].Processes[0].PID
	local, _ := Local{}.Launch(t.Context(), sleeper)
	system, _ := Local{}.Run(t.Context(), "", "uname", "-s")

	for _, name := range []string{strings.TrimSpace(system.Stdout), "Darwin"} {
		t.Run(name, func(t *testing.T) {
			box, s := newBox(t)
			box.Login("", bashAsSh)
			box.Write("bin/uname", "#!/bin/sh\necho "+name+"\n")
			if got, err := s.Foreground(t.Context(), parent, roots); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %v, %v; want %v", got, err, want)
			}
			launch, err := s.Launch(t.Context(), sleeper)
			if err != nil || launch.Env["HOME"] != server.Home || launch.Time.Sub(local.Time).Abs() > 3*time.Second {
				t.Errorf("got %v, %v; want %v", launch, err, local)
			}
			if gone, err := s.Launch(t.Context(), 1<<22+1); err != nil || !gone.Time.IsZero() {
				t.Errorf("a process that is gone: %v, %v", gone, err)
			}
			limit := func(pane string, pid int) string {
				mode, err := s.Mode(t.Context(), Terminal{ask(pane, "pane_tty"), pid})
				if mode == nil {
					return fmt.Sprint("none ", err)
				}
				return fmt.Sprint(mode.LineLimit, err)
			}
			got := []string{limit(job, roots[0]), limit(raw, roots[1]), limit(job, roots[1])}
			if want := []string{map[string]string{"Linux": "4095 <nil>", "Darwin": "1023 <nil>"}[name], "0 <nil>", "none <nil>"}; !reflect.DeepEqual(got, want) {
				t.Errorf("line limits: got %q, want %q", got, want)
			}
		})
	}
}
