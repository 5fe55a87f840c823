package tmux

import (
	"context"

	"tmux-bridge/tmux/host"
)

// A Program identifies the foreground program inside a wrapper such as `script`, which
// tmux cannot see. The zero value means that the pane runs no wrapper.
type Program struct {
	Name string // empty if its processes cannot be seen
	PID  int
}

// InnerProgram returns the program that a job runs inside a wrapper.
func InnerProgram(job host.Job) Program {
	if len(job.Inner) == 0 {
		return Program{}
	} else if len(job.Processes) == 0 || job.Processes[0].PID == 0 {
		return Program{PID: job.Inner[len(job.Inner)-1].PID}
	}
	return Program{host.ProgramName(job.Processes[0].Argv[0]), job.Processes[0].PID}
}

func (p Pane) terminal() host.Terminal { return host.Terminal{Path: p.TTY, PID: p.PID} }

// wrappedJob returns the mode of the pane's own terminal, and the pane's job if that mode
// is raw. A wrapper needs raw mode, so the processes of other panes are not inspected.
func (s *Server) wrappedJob(ctx context.Context, p Pane) (*host.Mode, host.Job, error) {
	mode, err := s.Host.Mode(ctx, p.terminal())
	if !mode.IsRaw() {
		return mode, host.Job{}, err
	}
	jobs, err := s.Jobs(ctx, p)
	return mode, jobs[0], err
}

// Inner returns the program that the pane runs inside a wrapper now.
func (s *Server) Inner(ctx context.Context, p Pane) (Program, error) {
	if !host.MayWrap(p.Command) {
		return Program{}, nil
	}
	_, job, err := s.wrappedJob(ctx, p)
	return InnerProgram(job), err
}

// innermost returns the terminal that the pane's program reads.
func (s *Server) innermost(ctx context.Context, p Pane) (host.Terminal, error) {
	_, job, err := s.wrappedJob(ctx, p)
	return append([]host.Terminal{p.terminal()}, job.Inner...)[len(job.Inner)], err
}

// Mode returns the mode of the terminal that the pane's program reads. It is nil if the pane's
// own terminal cannot be opened, and an error of kind Refused if a wrapper's cannot.
func (s *Server) Mode(ctx context.Context, p Pane) (*host.Mode, error) {
	mode, job, err := s.wrappedJob(ctx, p)
	if len(job.Inner) == 0 {
		return mode, err
	}
	if mode, err = s.Host.Mode(ctx, job.Inner[len(job.Inner)-1]); mode == nil && err == nil {
		err = fail(Refused, "cannot tell how the program in pane %s reads input: its terminal cannot be opened, as under sudo to another user", p).
			hint("use `read`, then `type` one short line at a time")
	}
	return mode, err
}

// LineLimit returns how many bytes of one line the program's terminal keeps, or 0 for no limit.
func (s *Server) LineLimit(ctx context.Context, p Pane) (int, error) {
	mode, err := s.Mode(ctx, p)
	if mode == nil {
		return 0, err
	}
	return mode.LineLimit, err
}

// Unread returns how many bytes of input are known to wait in the pane's terminals, and with discard drops them.
func (s *Server) Unread(p Pane, discard bool) (int, error) {
	return s.Host.Unread(p.ServerPID, p.terminal(), discard)
}
