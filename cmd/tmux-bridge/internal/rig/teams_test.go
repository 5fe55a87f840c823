//go:build agents

package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// teamRig has a repository as its project, and the stand-in on PATH, which fills the
// seats beyond two.
func teamRig(t *testing.T, settings ...string) *Rig {
	r := New(t, settings...)
	bin := filepath.Dir(r.Bridge)
	r.must(exec.Command("go", "build", "-o", bin, "tmux-bridge/cmd/standin"))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	r.must(r.command("sh", []string{"-ec", "git init -q; git -c user.name=Test -c user.email=test@example.com commit -qm first --allow-empty"}))
	return r
}

// script gives the mock its next answers.
func (r *Rig) script(answers ...string) {
	r.write(r.Socket+".rig/requests.jsonl.answers", strings.Join(answers, "\n"))
}

func (r *Rig) write(path, text string) string {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		r.t.Fatal(err)
	}
	return path
}

func (r *Rig) timesHeard(text string) (count int) {
	for _, request := range r.Requests() {
		count += strings.Count(strings.Join(request.User, "\n"), text)
	}
	return count
}

func example(name string) string {
	path, _ := filepath.Abs("../../../../examples/" + name)
	return path
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Fatalf("no %q in:\n%s", part, got)
		}
	}
}

func TestSpawnGivesTheFirstPromptOnce(t *testing.T) {
	for _, agent := range Agents {
		t.Run(agent, func(t *testing.T) {
			r := teamRig(t)
			wantText(t, r.Run("spawn", "a", "--prompt", "first words", "--", agent), "ready", "prompt delivered")
			wantText(t, r.Run("ask", "a", "mock:say second"), "second")
			if agent == "codex" {
				wantText(t, r.Run("eval", `bridge.json.encode(bridge.pane("a"):processes())`), "--no-daemon")
			}
			if n := r.timesHeard("first words"); n != 1 {
				t.Errorf("the prompt arrived %d times", n)
			}
		})
	}
}

func TestSpawnLeavesTrustToAPerson(t *testing.T) {
	for agent, keys := range map[string][]string{"claude": {"Down", "Enter"}, "codex": {"Enter"}, "gemini": {"Enter"}} {
		t.Run(agent, func(t *testing.T) {
			r := teamRig(t, "RIG_TRUST=0")
			said, _ := r.Command("spawn", "a", "--prompt", "first words", "--", agent).CombinedOutput()
			wantText(t, string(said), "trust", "blocked", "prompt held")
			pane := r.Run("resolve", "a")
			for _, key := range keys {
				r.Run("eval", `bridge.pane("a"):wait_quiet(1)`)
				r.Tmux("send-keys", "-t", pane, key)
			}
			r.Wait(pane, "the held prompt", func() bool { return r.timesHeard("first words") == 1 })
		})
	}
}

func TestExampleTeamAndReview(t *testing.T) {
	r := teamRig(t)
	team, _ := os.ReadFile(example("team.lua"))
	r.write(r.Project+"/team.lua", string(team))
	r.Run("up", "team.lua")
	r.Run("ask", "codex", "mock:say the first prompt is done with")
	r.script("mock:run git diff --stat", "Done.", "mock:run git diff HEAD", "Name it better.", "Renamed.", "LGTM")
	wantText(t, r.Run("run", example("review.lua"), "a flag"), "review 1: Name it better.\nreview 2: LGTM")
	wantText(t, r.Run("down"), "closed claude", "closed codex", "removed ")
}

func TestExampleJudge(t *testing.T) {
	for _, real := range []string{"claude opencode", "codex gemini"} {
		t.Run(real, func(t *testing.T) {
			r := teamRig(t)
			for _, label := range Agents {
				command := "standin --answer 2"
				if strings.Contains(real, label) {
					command = label
				}
				r.Run("spawn", label, "--window", "--", command)
			}
			r.script("2", "2")
			wantText(t, r.Run("run", example("judge.lua"), "One and one?"), "codex wins: 2\nthe judge says: 2")
		})
	}
}

func TestExampleQueue(t *testing.T) {
	r := teamRig(t)
	for i, agent := range []string{"gemini", "opencode"} {
		r.Run("spawn", fmt.Sprint("worker-", i), "--window", "--", agent)
	}
	r.script("mock:slow 600")
	var said strings.Builder
	run := r.Command("run", example("queue.lua"), r.write(r.Home+"/jobs", "stuck\nmock:say two\nmock:say three"))
	run.Stdout, run.Stderr = &said, &said
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	doomed := r.Run("resolve", "worker-0")
	r.Wait(doomed, "its job", func() bool { return r.timesHeard("] stuck") == 1 })
	r.Tmux("kill-pane", "-t", doomed)
	_ = run.Wait()
	wantText(t, said.String(), "is gone", "## stuck\nACK", "two\ntwo", "three\nthree")
}

func TestExampleFix(t *testing.T) {
	r := teamRig(t)
	r.Run("spawn", "claude", "--", "claude")
	approver := r.Command("approve", "claude", "--allow", "touch fixed")
	if err := approver.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = approver.Process.Kill(), approver.Wait() })
	r.script("All fixed!", "mock:run touch fixed")
	wantText(t, r.Run("run", example("fix.lua"), "claude", "ls fixed"), "the tests pass; fixes: 2")
}
