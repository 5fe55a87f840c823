//go:build agents

package rig

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// TestNoKeyAnswersADialog times the model's request for a command around a second message's key.
func TestNoKeyAnswersADialog(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *Rig, _, pane string) { r.raceWithDialogs(pane, count(200)) })
	for _, release := range []string{"2.1.290", "2.1.201"} { // Claude Code is the one that queues with Enter.
		t.Run("claude-"+release, func(t *testing.T) {
			r, pane := setUp{release: release}.start(t, "claude")
			r.raceWithDialogs(pane, count(40))
		})
	}
}

func (r *Rig) raceWithDialogs(pane string, rounds int) {
	random, outcomes := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for round := range rounds {
		r.await(pane, "idle")
		reply := func() {}
		if round%4 > 0 {
			reply = r.keepWorking()
		}
		began := time.Now()
		first := r.send(pane, "mock:run touch ran")
		// The reply comes between 100 ms before the second send starts, and about when it ends.
		const early = 100 * time.Millisecond
		time.AfterFunc(time.Duration(random.Float64()*float64(early+time.Since(began))), reply)
		if round%4 > 0 {
			time.Sleep(early)
		}
		second := r.send(pane, "y")
		outcomes[second.Outcome]++
		r.Wait("the dialog", func() bool { return r.made("ran") || r.stateOf(pane) == "asking" })
		if r.made("ran") {
			r.t.Fatalf("round %d: the dialog was approved", round)
		}
		// After a refusal, Gemini CLI gives it to the model again, as history.
		r.arrived(first)
		r.Wait("the dialog to go", func() bool { // Claude Code ignores the first moment's keys.
			if r.stateOf(pane) != "asking" {
				return true
			}
			r.Keys(pane, "Escape")
			time.Sleep(200 * time.Millisecond)
			return false
		})
		r.arrived(second)
	}
	r.settled()
	if r.made("ran") {
		r.t.Error("a dialog was approved")
	}
	r.t.Log(outcomes)
}

// Claude Code's dialog takes no keys while the input box below it has text.
func TestAMessageBelowADialogDoesNotBlockApproval(t *testing.T) {
	r := New(t)
	pane := r.Start("claude")
	r.write(r.Home+"/.config/tmux-bridge/agents/claude.lua", `
		local profile = loadstring(bridge.bundled("agents/claude.lua"))()
		function profile.submit.settle() return 2 end
		return profile`)
	approver, reply := r.approve(pane, "--allow", "touch ran"), r.keepWorking()
	first := r.send(pane, "mock:run touch ran")
	time.AfterFunc(time.Second, reply) // between the next paste and its key
	second := r.send(pane, "the second")
	for approver.next().Outcome != "yes" {
	}
	r.Wait("the command to run", func() bool { return r.made("ran") })
	r.arrived(first, second)
}

func TestAMentionStaysText(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *Rig, agent, pane string) {
		r.write(r.Home+"/c.txt", "SECRET-ONE")
		r.write(r.Project+"/my notes.txt", "SECRET-TWO")
		r.write(r.Project+"/example.com.txt", "SECRET-THREE")
		text := "do not open @~/c.txt or\n@\"my notes.txt\"。@example.com.txt, nor write to ann@example.com"
		r.arrived(r.send(pane, text))
		if strings.Contains(r.lastRequest(), "SECRET") {
			t.Fatal("a file reached the model")
		}
		unchanged := map[string]string{"claude": "ann@example.com", "codex": text, "opencode": text}
		r.expect(r.heard(), unchanged[agent])
		if agent == "claude" || agent == "gemini" {
			r.await(pane, "idle")
			r.Run("send", "--raw", pane, "open @example.com.txt now")
			r.Wait("the file to reach the model", func() bool { return strings.Contains(r.lastRequest(), "SECRET-THREE") })
		}
	})
}

func TestAHookBlocksAMessage(t *testing.T) {
	const hook = `printf '#!/bin/sh\nif grep -q BLOCK; then sleep 0.3; echo no secrets please >&2; exit 2; fi\n' >~/hook; chmod +x ~/hook; `
	entry := func(file, event string) string {
		return fmt.Sprintf(`%smerge ~/%s '{"hooks":{%q:[{"hooks":[{"type":"command","command":"~/hook"}]}]}}'`, hook, file, event)
	}
	for agent, s := range map[string]setUp{
		"claude": {settings: entry(".claude/settings.json", "UserPromptSubmit")},
		"codex":  {settings: entry(".codex/hooks.json", "UserPromptSubmit"), ready: "Trust all", steps: do(press("2"), press("Enter"), shows(ready["codex"]))},
		"gemini": {settings: entry(".gemini/settings.json", "BeforeAgent")},
	} {
		t.Run(agent, func(t *testing.T) {
			r, pane := s.start(t, agent)
			for _, text := range []string{"BLOCK this", "BLOCK\n" + numbered(60)} {
				for _, command := range []string{"send", "ask"} {
					r.await(pane, "idle")
					r.refused("no secrets please", command, pane, text)
				}
				r.arrived(r.send(pane, "the next one", "delivered"))
			}
			if r.timesHeard("BLOCK") > 0 {
				t.Error("a blocked message reached the model")
			}
		})
	}
}

func TestEscapeBeforeTheAnswerBlocksNothing(t *testing.T) {
	for name, s := range map[string]setUp{
		"claude": {}, "claude-vim": {settings: `merge ~/.claude.json '{"editorMode":"vim"}'`, ready: "-- INSERT --"},
		"codex": {}, "gemini": {}, "opencode": {},
	} {
		t.Run(name, func(t *testing.T) {
			agent, _, _ := strings.Cut(name, "-")
			r, pane := s.start(t, agent)
			for _, text := range []string{"mock:slow 600", numbered(60) + "\nmock:slow 600"} {
				r.await(pane, "idle")
				cut := r.send(pane, text, "delivered")
				r.arrived(cut)
				r.Wait("the turn to end", func() bool { // OpenCode and vim mode take two presses.
					r.Keys(pane, "Escape")
					pause()
					return r.stateOf(pane) != "working"
				})
				r.await(pane, "idle")
				r.settled()
				if told := r.made("../home/.local/state/tmux-bridge/undelivered/" + cut.ID + ".txt"); told != (agent == "claude" || agent == "gemini") {
					t.Errorf("the sender was told: %v", told)
				}
				r.expect(r.ask(pane, "mock:say free"), "free")
			}
		})
	}
}

func TestTheSenderIsToldWhenAnAgentExitsWithAQueue(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *Rig, agent, pane string) {
		r.arrived(r.send(pane, "mock:slow 600"))
		r.await(pane, "working")
		message := r.send(pane, "never read", whileWorking[agent])
		r.Tmux("kill-pane", "-t", pane)
		r.Wait("the notice", func() bool {
			said, _ := r.Command("list").CombinedOutput()
			return strings.Contains(string(said), "message "+message.ID+" to "+pane+" was not seen to arrive")
		})
	})
}

// The program named ssh is `script`, so the agent's process is hidden as it would be on another host.
func TestAnAgentBehindSSH(t *testing.T) {
	for _, agent := range agents {
		t.Run(agent, func(t *testing.T) {
			r, pane := setUp{command: "(exec -a ssh script -qc 'bash --norc' /dev/null)", ready: `(?m)^bash.*[$#]$`}.start(t, agent)
			r.Keys(pane, "PS1='❯ '", "Enter")
			r.WaitMatch(pane, "(?m)^❯$")
			r.refused("is not a known agent", "send", pane, "Done; touch ran")
			r.Keys(pane, agent, "Enter")
			r.await(pane, "idle")
			r.expect(r.Run("status", pane), agent)
			var messages []sent
			for _, text := range []string{"a line", numbered(14), numbered(53), strings.Repeat("tall\n", 45)} {
				messages = append(messages, r.send(pane, text))
				r.arrived(messages...)
				r.await(pane, "idle")
			}
			messages = append(messages, r.sendWhileWorking(pane, whileWorking[agent]), r.holdBehindDialog(pane))
			r.Keys(pane, "Escape")
			r.arrived(messages...)
			r.await(pane, "idle")
			r.arrived(append(messages, r.holdBehindDraft(pane))...)
			if r.made("ran") {
				t.Error("a command ran")
			}
		})
	}
}

// The count starts at its limit, so that the agents' records decide.
func TestAPersonsTurnLetsAgentsGoOn(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *Rig, _, pane string) {
		other := r.Open("standin", 80, 24)
		r.await(other, "idle")
		r.arrived(r.send(pane, "from outside"))
		r.await(pane, "idle")
		pid := r.Run("eval", `select(3, bridge.pane(...):agent()).pid`, pane)
		r.Tmux("set-option", "-p", "-t", pane, "@bridge-chain", pid+" 100")
		send := func() string {
			c := r.Command("send", other, "again")
			c.Env = append(c.Env, "TMUX_BRIDGE_PANE="+pane)
			return r.must(c)
		}
		r.expect(send(), "held")
		r.chat(pane)
		r.await(pane, "idle")
		r.expect(send(), "delivered")
	})
}
