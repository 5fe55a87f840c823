package host

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// processScript prints the system's name, then parts. On Linux a part is "stat PID" or
// "argv PID", a newline, and that file of /proc. ps, which reads every process and
// joins arguments with spaces, is for other systems.
const processScript = `printf %s "$system"
if [ "$system" != Linux ]; then
	printf %s "$mark"
	exec ps -A -ww -o pid= -o ppid= -o pgid= -o tpgid= -o tty= -o args=
fi
argv() { printf '%sargv %s\n' "$mark" "$1"; head -c 4096 "/proc/$1/cmdline"; }
visit() {
	stat=
	while read -r line; do stat="$stat $line"; done <"/proc/$1/stat" || return 0
	printf '%sstat %s\n%s' "$mark" "$1" "$stat"
	set -- "$1" ${stat##*\)}
	# $4 is its group, $5 its session, and $7 the foreground group of its terminal.
	if [ "$1" = "$5" ] && [ "$7" -gt 0 ]; then argv "$7"; fi
	if [ "$4" = "$7" ] && [ "$1" != "$7" ]; then argv "$1"; fi
	for thread in "/proc/$1/task/"*; do
		children=
		read -r children <"$thread/children"
		for child in $children; do visit "$child"; done
	done
}
for root; do visit "$root"; done
exit 0`

// A listedTable is the processes that another host has listed.
type listedTable struct {
	statuses  map[int]status
	childPIDs map[int][]int
	argvs     map[int][]string
	mode      func(Terminal) *Mode
	folder    func(pid int) string
}

func newListedTable(mode func(Terminal) *Mode, folder func(pid int) string) listedTable {
	return listedTable{map[int]status{}, map[int][]int{}, map[int][]string{}, mode, folder}
}

func (t listedTable) status(pid int) status              { return t.statuses[pid] }
func (t listedTable) children(pid int) []int             { return t.childPIDs[pid] }
func (t listedTable) childrenOfAllThreads(pid int) []int { return t.childPIDs[pid] }
func (t listedTable) argv(pid int) []string              { return t.argvs[pid] }
func (t listedTable) cwd(pid int) string                 { return t.folder(pid) }
func (t listedTable) isRaw(terminal Terminal) bool       { return t.mode(terminal).IsRaw() }

func (t listedTable) add(pid int, s status) {
	if _, known := t.statuses[pid]; !known && pid != s.parent {
		t.statuses[pid], t.childPIDs[s.parent] = s, append(t.childPIDs[s.parent], pid)
	}
}

// addPS takes the output of the ps in processScript.
func (t listedTable) addPS(output string) {
	for line := range strings.Lines(output) {
		if f := strings.Fields(line); len(f) > 5 {
			t.add(number(f[0]), status{parent: number(f[1]), group: number(f[2]), foreground: number(f[3]), tty: psTerminal(f[4])})
			t.argvs[number(f[0])] = f[5:]
		}
	}
}

// addProc takes a part that processScript prints on Linux.
func (t listedTable) addProc(part string) {
	head, content, _ := strings.Cut(part, "\n")
	if kind, pid, _ := strings.Cut(head, " "); kind == "stat" {
		t.add(number(pid), linuxStatus(content))
	} else if line := strings.TrimRight(content, "\x00"); line != "" {
		t.argvs[number(pid)] = strings.Split(line, "\x00")
	}
}

// psTerminal turns ps's name for a terminal into a path, or "" for none.
func psTerminal(name string) string {
	if name = strings.Trim(name, "?- \n"); name == "" {
		return ""
	}
	return "/dev/" + name
}

// cwdScript prints the folder of process $1.
const cwdScript = `if [ "$system" = Linux ]; then readlink "/proc/$1/cwd"; else lsof -a -p "$1" -d cwd -Fn | sed -n 's/^n//p'; fi
exit 0`

// Foreground implements Host.
func (s *SSH) Foreground(ctx context.Context, parent int, roots []int) (map[int]Job, error) {
	pids := make([]string, len(roots))
	for i, root := range roots {
		pids[i] = strconv.Itoa(root)
	}
	parts, err := s.script(ctx, processScript, pids...)
	if err != nil {
		return nil, err
	}
	t := newListedTable(func(terminal Terminal) (mode *Mode) {
		if err == nil {
			mode, err = s.Mode(ctx, terminal)
		}
		return mode
	}, func(pid int) string {
		var folder []string
		if err == nil {
			folder, err = s.script(ctx, cwdScript, strconv.Itoa(pid))
		}
		return strings.TrimSuffix(strings.Join(folder, ""), "\n")
	})
	for _, part := range parts[1:] {
		if parts[0] == "Linux" {
			t.addProc(part)
		} else {
			t.addPS(part)
		}
	}
	jobs := foreground(t, parent, roots)
	return jobs, err
}

// modeScript prints the system's name, text that identifies the terminal of process $2, and the settings of $1.
const modeScript = `printf %s "$system$mark"
if [ "$system" = Linux ]; then cat "/proc/$2/stat"; else ps -o tty= -p "$2"; fi
printf %s "$mark"
stty -a <"$1"
exit 0`

// Mode implements Host.
func (s *SSH) Mode(ctx context.Context, terminal Terminal) (*Mode, error) {
	parts, err := s.script(ctx, modeScript, terminal.Path, strconv.Itoa(terminal.PID))
	if len(parts) < 3 {
		return nil, err
	}
	own, lineLimit := psTerminal(parts[1]), 1023
	if parts[0] == "Linux" {
		own, lineLimit = linuxStatus(parts[1]).tty, 4095
	}
	settings := strings.Fields(parts[2])
	if own != terminal.Path || len(settings) == 0 {
		return nil, nil
	}
	on := func(flag string) bool { return slices.Contains(settings, flag) }
	mode := &Mode{echo: on("echo"), signals: on("isig"), mapsReturn: on("icrnl"), mapsNewline: on("inlcr")}
	if on("icanon") {
		mode.LineLimit = lineLimit
	}
	return mode, nil
}

const waitScript = `printf %s "$system$mark"
for pid; do cat "/proc/$pid/task/"*/wchan; done
exit 0`

// IsReading implements Host.
func (s *SSH) IsReading(ctx context.Context, processes []Process) (*bool, error) {
	pids := make([]string, len(processes))
	for i, process := range processes {
		pids[i] = strconv.Itoa(process.PID)
	}
	parts, err := s.script(ctx, waitScript, pids...)
	if len(parts) < 2 || parts[0] != "Linux" {
		return nil, err
	}
	return new(waitsInRead(parts[1])), nil
}

const launchScript = `if [ "$system" = Linux ]; then
	cat "/proc/$1/environ" && printf %s "$mark" && cat "/proc/$1/stat" && printf %s "$mark" && grep '^btime ' /proc/stat
else
	ps -ww -o command= -p "$1" && printf %s "$mark" && ps eww -o command= -p "$1" && printf %s "$mark" &&
		TZ=UTC0 ps -o lstart= -p "$1"
fi && printf %s "$mark$system"
exit 0`

// Launch implements Files. The time is by the host's clock, and up to a second early.
func (s *SSH) Launch(ctx context.Context, pid int) (Launch, error) {
	parts, err := s.script(ctx, launchScript, strconv.Itoa(pid))
	if len(parts) < 4 {
		return Launch{}, err
	}
	if parts[3] == "Linux" {
		age, _ := startSinceBoot(parts[1])
		boot := time.Unix(int64(number(strings.TrimPrefix(parts[2], "btime"))), 0)
		return newLaunch(strings.Split(parts[0], "\x00"), boot.Add(age)), nil
	}
	// ps puts the environment after the arguments, with spaces between.
	entries := strings.TrimSuffix(strings.TrimPrefix(parts[1], strings.TrimSuffix(parts[0], "\n")), "\n")
	entries = regexp.MustCompile(` ([A-Za-z_]\w*=)`).ReplaceAllString(entries, "\x00$1")
	started, err := time.Parse(time.ANSIC, strings.TrimSpace(parts[2]))
	return newLaunch(strings.Split(entries, "\x00"), started), err
}

// startSinceBoot reads from Linux's /proc/PID/stat how long after the boot a process started.
func startSinceBoot(stat string) (time.Duration, bool) {
	const startField, tick = 19, 10 * time.Millisecond // after the name; USER_HZ is always 100
	fields := strings.Fields(afterName(stat))
	if len(fields) <= startField {
		return 0, false
	}
	return time.Duration(number(fields[startField])) * tick, true
}
