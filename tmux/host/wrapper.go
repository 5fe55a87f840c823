package host

import (
	"path"
	"slices"
	"strings"
)

// wrappers are the programs that run one command in a terminal of their own and relay all
// keys and output. Some do so only for the subcommands listed. They are known by name because
// an agent or an editor that runs a command in a terminal has the same process tree.
var wrappers = map[string][]string{
	"script": nil, "sudo": nil, "sudo-rs": nil, "su": nil, "runuser": nil,
	"figterm": nil, "cwterm": nil, "qterm": nil, "kiro-cli-term": nil,
	"asciinema": {"rec", "record"}, "pipenv": {"shell"}, "poetry": {"shell"},
}

// launchers are the shells that may start a wrapper and wait for it, as `sh -c` does.
// tmux also reports a wrapper named "zsh (figterm)" as one of these.
var launchers = []string{"sh", "bash", "dash", "ash", "ksh", "zsh", "fish", "nu"}

// ProgramName returns the file name in argv[0], without the dash of a login shell.
func ProgramName(argv0 string) string { return strings.TrimPrefix(path.Base(argv0), "-") }

func isPython(name string) bool { return strings.HasPrefix(strings.ToLower(name), "python") }

// MayWrap reports whether a pane with this pane_current_command may be running a wrapper.
func MayWrap(command string) bool {
	_, known := wrappers[command]
	return known || isPython(command) || slices.Contains(launchers, command)
}

func isWrapper(argv []string) bool {
	if len(argv) > 0 && isPython(ProgramName(argv[0])) {
		argv = argv[1:]
		for len(argv) > 0 && strings.HasPrefix(argv[0], "-") {
			argv = argv[1:]
		}
		// Only the wrappers with subcommands are written in Python.
		if len(argv) > 0 && wrappers[ProgramName(argv[0])] == nil {
			return false
		}
	}
	if len(argv) == 0 {
		return false
	}
	name := ProgramName(argv[0])
	// Fig and its successors are named like "zsh (figterm)", which ps splits in two.
	if _, suffix, found := strings.Cut(name, " ("); found {
		name = strings.TrimSuffix(suffix, ")")
	} else if len(argv) == 2 && strings.HasPrefix(argv[1], "(") && strings.HasSuffix(argv[1], "term)") {
		name = strings.Trim(argv[1], "()")
	}
	subcommands, known := wrappers[name]
	return known && (subcommands == nil || len(argv) > 1 && slices.Contains(subcommands, argv[1]))
}

// wrapped returns the terminal that a foreground job relays its own terminal to, if any.
// The job must be one wrapper, the shells and wrappers that started it, and its helpers.
// Any other member, such as an agent that runs `script` as a tool, may be reading the keys.
func wrapped(t table, job []Process) (inner Terminal, ok bool) {
	for i, process := range job {
		wraps := isWrapper(process.Argv)
		if !wraps && !slices.Contains(launchers, ProgramName(process.Argv[0])) ||
			i > 0 && t.status(process.PID).parent != job[i-1].PID {
			break
		}
		if !wraps {
			continue
		}
		outer := Terminal{t.status(process.PID).tty, process.PID}
		if opened := openedTerminals(t, outer); len(opened) > 0 {
			// A wrapper whose input is redirected does not put its terminal in raw mode.
			return opened[0], len(opened) == 1 && isOneTree(t, job[i:]) && t.isRaw(outer)
		}
	}
	return Terminal{}, false
}

// openedTerminals returns the other terminals that the children of outer's process are on.
func openedTerminals(t table, outer Terminal) []Terminal {
	var opened []Terminal
	for _, child := range t.childrenOfAllThreads(outer.PID) {
		if tty := t.status(child).tty; tty != "" && tty != outer.Path {
			opened = append(opened, Terminal{tty, child})
		}
	}
	return opened
}

// isOneTree reports whether all of the processes descend from the first.
func isOneTree(t table, processes []Process) bool {
	return !slices.ContainsFunc(processes[1:], func(process Process) bool {
		parent := t.status(process.PID).parent
		return !slices.ContainsFunc(processes, func(other Process) bool { return other.PID == parent })
	})
}
