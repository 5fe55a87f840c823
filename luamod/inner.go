package luamod

import (
	"context"
	"maps"
	"weak"

	"tmux-bridge/tmux"
	"tmux-bridge/tmux/host"
)

// innerPrograms remembers what ran inside a pane's wrapper when each screen was taken.
// A capture cannot say: tmux sees only the wrapper.
type innerPrograms struct {
	byScreen map[weak.Pointer[tmux.Screen]]tmux.Program
	// pending is a screen from a slow host. It gets its program when the processes are next listed.
	pending weak.Pointer[tmux.Screen]
	// cwd is the inner program's folder when the processes were last listed.
	cwd string
}

func (i *innerPrograms) set(screen weak.Pointer[tmux.Screen], program tmux.Program) {
	maps.DeleteFunc(i.byScreen, func(key weak.Pointer[tmux.Screen], _ tmux.Program) bool { return key.Value() == nil })
	if i.byScreen == nil {
		i.byScreen = map[weak.Pointer[tmux.Screen]]tmux.Program{}
	}
	i.byScreen[screen] = program
}

func (i *innerPrograms) at(screen *tmux.Screen) tmux.Program { return i.byScreen[weak.Make(screen)] }

// recordInner records the inner program for a new screen. On a slow host that would cost a round
// trip for each screen, so the last known program is used until the processes are next listed.
func (p *pane) recordInner(screen *tmux.Screen) {
	key := weak.Make(screen)
	if _, noted := p.inner.byScreen[key]; noted {
		return
	}
	if p.server.Host.IsSlow() {
		p.inner.pending = key
	} else {
		p.Inner, _ = p.server.Inner(context.Background(), p.Pane) // It does not block, and a failure counts as no wrapper.
	}
	if p.Inner != (tmux.Program{}) {
		p.inner.set(key, p.Inner)
	}
}

// updateInner records the inner program of a job that has just been listed.
func (p *pane) updateInner(job host.Job) {
	program := tmux.InnerProgram(job)
	p.inner.cwd = job.Cwd
	if p.Inner = program; p.inner.pending.Value() != nil {
		p.inner.set(p.inner.pending, program)
	}
	p.inner.pending = weak.Pointer[tmux.Screen]{}
}
