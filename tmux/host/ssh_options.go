package host

import (
	"errors"
	"hash/fnv"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// sshCommand returns an ssh with no terminal and no askpass, so that nothing can prompt: BatchMode
// does not reach the ssh that a ProxyJump starts.
func sshCommand(args ...string) *exec.Cmd {
	ssh := exec.Command("ssh", args...)
	ssh.Env = append(os.Environ(), "SSH_ASKPASS_REQUIRE=never")
	ssh.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return ssh
}

// sshOptions returns what must be added to the user's configuration for this host.
func sshOptions(name string) ([]string, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	described, err := sshCommand("-G", "-T", "--", name).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, unreachable(name, lastLines(string(exit.Stderr)))
	} else if err != nil {
		return nil, &LinkError{Message: "cannot reach " + name + ": " + err.Error(), Hint: "install the OpenSSH client"}
	}
	theirs := map[string]string{}
	for line := range strings.Lines(string(described)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		theirs[key] = value
	}

	options := []string{
		"-T", "-oBatchMode=yes", "-oRemoteCommand=none", "-oClearAllForwardings=yes", "-oPermitLocalCommand=no", "-oLogLevel=ERROR",
	}
	add := func(when bool, more ...string) {
		if when {
			options = append(options, more...)
		}
	}
	// An ssh before 8.7 does not know these three.
	add(theirs["sessiontype"] != "", "-oSessionType=default", "-oStdinNull=no", "-oForkAfterAuthentication=no")
	add(theirs["connecttimeout"] == "none", "-oConnectTimeout=15")
	// Otherwise a shared connection that has gone silent would hold up every later call.
	add(theirs["serveraliveinterval"] == "0", "-oServerAliveInterval=5")
	// A master in the foreground would end the user's other sessions when it is closed.
	add(theirs["controlpersist"] == "no", "-oControlPersist=60")
	if theirs["controlpath"] == "" {
		path := controlPath(described)
		add(path != "", "-oControlMaster=auto", "-S", path)
	}
	return options, nil
}

// controlPath names a socket for one configuration, in a folder that only this user
// can enter. Without such a folder it is empty, and connections are not shared.
func controlPath(configuration []byte) string {
	// macOS allows a socket's path 103 bytes, and ssh adds 17 while it creates the socket.
	const longest = 103 - 17
	hash := fnv.New64a()
	hash.Write(configuration)
	for _, parent := range []string{os.TempDir(), "/tmp"} {
		folder := filepath.Join(parent, "tmux-bridge-ssh-"+strconv.Itoa(os.Getuid()))
		path := filepath.Join(folder, strconv.FormatUint(hash.Sum64(), 36))
		if len(path) > longest || !filepath.IsAbs(path) || strings.ContainsAny(path, "%$") {
			continue
		}
		_ = os.Mkdir(folder, 0o700)
		info, err := os.Lstat(folder)
		if err == nil && info.IsDir() && info.Mode().Perm() == 0o700 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid() {
			return path
		}
	}
	return ""
}

func unreachable(name, reason string) error {
	return &LinkError{
		Message: "cannot reach " + name + ": " + reason,
		Hint:    "`ssh " + name + "` must log in without asking anything: accept its host key, and use a key or an agent",
	}
}
