package tmux

import (
	"context"
	"os"
	"slices"

	"tmux-bridge/tmux/host"
)

// claimedPane returns $TMUX_PANE, unless $TMUX shows that it is a pane of another
// server than the one that any is on.
func (s *Server) claimedPane(any Pane) string {
	socket, pid := inherited()
	if s.Host.Name() != "" || socket != "" && pid != any.ServerPID && socket != any.Socket && listens(socket) {
		return ""
	}
	return os.Getenv("TMUX_PANE")
}

// Caller returns the pane that this process runs in, or nil outside this server.
// It is certain unless only $TMUX_PANE says so: a daemon may have inherited that.
func (s *Server) Caller(ctx context.Context) (caller *Pane, certain bool, err error) {
	if s.Host.Name() != "" {
		return nil, true, nil
	}
	if target := os.Getenv("TMUX_BRIDGE_PANE"); target != "" {
		if isPosition(target) {
			return nil, false, fail(Invalid, "TMUX_BRIDGE_PANE must be a pane id or a label, not %q", target)
		}
		pane, err := s.Resolve(ctx, target)
		if err != nil {
			return nil, false, fail(NotFound, "TMUX_BRIDGE_PANE: %v", err)
		}
		return &pane, true, nil
	}
	ancestors := host.Ancestors()
	panes, err := s.list(ctx, callerFilter(ancestors))
	if err != nil || len(panes) == 0 {
		return nil, true, err
	}
	above := func(p Pane) bool { return slices.Contains(ancestors, p.PID) }
	claimed := s.claimedPane(panes[0])
	if i := slices.IndexFunc(panes, func(p Pane) bool { return p.ID == claimed && !p.Dead }); i >= 0 {
		return &panes[i], above(panes[i]), nil
	}
	if i := slices.IndexFunc(panes, above); i >= 0 {
		return &panes[i], true, nil
	}
	return nil, true, nil
}

// ObviousCaller answers as Caller does, without asking tmux, in the common cases:
// the id of the calling pane, or "" outside the server that any is on.
func (s *Server) ObviousCaller(any Pane) (id string, ok bool) {
	if s.Host.Name() != "" {
		return "", true
	}
	id = s.claimedPane(any)
	beneath := slices.Contains(host.Ancestors(), any.ServerPID)
	return id, os.Getenv("TMUX_BRIDGE_PANE") == "" && beneath == isPaneID(id)
}

func callerFilter(ancestors []int) string {
	filter := "#{m:* #{pane_pid} *, "
	for _, pid := range ancestors {
		filter += itoa(pid) + " "
	}
	return "#{||:" + filter + "}," + equals("pane_id", os.Getenv("TMUX_PANE")) + "}"
}
