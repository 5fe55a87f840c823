//go:build agents

package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// inside runs a shell line in a pane of the rig, where the CLIs are, and returns all that it printed.
func (r *Rig) inside(line string) string {
	r.t.Helper()
	out, _ := r.Command("exec", "%0", "--timeout", "90", line).CombinedOutput()
	return string(out)
}

// inbox starts a pane labelled inbox that stores what it is sent, and returns that file.
func (r *Rig) inbox() string {
	path := filepath.Join(r.Home, "inbox")
	r.Run("name", r.Tmux("new-window", "-d", "-P", "-F", "#{pane_id}", "exec cat >"+path), "inbox")
	return path
}

// sendTools has each agent's own name for the tool "send" of tmux-bridge.
var sendTools = map[string]string{
	"claude": "mcp__tmux-bridge__send", "codex": "mcp__tmux_bridge__send", "gemini": "mcp_tmux-bridge_send", "opencode": "tmux-bridge_send",
}

// callSend has an agent's model call the send tool.
func (r *Rig) callSend(agent, pane, text string) {
	r.t.Helper()
	r.await(pane, "idle")
	r.Run("send", "--raw", pane, fmt.Sprintf(`mock:tool %s {"target": "inbox", "text": %q}`, sendTools[agent], text))
}

// allow answers the agent's question about a tool with its first choice, which is "once".
func (r *Rig) allow(pane string) {
	r.t.Helper()
	choice := regexp.MustCompile(`1\. (Allow|Yes)`)
	r.Wait("the question", func() bool { return choice.MatchString(r.Screen(pane)) })
	r.Wait("the question to go", func() bool { // Claude ignores the first moment's keys.
		r.Keys(pane, "Enter")
		return !choice.MatchString(r.Screen(pane))
	})
}

// receivedFrom waits for a text in the inbox, and checks that its header names the pane.
func (r *Rig) receivedFrom(inbox, text, pane string) {
	r.t.Helper()
	r.Wait(text, func() bool { return strings.Contains(r.file(inbox), text) })
	for line := range strings.Lines(r.file(inbox)) {
		if strings.Contains(line, text) {
			r.expect(line, " pane:"+pane+" ")
		}
	}
}

func TestToolDialog(t *testing.T) {
	for _, agent := range agents {
		t.Run(agent, func(t *testing.T) {
			r := New(t, `RIG_SETUP=merge ~/.config/opencode/opencode.json '{"permission":{"tmux-bridge_*":"ask"}}'`)
			r.expect(r.inside("tmux-bridge setup "+agent), "MCP entry added")
			inbox, pane := r.inbox(), r.Start(agent)
			r.callSend(agent, pane, "through the tool")
			r.await(pane, "asking")

			type prompt struct {
				Kind, Tool string
				Arguments  map[string]any
			}
			var rows []struct{ Prompt prompt }
			want := prompt{"other", sendTools[agent], map[string]any{"target": "inbox", "text": "through the tool"}}
			r.Wait(fmt.Sprintf("status --json to give %+v", want), func() bool {
				r.check(json.Unmarshal([]byte(r.Run("status", "--json", pane)), &rows))
				return reflect.DeepEqual(rows[0].Prompt, want)
			})

			other := r.approve(pane, "--allow-tool", "*bridge*read")
			other.decides("left")
			other.stop()
			if r.file(inbox) != "" {
				t.Fatal("the tool ran, though no rule allowed it")
			}
			r.approve(pane, "--allow-tool", "*bridge*send").decides("yes")
			r.receivedFrom(inbox, "through the tool", pane)
			r.expect(r.loggedApprovals(1), want.Tool, "through the tool")
		})
	}
}

// TestSetUp starts from settings that are a link to a file with the user's own words.
func TestSetUp(t *testing.T) {
	for agent, config := range map[string]struct{ path, start, own string }{
		"claude":   {".claude.json", "\ufeff", "hasCompletedOnboarding"},
		"codex":    {".codex/config.toml", "\ufeff# my own\r\n", "# my own"},
		"gemini":   {".gemini/settings.json", "// my own\r\n", "// my own"},
		"opencode": {".config/opencode/opencode.json", "\ufeff// my own\r\n", "// my own"},
	} {
		t.Run(agent, func(t *testing.T) {
			r := New(t)
			link, target := filepath.Join(r.Home, config.path), filepath.Join(r.Home, "dotfile")
			for _, err := range []error{os.WriteFile(target, []byte(config.start+r.file(link)), 0o600), os.Remove(link), os.Symlink(target, link)} {
				if err != nil {
					t.Fatal(err)
				}
			}
			intact := func() {
				t.Helper()
				if to, _ := os.Readlink(link); to != target {
					t.Fatalf("%s is no longer a link", link)
				}
				r.expect(r.file(target), config.own)
			}
			r.expect(r.inside("tmux-bridge setup "+agent), "MCP entry added", "skill added")
			intact()
			r.expect(r.inside("tmux-bridge setup "+agent), "MCP entry unchanged", "skill unchanged")
			r.expect(r.inside("tmux-bridge doctor"), "skill current, MCP entry present", "Status: OK")

			inbox, pane := r.inbox(), r.Start(agent)
			r.callSend(agent, pane, "through the tool")
			if agent != "opencode" {
				r.allow(pane)
			}
			r.receivedFrom(inbox, "through the tool", pane)
			r.await(pane, "idle")
			offered := []string{"Work with other AI agents and shells in tmux panes", "broadcast"}
			if agent == "codex" { // It leaves out a skill's description, and lists MCP tools only on request.
				offered = []string{"tmux-bridge/SKILL.md"}
			}
			r.expect(r.lastRequest(), offered...)
			requests := r.Requests()
			result := fmt.Sprint(requests[len(requests)-1].ToolResults)
			r.expect(result, "sent")
			t.Log("the model was told:", result)
			r.Tmux("kill-pane", "-t", pane)

			r.expect(r.inside("tmux-bridge setup --remove "+agent), "MCP entry removed", "skill removed")
			intact()
			r.expect(r.inside("tmux-bridge setup --remove "+agent), "MCP entry absent", "skill absent")
			if listed := r.inside(agent + " mcp list"); strings.Contains(listed, "tmux-bridge") {
				t.Errorf("still listed:\n%s", listed)
			}
		})
	}
}

// Gemini itself cannot start with such a file.
func TestSetUpNamesAByteOrderMark(t *testing.T) {
	r := New(t)
	path := filepath.Join(r.Home, ".gemini/settings.json")
	marked := "\ufeff" + r.file(path)
	if err := os.WriteFile(path, []byte(marked), 0o600); err != nil {
		t.Fatal(err)
	}
	r.expect(r.inside("tmux-bridge setup gemini"), "error:", "byte order mark")
	if r.file(path) != marked {
		t.Error("the file changed")
	}
}

// Both sessions share one server, which runs beneath the first one's pane.
func TestTwoCodexPanesEachNameThemselvesAsSender(t *testing.T) {
	r := New(t)
	r.expect(r.inside("tmux-bridge setup codex"), "MCP entry added")
	inbox, first, second := r.inbox(), r.Start("codex"), r.Start("codex")
	send := func(pane, text string) {
		t.Helper()
		r.callSend("codex", pane, text)
		r.allow(pane)
		r.receivedFrom(inbox, text, pane)
	}
	send(second, "text one")
	send(first, "text two")

	r.callSend("codex", first, "together a")
	r.callSend("codex", second, "together b")
	r.WaitMatch(first, `1\. Allow`)
	r.WaitMatch(second, `1\. Allow`)
	r.Tmux("send-keys", "-t", first, "Enter", ";", "send-keys", "-t", second, "Enter")
	r.receivedFrom(inbox, "together a", first)
	r.receivedFrom(inbox, "together b", second)

	r.Tmux("kill-pane", "-t", first)
	send(second, "after the first has gone")
	send(r.Start("codex", "--no-daemon"), "with no daemon")
}
