//go:build soak

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"tmux-bridge/tmux/tmuxtest"
)

const soakSenders, soakPanes = 8, 4

// A soak is a world in which things go wrong.
type soak struct {
	*world
	server int
	begun  atomic.Int64 // messages
	mu     sync.Mutex
	live   map[*running]bool
}

// A receipt is what the sender of one message was told.
type receipt struct {
	pane        int
	outcome, id string
}

func soakText(n int) string {
	text := fmt.Sprintf("message %d begins\n%sand %d ends.", n, strings.Repeat("of several lines\n", n%7*n%5*10), n)
	if n%40 == 0 {
		text += " mock:run true"
	}
	return text
}

func (s *soak) agent(pane int) *standin {
	return &standin{world: s.world, record: filepath.Join(s.Home, fmt.Sprint("agent-", pane, ".jsonl"))}
}

func (s *soak) agentCommand(pane int) string { return "exec standin --record " + s.agent(pane).record }

// runKillable runs a command that chaos may kill.
func (s *soak) runKillable(args ...string) result {
	r := s.start(args...)
	s.mu.Lock()
	s.live[r] = true
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.live, r)
	}()
	return r.result()
}

func (s *soak) chaos(random *rand.Rand, done *atomic.Bool, ids []string) map[string]int {
	faults := map[string]int{}
	// A fault comes for every ten messages, whatever the speed of the machine.
	for count := int64(0); !done.Load(); time.Sleep(time.Duration(random.IntN(30)) * time.Millisecond) {
		if s.begun.Load() < 10*count {
			continue
		}
		count++
		pane, fault := random.IntN(soakPanes), ""
		switch roll := random.IntN(200); {
		case roll < 50:
			fault = "killed a command"
			s.mu.Lock()
			for r := range s.live {
				_ = r.Process.Kill()
				break
			}
			s.mu.Unlock()
		case roll < 70:
			for _, pid := range s.couriers() {
				fault, _ = "killed a courier", syscall.Kill(pid, syscall.SIGKILL)
				break
			}
		case roll < 130:
			fault = "resized"
			s.Tmux("resize-window", "-t", ids[pane], "-x", fmt.Sprint(50+random.IntN(120)), "-y", fmt.Sprint(16+random.IntN(40)))
		case roll < 180:
			fault = "entered copy mode"
			s.Tmux("copy-mode", "-t", ids[pane])
		case roll < 186:
			fault = "respawned a pane"
			s.Tmux("respawn-pane", "-k", "-t", ids[pane], s.agentCommand(pane))
		case roll < 192:
			fault = "killed a pane"
			s.Tmux("kill-pane", "-t", ids[pane])
			ids[pane] = s.Pane(fmt.Sprint("agent-", pane), s.agentCommand(pane))
		default:
			// The long stop outlasts both a lock's lease and a client's timeout.
			fault = "stopped the server"
			_ = syscall.Kill(s.server, syscall.SIGSTOP)
			time.Sleep([]time.Duration{200, 200, 200, 6000}[random.IntN(4)] * time.Millisecond)
			_ = syscall.Kill(s.server, syscall.SIGCONT)
		}
		faults[fault]++
	}
	delete(faults, "")
	return faults
}

func TestSoak(t *testing.T) {
	receipts := make([]receipt, 10_000)
	if testing.Short() {
		receipts = receipts[:1000]
	}
	s := &soak{world: newWorld(t), live: map[*running]bool{}}
	s.server, _ = strconv.Atoi(s.Tmux("display", "-p", "#{pid}"))
	ids := make([]string, soakPanes)
	for pane := range ids {
		ids[pane] = s.Pane(fmt.Sprint("agent-", pane), s.agentCommand(pane))
		s.Await(ids[pane], "ready")
	}
	seed := rand.Uint64()
	t.Logf("%s, seed %d", s.Tmux("-V"), seed)

	var sent, over atomic.Bool
	var senders, trouble, others sync.WaitGroup
	for _, args := range [][]string{
		{"approve", "agent-*", "--allow", "true"},
		{"wait", "agent-0", "--for", "never", "--timeout", "2"},
		{"eval", `for _ in bridge.pane("agent-1"):lines() do end`},
	} {
		others.Go(func() {
			for ; !over.Load(); time.Sleep(20 * time.Millisecond) {
				s.runKillable(args...)
			}
		})
	}
	trouble.Go(func() { t.Log("faults:", s.chaos(rand.New(rand.NewPCG(seed, 0)), &sent, ids)) })
	for sender := range soakSenders {
		senders.Go(func() {
			for n := sender; n < len(receipts); n += soakSenders {
				s.begun.Add(1)
				pane := rand.N(soakPanes)
				switch r := s.runKillable("send", "--json", fmt.Sprint("agent-", pane), soakText(n)); {
				case strings.HasSuffix(r.stdout, "\n"):
					told := decode[struct{ Outcome, ID string }](t, r.stdout)
					receipts[n] = receipt{pane, told.Outcome, told.ID}
				case r.code < 0:
					receipts[n] = receipt{pane, "killed", ""}
				default:
					if receipts[n] = (receipt{pane, "refused", ""}); strings.Contains(r.stderr, "may or may not") {
						receipts[n].outcome = "in doubt"
					}
					if !strings.Contains(r.stderr, "error: ") || strings.Contains(r.stderr, "bundled:") {
						t.Errorf("message %d: exit %d: %s", n, r.code, r.stderr)
					}
				}
				// Otherwise most messages would only join a long queue.
				if receipts[n].outcome == "held" {
					time.Sleep(150 * time.Millisecond)
				}
			}
		})
	}
	senders.Wait()
	sent.Store(true)
	trouble.Wait()

	s.settle()
	over.Store(true)
	tmuxtest.Eventually(t, "the approver and the waiters to stop", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		for r := range s.live {
			_ = r.Process.Signal(syscall.SIGTERM)
		}
		time.Sleep(500 * time.Millisecond)
		return len(s.live) == 0
	})
	others.Wait()
	s.checkArrivals(receipts)

	equal(t, s.Tmux("display", "-p", "#{pid}"), strconv.Itoa(s.server))
	equal(t, strings.TrimSpace(s.Tmux("list-panes", "-a", "-F", "#{@bridge-lock}")), "")
	s.noBuffers()
	tmuxtest.Eventually(t, "every process to end", func() bool {
		all := s.ok("eval", `bridge.system({ "ps", "-A", "-ww", "-o", "args=" }).stdout`)
		return !strings.Contains(all, s.Socket+" source-file") && !strings.Contains(all, s.state())
	})
}

// settle waits until no message is held, and checks that no pane is blocked.
func (s *soak) settle() {
	for start := time.Now(); ; time.Sleep(200 * time.Millisecond) {
		status := s.ok("status", "--explain")
		if queues, _ := filepath.Glob(s.state("held", "[0-9]*", "*.json")); len(queues) == 0 {
			break
		} else if time.Since(start) > 3*time.Minute {
			s.t.Fatalf("messages are still held:\n%s%s", status, s.ok("eval", `bridge.map(bridge.panes(), function(p) return p:read() end)`))
		}
	}
	for pane := range soakPanes {
		equal(s.t, strings.TrimSpace(s.ok("ask", "--timeout", "60", fmt.Sprint("agent-", pane), "mock:say free")), "free")
	}
}

func (s *soak) checkArrivals(receipts []receipt) {
	arrivals, number := make([]int, len(receipts)), regexp.MustCompile(`^message (\d+) begins`)
	for pane := range soakPanes {
		for _, message := range s.agent(pane).submitted() {
			text := header.ReplaceAllString(message, "")
			if text == "mock:say free" {
				continue
			}
			n, err := strconv.Atoi(slices.Concat(number.FindStringSubmatch(text), []string{"", ""})[1])
			if err != nil || text != soakText(n) || receipts[n].pane != pane {
				s.t.Errorf("pane %d got a message that is not whole, or not its own: %q", pane, message)
				continue
			}
			arrivals[n]++
		}
	}
	tally := map[string]int{}
	for n, receipt := range receipts {
		kept, _ := os.ReadFile(s.state("undelivered", receipt.id+".txt"))
		outcome := receipt.outcome
		if string(kept) == soakText(n) {
			outcome += " then told"
		}
		tally[fmt.Sprintf("%s, arrived %d", outcome, arrivals[n])]++
		promised := outcome == "delivered" || outcome == "queued" || outcome == "held"
		if arrivals[n] > 1 || promised && arrivals[n] == 0 || outcome == "refused" && arrivals[n] > 0 {
			s.t.Errorf("message %d (%s) was %s and arrived %d times", n, receipt.id, outcome, arrivals[n])
		}
	}
	s.t.Log("outcomes:", tally)
}

func TestSoakOfOneWorkflow(t *testing.T) {
	w := newWorld(t)
	w.Pane("a", "cat")
	w.Pane("b", "stty -echo; cat >/dev/null")
	rounds := 10_000
	if testing.Short() {
		rounds = 1000
	}
	// Each round is ten operations. The process reports on itself after a fifth of them, and at the end.
	output := w.ok("eval", `
		local function report()
			bridge.sleep(1.5)
			collectgarbage()
			local memory = collectgarbage("count")
			-- The pause lets the workflow close its copies of the child's pipes.
			print(bridge.system({ "sh", "-c", "sleep 0.3; ls /proc/$PPID/fd | wc -l" }).stdout + 0, math.floor(memory))
		end
		local rounds, a, b = tonumber(...), bridge.pane("a"), bridge.pane("b")
		pcall(a.wait, a, "never", { timeout = 1 })
		for i = 1, rounds do
			bridge.all({ function() return bridge.pane("a"):read() end, function() return a:state() end })
			b:read()
			b:type("x", { enter = true })
			b:lock(function() end)
			pcall(a.wait, a, "never" .. i, { timeout = 0.0001 })
			pcall(bridge.timeout, 0.0001, function() bridge.channel():receive() end)
			bridge.spawn(bridge.sleep, 1000):cancel()
			if i % 20 == 0 then bridge.window({ command = "cat" }):kill() else bridge.panes() end
			if i == rounds / 5 or i == rounds then report() end
		end`, strconv.Itoa(rounds))
	var early, late struct{ descriptors, kilobytes int }
	if _, err := fmt.Sscan(output, &early.descriptors, &early.kilobytes, &late.descriptors, &late.kilobytes); err != nil {
		t.Fatal(err, output)
	}
	t.Logf("early %+v, late %+v", early, late)
	// A goroutine left each round would show as memory too.
	if late.descriptors > early.descriptors || late.kilobytes > early.kilobytes+1000 {
		t.Error("it grew")
	}
}
