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
	// pending is a remote screen that takes its program from the next look at the processes.
	pending weak.Pointer[tmux.Screen]
	// cwd is the inner program's folder at the last look at the processes.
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

// noteInner records the inner program for a new screen. On another host that would cost a round
// trip for each screen, so the previous look at the processes stands in until the next.
func (p *pane) noteInner(screen *tmux.Screen) {
	key := weak.Make(screen)
	if _, noted := p.inner.byScreen[key]; noted {
		return
	}
	if p.server.Host.IsSlow() {
		p.inner.pending = key
	} else {
		p.Inner, _ = p.server.Inner(context.Background(), p.Pane) // It does not block, and a failure shows no wrapper.
	}
	if p.Inner != (tmux.Program{}) {
		p.inner.set(key, p.Inner)
	}
}

// sawInner takes in the result of a look at the pane's processes.
func (p *pane) sawInner(job host.Job) {
	program := tmux.InnerProgram(job)
	p.inner.cwd = job.Cwd
	if p.Inner = program; p.inner.pending.Value() != nil {
		p.inner.set(p.inner.pending, program)
	}
	p.inner.pending = weak.Pointer[tmux.Screen]{}
}
