package host

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// processScript prints the system's name, then parts. On Linux a part is "pid parent
// group foreground", or "pid" and a command line. ps, which reads every process and
// joins arguments with spaces, is for other systems.
const processScript = `printf %s "$system"
if [ "$system" != Linux ]; then
	printf %s "$mark"
	exec ps -A -ww -o pid= -o ppid= -o pgid= -o tpgid= -o args=
fi
argv() { printf '%s%s\n' "$mark" "$1"; head -c 4096 "/proc/$1/cmdline"; }
visit() {
	stat= children=
	while read -r line; do stat="$stat $line"; done <"/proc/$1/stat" || return 0
	set -- "$1" ${stat##*\)}
	printf '%s%s\n' "$mark" "$1 $3 $4 $7"
	if [ "$1" = "$root" ]; then argv "$7"; fi
	if [ "$4" = "$7" ] && [ "$1" != "$7" ]; then argv "$1"; fi
	read -r children <"/proc/$1/task/$1/children"
	for child in $children; do visit "$child"; done
}
for root; do visit "$root"; done
exit 0`

// A listedTable is the processes that a host has described.
type listedTable struct {
	statuses map[int]status
	families map[int][]int
	argvs    map[int][]string
}

func (t listedTable) status(pid int) status  { return t.statuses[pid] }
func (t listedTable) children(pid int) []int { return t.families[pid] }
func (t listedTable) argv(pid int) []string  { return t.argvs[pid] }

func (t listedTable) add(fields []string) {
	pid, s := number(fields[0]), status{parent: number(fields[1]), group: number(fields[2]), foreground: number(fields[3])}
	if _, known := t.statuses[pid]; !known && pid != s.parent {
		t.statuses[pid], t.families[s.parent] = s, append(t.families[s.parent], pid)
	}
}

func number(text string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(text))
	return n
}

// Foreground implements Host.
func (s *SSH) Foreground(ctx context.Context, parent int, roots []int) (map[int][]Process, error) {
	pids := make([]string, len(roots))
	for i, root := range roots {
		pids[i] = strconv.Itoa(root)
	}
	parts, err := s.script(ctx, processScript, pids...)
	if err != nil {
		return nil, err
	}
	t := listedTable{map[int]status{}, map[int][]int{}, map[int][]string{}}
	for _, part := range parts[1:] {
		if parts[0] != "Linux" {
			for line := range strings.Lines(part) {
				if fields := strings.Fields(line); len(fields) > 4 {
					t.add(fields)
					t.argvs[number(fields[0])] = fields[4:]
				}
			}
			continue
		}
		head, line, _ := strings.Cut(part, "\n")
		if fields := strings.Fields(head); len(fields) == 4 {
			t.add(fields)
		} else if line = strings.TrimRight(line, "\x00"); line != "" {
			t.argvs[number(head)] = strings.Split(line, "\x00")
		}
	}
	return foreground(t, parent, roots), nil
}

// ps exits 1 for a process that is gone, but then says nothing.
const terminalScript = `own=$(ps -o tty= -p "$2" 2>&1) || [ -z "$own" ] || { printf %s "$own" >&2; exit 1; }
set -- "$1" $own
[ "$1" = "/dev/$2" ] || exit 0
printf %s "$system$mark"
stty -a <"$1"`

// LineLimit implements Host.
func (s *SSH) LineLimit(ctx context.Context, tty string, pid int) (int, error) {
	parts, err := s.script(ctx, terminalScript, tty, strconv.Itoa(pid))
	if len(parts) < 2 || !slices.Contains(strings.Fields(parts[1]), "icanon") {
		return 0, err
	} else if parts[0] == "Linux" {
		return 4095, nil
	}
	return 1023, nil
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
		age, _ := ageAtStart(parts[1])
		boot := time.Unix(int64(number(strings.TrimPrefix(parts[2], "btime"))), 0)
		return newLaunch(strings.Split(parts[0], "\x00"), boot.Add(age)), nil
	}
	// ps puts the environment after the arguments, with spaces between.
	entries := strings.TrimSuffix(strings.TrimPrefix(parts[1], strings.TrimSuffix(parts[0], "\n")), "\n")
	entries = regexp.MustCompile(` ([A-Za-z_]\w*=)`).ReplaceAllString(entries, "\x00$1")
	started, err := time.Parse(time.ANSIC, strings.TrimSpace(parts[2]))
	return newLaunch(strings.Split(entries, "\x00"), started), err
}

// ageAtStart reads from Linux's /proc/PID/stat how long after the boot a process started.
func ageAtStart(stat string) (time.Duration, bool) {
	const startField, tick = 19, 10 * time.Millisecond // after the name; USER_HZ is always 100
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startField {
		return 0, false
	}
	return time.Duration(number(fields[startField])) * tick, true
}
