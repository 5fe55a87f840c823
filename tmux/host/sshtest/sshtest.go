// Package sshtest gives a test a real sshd of its own, behind a link that it can break.
package sshtest

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A Host is this machine under the name "box". It listens on the loopback address,
// and starts an sshd for each connection.
type Host struct {
	// Folder holds the keys, ssh_config and sshd_config, and is the home of a login.
	Folder string
	// Bin holds an ssh that reads ssh_config and no other. Put it first on PATH.
	Bin string
	// Connections counts those made, and Bytes what they brought back.
	Connections, Bytes atomic.Int64

	t        testing.TB
	listener net.Listener
	mu       sync.Mutex
	links    []net.Conn
	muted    sync.Map // of links
	servers  sync.WaitGroup
}

// New makes the keys and starts to listen. A login has the test's PATH, after Folder/bin.
func New(t testing.TB) *Host {
	t.Helper()
	folder, err := os.MkdirTemp("", "tb")
	h := &Host{Folder: folder, Bin: filepath.Join(folder, "client"), t: t}
	h.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	ssh, err := exec.LookPath("ssh")
	h.must(err)
	sshd, err := exec.LookPath("sshd")
	if err != nil {
		sshd, err = exec.LookPath("/usr/sbin/sshd")
	}
	h.must(err)
	for _, key := range []string{"host_key", "user_key"} {
		h.must(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", filepath.Join(folder, key)).Run())
	}
	hostKey, err := os.ReadFile(filepath.Join(folder, "host_key.pub"))
	h.must(err)
	h.listener, err = net.Listen("tcp", "127.0.0.1:0")
	h.must(err)

	h.Write("known_hosts", "box "+string(hostKey))
	h.Write("client/ssh", fmt.Sprintf("#!/bin/sh\nexec '%s' -F '%s/ssh_config' \"$@\"\n", ssh, folder))
	h.Write("ssh_config", fmt.Sprintf(`HostName 127.0.0.1
Port %d
HostKeyAlias box
IdentityFile %[2]s/user_key
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile %[2]s/known_hosts
GlobalKnownHostsFile /dev/null
KexAlgorithms curve25519-sha256
`, h.listener.Addr().(*net.TCPAddr).Port, folder))
	h.Write("sshd_config", fmt.Sprintf(`HostKey %[1]s/host_key
AuthorizedKeysFile %[1]s/user_key.pub
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
SetEnv HOME=%[1]s TMUX_TMPDIR=%[1]s "PATH=%[1]s/bin:%[2]s"
ForceCommand . %[1]s/login
`, folder, os.Getenv("PATH")))
	h.Login("", "sh")
	if os.Getuid() == 0 {
		_ = os.Mkdir("/run/sshd", 0o755) // Debian's sshd confines itself to this empty folder.
	}

	h.servers.Go(func() {
		for {
			link, err := h.listener.Accept()
			if err != nil {
				return
			}
			h.Connections.Add(1)
			h.mu.Lock()
			h.links = append(h.links, link)
			h.mu.Unlock()
			h.servers.Go(func() { h.serve(sshd, link) })
		}
	})
	t.Cleanup(func() {
		h.Stop()
		h.servers.Wait()
	})
	return h
}

func (h *Host) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *Host) serve(sshd string, link net.Conn) {
	server := exec.Command(sshd, "-i", "-f", filepath.Join(h.Folder, "sshd_config"), "-E", filepath.Join(h.Folder, "log"))
	// Wrapped, the link is copied by this process, which can then end it.
	server.Stdin, server.Stdout = struct{ io.Reader }{link}, replies{h, link}
	server.WaitDelay = 100 * time.Millisecond
	_ = server.Run()
	_ = link.Close()
}

type replies struct {
	*Host
	link net.Conn
}

func (r replies) Write(p []byte) (int, error) {
	if _, muted := r.muted.Load(r.link); muted {
		return len(p), nil
	}
	r.Bytes.Add(int64(len(p)))
	return r.link.Write(p)
}

// Write makes an executable file in Folder, and returns its path.
func (h *Host) Write(name, content string) string {
	h.t.Helper()
	path := filepath.Join(h.Folder, name)
	h.must(os.MkdirAll(filepath.Dir(path), 0o700))
	// A fork in another test would hold the file open, and it could not be run.
	tee := exec.Command("sh", "-c", `cat >"$0" && chmod 700 "$0"`, path)
	tee.Stdin = strings.NewReader(content)
	h.must(tee.Run())
	return path
}

// Configure puts lines first in ssh_config or sshd_config, where they win.
func (h *Host) Configure(name string, lines ...string) {
	h.t.Helper()
	old, err := os.ReadFile(filepath.Join(h.Folder, name))
	h.must(err)
	h.Write(name, strings.Join(lines, "\n")+"\n"+string(old))
}

// Login sets the sh code that runs first in each session, and the shell that then takes its command.
func (h *Host) Login(first, shell string) {
	h.t.Helper()
	h.Write("login", "echo >>\"$HOME/sessions\"\n"+first+"\nexec "+shell+" -c \"$SSH_ORIGINAL_COMMAND\"\n")
}

// Sessions counts the logins so far.
func (h *Host) Sessions() int {
	data, _ := os.ReadFile(filepath.Join(h.Folder, "sessions"))
	return bytes.Count(data, []byte("\n"))
}

// Spy logs each run of a program on the host. It returns what gives the log, a run a line.
func (h *Host) Spy(program string) func() string {
	h.t.Helper()
	real, err := exec.LookPath(program)
	h.must(err)
	log := filepath.Join(h.Folder, program+".log")
	h.Write("bin/"+program, fmt.Sprintf("#!/bin/sh\nprintf '%%s\\n' \"$*\" >>'%s'\nexec '%s' \"$@\"\n", log, real))
	return func() string {
		data, _ := os.ReadFile(log)
		return string(data)
	}
}

// Mute loses all that the host sends on the present connections, as a network that is gone does.
func (h *Host) Mute() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, link := range h.links {
		h.muted.Store(link, true)
	}
}

// Drop ends every connection.
func (h *Host) Drop() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, link := range h.links {
		_ = link.Close()
	}
	h.links = nil
}

// Stop is Drop, and takes no new connection.
func (h *Host) Stop() {
	_ = h.listener.Close()
	h.Drop()
}
