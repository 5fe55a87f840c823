package tmux

import (
	"context"
	"os"
	"slices"

	"tmux-bridge/tmux/host"
)

// claimedPane returns $TMUX_PANE, unless $TMUX shows that it belongs to a
// different server from sample's.
func claimedPane(sample Pane) string {
	socket, pid := parseTmuxEnv()
	if socket != "" && pid != sample.ServerPID && socket != sample.Socket && isListening(socket) {
		return ""
	}
	return os.Getenv("TMUX_PANE")
}

// Caller returns the pane that this process runs in, or nil outside this server.
// Under a daemon that serves several panes, it is the pane that started the daemon.
func (s *Server) Caller(ctx context.Context) (*Pane, error) {
	ancestors := s.Host.Ancestors()
	if len(ancestors) == 0 {
		return nil, nil
	}
	if target := os.Getenv("TMUX_BRIDGE_PANE"); target != "" {
		if isPosition(target) {
			return nil, fail(Invalid, "TMUX_BRIDGE_PANE must be a pane id or a label, not %q", target)
		}
		pane, err := s.Resolve(ctx, target)
		if err != nil {
			return nil, fail(NotFound, "TMUX_BRIDGE_PANE: %v", err)
		}
		return &pane, nil
	}
	panes, err := s.list(ctx, callerFilter(ancestors))
	if err != nil || len(panes) == 0 {
		return nil, err
	}
	isAncestor := func(p Pane) bool { return slices.Contains(ancestors, p.PID) }
	claimed := claimedPane(panes[0])
	if i := slices.IndexFunc(panes, func(p Pane) bool { return p.ID == claimed && !p.Dead }); i >= 0 {
		return &panes[i], nil
	}
	if i := slices.IndexFunc(panes, isAncestor); i >= 0 {
		return &panes[i], nil
	}
	return nil, nil
}

// ObviousCaller returns the id of the calling pane without asking tmux, or "" if the caller is
// outside sample's server. If ok is false, only Caller can tell.
func (s *Server) ObviousCaller(sample Pane) (id string, ok bool) {
	ancestors := s.Host.Ancestors()
	if len(ancestors) == 0 {
		return "", true
	}
	id = claimedPane(sample)
	if os.Getenv("TMUX_BRIDGE_PANE") != "" {
		return "", false
	}
	server := slices.Index(ancestors, sample.ServerPID)
	if server < 0 {
		return "", id == ""
	}
	return id, isPaneID(id) && !slices.ContainsFunc(ancestors[1:server], host.IsDetached)
}

// Daemons returns the ancestors of this process that have no terminal, unless the user has
// named the calling pane.
func (s *Server) Daemons() (daemons []host.Process) {
	if os.Getenv("TMUX_BRIDGE_PANE") != "" {
		return nil
	}
	for i, pid := range s.Host.Ancestors() {
		if i > 0 && host.IsDetached(pid) {
			daemons = append(daemons, host.Process{PID: pid, Argv: host.Argv(pid)})
		}
	}
	return daemons
}

func callerFilter(ancestors []int) string {
	filter := "#{m:* #{pane_pid} *, "
	for _, pid := range ancestors {
		filter += itoa(pid) + " "
	}
	return "#{||:" + filter + "}," + equals("pane_id", os.Getenv("TMUX_PANE")) + "}"
}
