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

// Locate picks the local server that the environment means.
func Locate(ctx context.Context) Address {
	if socket := os.Getenv("TMUX_BRIDGE_SOCKET"); socket != "" {
		return Address{Socket: socket, Reason: "TMUX_BRIDGE_SOCKET names it"}
	}
	if socket, _ := inherited(); socket != "" && listens(socket) {
		return Address{Socket: socket, Reason: "$TMUX names it"}
	}
	if socket := owner(ctx); socket != "" {
		return Address{Socket: socket, Reason: "it owns the calling pane"}
	}
	return Address{Reason: "it is the default"}
}

// inherited reads $TMUX, which is "socket,server pid,session".
func inherited() (socket string, pid int) {
	parts := strings.Split(os.Getenv("TMUX"), ",")
	if len(parts) < 3 {
		return parts[0], 0
	}
	pid, _ = strconv.Atoi(parts[len(parts)-2])
	return strings.Join(parts[:len(parts)-2], ","), pid
}

// listens is also true when a sandbox hides the answer, so that the denial is
// reported and no other server is picked.
func listens(socket string) bool {
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		_ = syscall.SetNonblock(fd, true)
		err = syscall.Connect(fd, &syscall.SockaddrUnix{Name: socket})
		_ = syscall.Close(fd)
	}
	return !errors.Is(err, syscall.ENOENT) && !errors.Is(err, syscall.ECONNREFUSED) && !errors.Is(err, syscall.ENOTSOCK)
}

// owner finds, among the user's servers, the one above this process, or else the
// only one that has $TMUX_PANE.
func owner(ctx context.Context) string {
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
		server.Patience = time.Second
		if !listens(server.Socket) {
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
