package host

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestCheckName(t *testing.T) {
	for _, name := range []string{"box", "me@box.local", "fe80::1%eth0", "ssh://me@[::1]:2222", "büro"} {
		noError(t, CheckName(name))
	}
	for _, name := range []string{"", "-v", "me@-v", "box -p 22", "a;b", "$HOST", "box\n"} {
		if CheckName(name) == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

func TestControlPathIsShortAndPrivate(t *testing.T) {
	root, err := os.MkdirTemp("/tmp", "tb")
	noError(t, err)
	defer func() { noError(t, os.RemoveAll(root)) }()
	long, open := filepath.Join(root, strings.Repeat("x", 60)), filepath.Join(root, "open")
	noError(t, os.Mkdir(long, 0o700))
	noError(t, os.MkdirAll(open+"/tmux-bridge-ssh-"+strconv.Itoa(os.Getuid()), 0o700))
	noError(t, os.Chmod(open+"/tmux-bridge-ssh-"+strconv.Itoa(os.Getuid()), 0o777))
	for folder, want := range map[string]string{root: root, long: "/tmp", open: "/tmp"} {
		t.Setenv("TMPDIR", folder)
		if got := controlPath([]byte("a")); filepath.Dir(filepath.Dir(got)) != want || got == controlPath([]byte("b")) {
			t.Errorf("with %s: got %s", folder, got)
		}
	}
}
