//go:build agents

package rig

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A setUp is one way in which people run a CLI.
type setUp struct {
	name     string
	release  string // an older release, which is also the name
	terminal string // RIG_TERMINAL
	settings string // RIG_SETUP
	command  string // the shell line, if it is more than the CLI's name
	size     [2]int
	ready    string // what shows once it takes input, if not the usual
	steps    []step
	// storesNoCall is set if a call is stored only once it has run, so that only a person may approve it.
	storesNoCall bool
}

// A step is something that the person does before the day, or a check that the set-up took effect.
type step func(r *Rig, pane string)

func (s setUp) start(t *testing.T, agent string) (r *Rig, pane string) {
	t.Helper()
	settings := []string{"RIG_TERMINAL=" + s.terminal, "RIG_SETUP=" + s.settings}
	if s.release != "" {
		settings = append(settings, useRelease(t, agent+"-"+s.release))
	}
	r = New(t, settings...)
	size := cmp.Or(s.size, [2]int{120, 40})
	pane = r.Open(cmp.Or(s.command, agent), size[0], size[1])
	r.WaitMatch(pane, cmp.Or(s.ready, ready[agent]))
	r.WaitMatch(pane, regexp.QuoteMeta(s.release))
	for _, step := range s.steps {
		step(r, pane)
	}
	return r, pane
}

func do(steps ...step) []step { return steps }

var chat, acceptPlan step = (*Rig).chat, (*Rig).acceptPlan

func submit(line string) step { return func(r *Rig, pane string) { r.submit(pane, line) } }

func press(keys ...string) step { return func(r *Rig, pane string) { pause(); r.Keys(pane, keys...) } }

func shows(pattern string) step { return func(r *Rig, pane string) { r.WaitMatch(pane, pattern) } }

func lacks(pattern string) step {
	return func(r *Rig, pane string) {
		r.Wait("a screen without "+pattern, func() bool { return !r.shows(pane, pattern) })
	}
}

// styled waits until the screen has, or lacks, a style such as a colour. The pattern is for what follows "ESC[".
func styled(want bool, pattern string) step {
	style := regexp.MustCompile("\x1b\\[" + pattern)
	return func(r *Rig, pane string) {
		r.Wait("the set-up's colours", func() bool { return style.MatchString(r.Tmux("capture-pane", "-p", "-e", "-t", pane)) == want })
	}
}

// has waits until a tmux format for the pane matches a pattern.
func has(format, pattern string) step {
	return func(r *Rig, pane string) {
		r.Wait(format+" to match "+pattern, func() bool { return regexp.MustCompile(pattern).MatchString(r.Format(pane, format)) })
	}
}

// stores waits until a file under HOME, given as a glob, holds a text.
func stores(glob, text string) step {
	return func(r *Rig, _ string) {
		r.Wait(text+" in "+glob, func() bool {
			for _, path := range must(filepath.Glob(filepath.Join(r.Home, glob))) {
				if strings.Contains(r.file(path), text) {
					return true
				}
			}
			return false
		})
	}
}

// slashCommand sends a slash command as a workflow would.
func slashCommand(command string) step {
	return func(r *Rig, pane string) {
		r.await(pane, "idle")
		r.expect(r.Run("send", "--raw", pane, command), "delivered")
	}
}

func enterAddsLine(r *Rig, pane string) {
	for _, step := range do(press("q"), press("Enter"), press("z"), shows(`\Wq *\n\W+z\s`), press("BSpace", "BSpace", "BSpace")) {
		step(r, pane)
	}
}

// unfocus moves the person to another window, and tmux tells the CLI so.
// The pane must first gain focus with focus-events on.
func unfocus(r *Rig, pane string) {
	for _, window := range []string{"%0", pane, "%0"} {
		pause()
		r.Tmux("select-window", "-t", window)
	}
}

const (
	claudeSettings   = "merge ~/.claude/settings.json "
	geminiSettings   = "merge ~/.gemini/settings.json "
	opencodeSettings = "merge ~/.config/opencode/tui.json "
	focusEvents      = "tmux set -g focus-events on; "
	anyColour        = `(3|4|9|10)[0-8][;m]`
	codexPrograms    = `"$(dirname "$(realpath "$(command -v codex)")")"/../../codex-linux-*/vendor/*/bin`
)

var setUps = map[string][]setUp{
	"claude": {
		{name: "default", steps: do(has("#{alternate_on}", "1"))},
		{name: "named", command: "claude -n parser", steps: do(shows(`─ parser ─`))},
		{name: "long-name", command: "claude -n " + strings.Repeat("long-name-", 12), steps: do(shows(`(?m)^─{0,2} ?long-name-`))},
		{name: "custom-agent", command: `claude --agents '{"helper":{"description":"Helps","prompt":"Help."}}' --agent helper`, steps: do(shows(`─ @?helper ─`))},
		{name: "renamed-session", steps: do(chat, submit("/rename parser"), shows(`─ parser ─`))},
		{name: "accepted-plan", command: "claude --permission-mode plan", steps: do(acceptPlan, shows(`─ [\w -]+ ─`))},
		{name: "left-and-back", steps: do(chat, press("Left"), shows("moved to the background"), press("Enter"),
			shows(ready["claude"]), lacks("moved to the background"), stores(".claude/sessions/*.json", "parkedJobId"))},
		{name: "slash-clear", steps: do(chat, slashCommand("/clear"), lacks("Good morning"))},
		{name: "slash-compact", steps: do(chat, chat, slashCommand("/compact"), shows("Compacted"))},
		{name: "slash-context", steps: do(slashCommand("/context"), shows("Free space"))},
		{name: "enter-rebound",
			settings: `merge ~/.claude/keybindings.json '{"bindings":[{"context":"Chat","bindings":{"enter":"chat:newline","ctrl+j":"chat:submit"}}]}'`,
			steps:    do(enterAddsLine)},
		{name: "in-script", command: "script -qc claude /dev/null", steps: do(has("#{pane_current_command}", "script"))},
		{name: "renamed-binary", settings: `cp "$(command -v claude)" ~/.claude-unwrapped`, command: "~/.claude-unwrapped",
			steps: do(has("#{pane_current_command}", "unwrapped"))},
		{name: "light", terminal: "light", settings: `merge ~/.claude.json '{"theme":"light"}'`, steps: do(styled(false, `38;5;248m`))},
		{name: "ansi-theme", settings: `merge ~/.claude.json '{"theme":"dark-ansi"}'`, steps: do(styled(false, `38;(2|5;\d\d\d)`))},
		{name: "no-colour", settings: "export NO_COLOR=1", steps: do(styled(false, anyColour))},
		{name: "unfocused", command: focusEvents + "claude", steps: do(unfocus, styled(false, "7m"))},
		{name: "status-line", settings: claudeSettings + `'{"statusLine":{"type":"command","command":"echo \"main > 3 files\"; echo \"1. context: 12%\""}}'`,
			ready: "context: 12%"},
		{name: "vim", settings: `merge ~/.claude.json '{"editorMode":"vim"}'`, ready: "-- INSERT --"},
		{name: "inline", settings: claudeSettings + `'{"tui":"default"}'`, steps: do(has("#{alternate_on}", "0"))},
		{name: "verbose", command: "claude --verbose", steps: do(shows(`\d+ tokens`))},
		{name: "screen-reader", command: "claude --ax-screen-reader", steps: do(lacks("────"))},
		{name: "config-folder", settings: "export CLAUDE_CONFIG_DIR=~/work; mv ~/.claude ~/work; mv ~/.claude.json ~/work",
			steps: do(chat, stores("work/projects/*/*.jsonl", "Good morning"))},
		{name: "resumed", command: "claude; claude --continue", steps: do(chat, submit("/exit"), shows(`(?s)Good morning.*mode on`))},
		{name: "small", size: [2]int{60, 20}},
		{release: "2.1.337"},
		{release: "2.1.290"},
		{release: "2.1.201"},
	},
	"codex": {
		// With a terminal attached it shades the input box, and its own models call tools from JavaScript.
		{name: "default", steps: do(styled(true, `48;2;`), chat, stores("../requests.jsonl.last", "tools.exec_command"))},
		{name: "detached", terminal: "none", steps: do(shows("────"))},
		{name: "ultra-effort", command: "codex -c model_reasoning_effort=ultra", steps: do(shows("»"))},
		{name: "in-script", command: "script -qc codex /dev/null", steps: do(has("#{pane_current_command}", "script"))},
		// Outside its package it starts only with no daemon.
		{name: "renamed-binary", settings: "cp " + codexPrograms + "/* ~; mv ~/codex ~/codex-x86_64-unknown-linux-musl",
			command: "~/codex-x86_64-unknown-linux-musl --no-daemon", steps: do(has("#{pane_current_command}", "codex-x86"))},
		{name: "light", terminal: "light", steps: do(styled(true, `48;2;2\d\d;2\d\d;2\d\dm`))},
		{name: "no-colour", settings: "export NO_COLOR=1", steps: do(styled(false, anyColour))},
		{name: "unfocused", command: focusEvents + "codex", steps: do(unfocus)},
		{name: "no-daemon", command: "codex --no-daemon"},
		{name: "inline", command: "codex --no-alt-screen", steps: do(has("#{alternate_on}", "0"))},
		{name: "status-line-and-no-title", command: `codex -c 'tui.status_line=["codex-version","context-remaining"]' -c 'tui.terminal_title=[]'`,
			ready: `\d · Context`, steps: do(chat, has("#{==:#{pane_title},#{host}}", "1"))},
		{name: "no-status-line", command: "codex -c 'tui.status_line=[]'", ready: "for shortcuts"},
		{name: "keys-rebound", settings: `printf '[tui.keymap.composer]\nsubmit = "ctrl-j"\nqueue = "alt-enter"\n[tui.keymap.editor]\ninsert_newline = "enter"\n' >>~/.codex/config.toml`,
			steps: do(enterAddsLine)},
		{name: "no-animations", command: "codex -c tui.animations=false", steps: do(lacks(`[⠁⠂⠄⠈⠐⠠⡀⢀] .*\n›`))},
		{name: "small", size: [2]int{60, 20}},
		{release: "0.172.0", ready: "for shortcuts|gpt-"},
		{release: "0.160.1", ready: "for shortcuts|gpt-"},
		{release: "0.142.5", ready: "for shortcuts|gpt-"},
	},
	"gemini": {
		{name: "default", steps: do(shows("Auto"))},
		{name: "vim", steps: do(submit("/vim"), shows(`\[INSERT]`))},
		{name: "vim-normal-mode", steps: do(submit("/vim"), shows(`\[INSERT]`), press("Escape"), shows(`\[NORMAL]`))},
		{name: "alternate-buffer", settings: geminiSettings + `'{"ui":{"useAlternateBuffer":true}}'`, steps: do(has("#{alternate_on}", "1"))},
		{name: "macos-sandbox", settings: "export SANDBOX=sandbox-exec; mkdir -p ~/.cache/.gemini; cp ~/.gemini/trustedFolders.json ~/.cache/.gemini",
			steps: do(chat, stores(".cache/.gemini/tmp/*/chats/*", "Good morning"))},
		{name: "light", terminal: "light", steps: do(styled(true, `48;2;2\d\d;2\d\d;2\d\dm`))},
		{name: "no-colour", settings: "export NO_COLOR=1", steps: do(styled(false, anyColour))},
		{name: "unfocused", command: focusEvents + "gemini", steps: do(unfocus, styled(false, "7m"))},
		{name: "minimal", settings: geminiSettings + `'{"ui":{"hideFooter":true,"hideBanner":true,"hideTips":true,"showShortcutsHint":false,"useBackgroundColor":false}}'`,
			steps: do(lacks("workspace|shortcuts|▀▀▀"))},
		{name: "screen-reader", command: "gemini --screen-reader", steps: do(lacks("▀▀▀"))},
		{name: "enter-rebound", settings: `echo '[{"command":"-input.submit","key":"enter"},{"command":"input.newline","key":"enter"},{"command":"-input.newline","key":"ctrl+j"},{"command":"input.submit","key":"ctrl+j"}]' >~/.gemini/keybindings.json`,
			steps: do(enterAddsLine)},
		{name: "fixed-title", settings: geminiSettings + `'{"ui":{"dynamicWindowTitle":false}}'`, steps: do(has("#{pane_title}", "^Gemini CLI"))},
		{name: "small", size: [2]int{60, 20}},
		{release: "0.61.0", storesNoCall: true},
		{release: "0.47.0", storesNoCall: true},
	},
	"opencode": {
		{name: "default", steps: do(shows("▀▀▀"))},
		{name: "transparent-theme", settings: opencodeSettings + `'{"theme":"lucent-orng"}'`, steps: do(lacks("╹▀▀▀"))},
		// The channel is a constant in the program, and only "latest" is on npm, so this changes it in a copy.
		{name: "other-channel", settings: `LC_ALL=C sed -E 's/^(var \w+="[0-9.]+",\w+=)"latest"/\1"stable"/' "$(command -v opencode)" >~/opencode; chmod +x ~/opencode`,
			command: "~/opencode", steps: do(chat, stores(".local/share/opencode/opencode-stable.db*", "Good morning"))},
		{name: "light", terminal: "light", steps: do(styled(true, `48;2;2\d\d;2\d\d;2\d\dm`))},
		{name: "system-theme", settings: opencodeSettings + `'{"theme":"system"}'`, steps: do(styled(false, `48;2;10;10;10m`))},
		{name: "unfocused", command: focusEvents + "opencode", steps: do(unfocus)},
		{name: "sidebar", size: [2]int{200, 50}, steps: do(chat, shows(`Context\n`))},
		{name: "enter-rebound", settings: opencodeSettings + `'{"keybinds":{"input_submit":"ctrl+j","input_newline":"return"}}'`, steps: do(enterAddsLine)},
		{name: "mini", command: "opencode --mini", steps: do(has("#{alternate_on}", "0"))},
		{name: "small", size: [2]int{60, 20}},
		{release: "1.18.33"},
		{release: "1.17.11"},
	},
}
