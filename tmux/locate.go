package tmux

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"tmux-bridge/tmux/host"
)

// Locate picks a local server from the environment.
func Locate(ctx context.Context) Address {
	if socket := os.Getenv("TMUX_BRIDGE_SOCKET"); socket != "" {
		return Address{Socket: socket, Reason: "TMUX_BRIDGE_SOCKET names it"}
	}
	if socket, _ := parseTmuxEnv(); socket != "" && isListening(socket) {
		return Address{Socket: socket, Reason: "$TMUX names it"}
	}
	if socket := callersSocket(ctx); socket != "" {
		return Address{Socket: socket, Reason: "it owns the calling pane"}
	}
	return Address{Reason: "it is the default"}
}

// parseTmuxEnv reads $TMUX, which is "socket,server pid,session".
func parseTmuxEnv() (socket string, pid int) {
	parts := strings.Split(os.Getenv("TMUX"), ",")
	if len(parts) < 3 {
		return parts[0], 0
	}
	pid, _ = strconv.Atoi(parts[len(parts)-2])
	return strings.Join(parts[:len(parts)-2], ","), pid
}

// isListening is also true when a sandbox denies access, so that the denial is
// reported and no other server is picked.
func isListening(socket string) bool {
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		_ = syscall.SetNonblock(fd, true)
		err = syscall.Connect(fd, &syscall.SockaddrUnix{Name: socket})
		_ = syscall.Close(fd)
	}
	return !errors.Is(err, syscall.ENOENT) && !errors.Is(err, syscall.ECONNREFUSED) && !errors.Is(err, syscall.ENOTSOCK)
}

// callersSocket finds the user's server that is an ancestor of this process or, failing
// that, the only one that has the pane $TMUX_PANE.
func callersSocket(ctx context.Context) string {
	ancestors, claimed := host.Local{}.Ancestors(), os.Getenv("TMUX_PANE")
	isTmux := func(pid int) bool {
		argv := host.Argv(pid)
		return len(argv) > 0 && (filepath.Base(argv[0]) == "tmux" || strings.HasPrefix(argv[0], "tmux:"))
	}
	if claimed == "" && !slices.ContainsFunc(ancestors, isTmux) {
		return ""
	}
	folder := filepath.Join(cmp.Or(os.Getenv("TMUX_TMPDIR"), "/tmp"), "tmux-"+strconv.Itoa(os.Getuid()))
	entries, _ := os.ReadDir(folder)
	var candidates []string
	for _, entry := range entries {
		server := New(Address{Socket: filepath.Join(folder, entry.Name())})
		server.MaxSilence = time.Second
		if !isListening(server.Socket) {
			continue
		}
		panes, _ := server.rows(ctx, "1")
		if len(panes) > 0 && slices.Contains(ancestors, panes[0].ServerPID) {
			return server.Socket
		}
		if slices.ContainsFunc(panes, func(p Pane) bool { return p.ID == claimed }) {
			candidates = append(candidates, server.Socket)
		}
	}
	if len(candidates) == 1 {
		return candidates[0]
	}
	return ""
}
