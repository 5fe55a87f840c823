//go:build agents

package rig

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

// teamRig has a git repository as its project.
func teamRig(t *testing.T, settings ...string) *Rig {
	r := New(t, settings...)
	r.must(r.command("sh", "-ec", "git init -q; git -c user.name=Test -c user.email=test@example.com commit -qm first --allow-empty"))
	return r
}

func example(name string) string { return repository + "/examples/" + name }

func TestSpawnGivesTheFirstPromptOnce(t *testing.T) {
	for _, agent := range agents {
		t.Run(agent, func(t *testing.T) {
			r := teamRig(t)
			r.expect(r.Run("spawn", "a", "--prompt", "first words", "--", agent), "ready", "prompt delivered")
			r.expect(r.Run("ask", "a", "mock:say second"), "second")
			if agent == "codex" {
				r.expect(r.Run("eval", `bridge.json.encode(bridge.pane("a"):processes())`), "--no-daemon")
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
			r.expect(string(said), "trust", "blocked", "prompt held")
			pane := r.Run("resolve", "a")
			for _, key := range keys {
				r.Run("eval", `bridge.pane("a"):wait_quiet(1)`)
				r.Keys(pane, key)
			}
			r.Wait("the held prompt", func() bool { return r.timesHeard("first words") == 1 })
		})
	}
}

func TestDownSparesUnfinishedWork(t *testing.T) {
	for _, agent := range agents {
		t.Run(agent, func(t *testing.T) {
			r := teamRig(t)
			r.write(r.Project+"/team.lua", fmt.Sprintf(`return { { "a", command = %q } }`, agent))
			r.Run("up", "team.lua")
			finish := r.keepWorking()
			r.send("a", "mock:drip 1")
			r.await("a", "working")
			r.refused("is working", "down")
			finish()
			r.await("a", "idle")
			r.send("a", "mock:run touch made")
			r.await("a", "asking")
			r.refused("has a dialog open", "down")
			r.yes("a")
			r.await("a", "idle")
			r.expect(r.Run("down"), "closed a")
		})
	}
}

// refused runs a command that must exit 1 and give this reason.
func (r *Rig) refused(reason string, args ...string) {
	r.t.Helper()
	c := r.Command(args...)
	said, _ := c.CombinedOutput()
	if r.expect(string(said), reason); c.ProcessState.ExitCode() != 1 {
		r.t.Fatalf("%q: %v", args, c.ProcessState)
	}
}

func TestResumeNeedsTheSameConversation(t *testing.T) {
	for agent, again := range map[string]string{
		"claude": "claude --continue", "codex": "codex resume --last", "gemini": "gemini --resume", "opencode": "opencode --continue",
	} {
		t.Run(agent, func(t *testing.T) {
			r := teamRig(t)
			flow := r.write(r.Home+"/flow.lua", `local a = bridge.pane("a")
				bridge.step("plan", function() return a:ask("mock:say the plan is to cache the parser") end)
				error("broken")`)
			r.Run("spawn", "a", "--", agent)
			r.refused("broken", "run", flow)
			r.refused("broken", "run", "--resume", flow)

			r.Tmux("kill-pane", "-t", r.Run("resolve", "a"))
			r.Run("spawn", "a", "--", again)
			pane := r.Run("resolve", "a")
			r.WaitMatch(pane, "cache the parser")
			r.refused("broken", "run", "--resume", flow)

			r.Keys(pane, "-l", "/clear")
			r.Run("eval", `bridge.pane("a"):wait_quiet(0.5)`)
			r.Keys(pane, "Enter")
			r.Wait("a clear screen", func() bool { return !r.shows(pane, "cache the parser") })
			r.refused("is not in the conversation", "run", "--resume", flow)

			r.Tmux("kill-pane", "-t", pane)
			r.Run("spawn", "a", "--", agent)
			r.refused("is not in the conversation", "run", "--resume", flow)
			if n := r.timesHeard("the plan is"); n != 1 {
				t.Errorf("the question arrived %d times", n)
			}
		})
	}
}

// The CLI's own `mcp remove` succeeds, and its `mcp add` is given a flag that it rejects.
func TestAFailedSetUpKeepsTheOldEntry(t *testing.T) {
	for agent, config := range map[string]string{"claude": ".claude.json", "codex": ".codex/config.toml"} {
		t.Run(agent, func(t *testing.T) {
			r := New(t)
			path := r.Home + "/" + config
			r.inside(agent + " mcp add " + map[string]string{"claude": "--scope user"}[agent] + " tmux-bridge -- /old mcp")
			r.check(os.Chmod(path, 0o640))
			before := r.file(path)
			r.expect(before, "/old")
			profile := r.write(r.Home+"/.config/tmux-bridge/agents/"+agent+".lua", `
				local profile = loadstring(bridge.bundled("agents/`+agent+`.lua"))()
				table.insert(profile.setup.add, 4, "--no-such-flag")
				return profile`)
			r.expect(r.inside("tmux-bridge setup "+agent), "error:", "no-such-flag")
			if mode := must(os.Stat(path)).Mode(); r.file(path) != before || mode != 0o640 {
				t.Fatalf("the settings are now %v:\n%s", mode, r.file(path))
			}
			r.check(os.Remove(profile))
			r.expect(r.inside("tmux-bridge setup "+agent), "MCP entry updated")
			if mode := must(os.Stat(path)).Mode(); mode != 0o640 {
				t.Errorf("the mode is now %v", mode)
			}
		})
	}
}

// TestReadmeWorkflow runs the workflow as README.md has it, after Claude Code has accepted a plan.
func TestReadmeWorkflow(t *testing.T) {
	r := teamRig(t)
	block := regexp.MustCompile("(?s)```lua file=review.lua\n(.*?)```").FindStringSubmatch(r.file(repository + "/README.md"))
	if block == nil {
		t.Fatal("README.md has no review.lua")
	}
	// The panes have no Go, so a script of that name shows that the command ran.
	r.check(os.Chmod(r.write(r.state+"/bin/go", "#!/bin/sh\ntouch tested\n"), 0o700))
	r.write(r.Project+"/main.go", "package main\n")
	r.must(r.command("git", "add", "--intent-to-add", "main.go"))
	r.Run("name", r.Start("codex"), "codex")
	claude := r.Start("claude", "--permission-mode", "plan")
	r.Run("name", claude, "claude")
	r.acceptPlan(claude)

	r.script("mock:run go test ./...", "Implemented.", "mock:run git diff --stat", "Name it better.", "Renamed.")
	printed := r.must(r.command("timeout", stepSeconds, r.Bridge, "run", r.write(r.Home+"/review.lua", block[1]), "a --verbose flag"))
	if !strings.HasSuffix(printed, "Renamed.") {
		t.Errorf("the workflow printed %q", printed)
	}
	for _, text := range []string{"Implement this: a --verbose flag", "Review `git diff`.", "Address this review:\nName it better."} {
		if n := r.timesHeard(text); n != 1 {
			t.Errorf("%q arrived %d times", text, n)
		}
	}
	if !r.made("tested") {
		t.Error("go test did not run")
	}
	r.expect(r.heard(), "1 file changed")
	r.expect(r.loggedApprovals(2), "go test ./...", "git diff --stat")
}

func TestExampleTeamAndReview(t *testing.T) {
	r := teamRig(t)
	team, _ := os.ReadFile(example("team.lua"))
	r.write(r.Project+"/team.lua", string(team))
	r.Run("up", "team.lua")
	r.Run("ask", "codex", "mock:say the first prompt is done with")
	r.script("mock:run git diff --stat", "Done.", "mock:run git diff HEAD", "Name it better.", "Renamed.", "LGTM")
	r.expect(r.Run("run", example("review.lua"), "a flag"), "review 1: Name it better.\nreview 2: LGTM")
	r.expect(r.Run("down"), "closed claude", "closed codex", "removed ")
}

func TestExampleJudge(t *testing.T) {
	for _, real := range []string{"claude opencode", "codex gemini"} {
		t.Run(real, func(t *testing.T) {
			r := teamRig(t)
			for _, label := range agents {
				command := "standin --answer 2"
				if strings.Contains(real, label) {
					command = label
				}
				r.Run("spawn", label, "--window", "--", command)
			}
			r.script("2", "2")
			r.expect(r.Run("run", example("judge.lua"), "One and one?"), "codex wins: 2\nthe judge says: 2")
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
	r.Wait("its job", func() bool { return r.timesHeard("] stuck") == 1 })
	r.Tmux("kill-pane", "-t", doomed)
	_ = run.Wait()
	r.expect(said.String(), "is gone", "## stuck\nACK", "two\ntwo", "three\nthree")
}

func TestExampleFix(t *testing.T) {
	r := teamRig(t)
	r.Run("spawn", "claude", "--", "claude")
	r.approve("claude", "--allow", "touch fixed")
	r.script("All fixed!", "mock:run touch fixed")
	r.expect(r.Run("run", example("fix.lua"), "claude", "ls fixed"), "the tests pass; fixes: 2")
}
