package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

func TestEveryCommandInTheSkillRuns(t *testing.T) {
	w := newWorld(t)
	skill := w.ok("skill")
	parts := strings.SplitN(skill, "---\n", 3)
	equal(t, parts[0], "")
	contains(t, parts[1], "name: tmux-bridge\ndescription: ")
	if lines := strings.Count(parts[2], "\n"); lines >= 120 {
		t.Errorf("the skill has %d lines", lines)
	}
	me, reviewer, worker, build := w.Bash(""), w.standin("reviewer"), w.standin("worker-1"), w.Bash("build")
	equal(t, reviewer.id, "%1")
	script := ""
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(skill, -1) {
		script += block[1]
	}
	equal(t, w.ok("exec", me, "--timeout", "120", "sh -ex "+w.write("skill.sh", script)+" >log 2>&1 || cat log"), "")

	heard := strings.Join(reviewer.submitted(), "\n")
	contains(t, heard, "from:author", "src/auth.go", "$signs and `backticks`", "rebase first", "the tests pass", "just answer", "cache.go")
	contains(t, heard, "; to reply: tmux-bridge send "+me+" 'TEXT']")
	tmuxtest.Eventually(t, "the broadcast", func() bool { return len(worker.submitted()) == 1 })
	w.Await(build, "\ntyped")
}

// withProgram returns a world in which a shell script comes first on PATH.
func (w *world) withProgram(name, script string) *world {
	return w.with("PATH=" + filepath.Dir(w.write("programs/"+name, "#!/bin/sh\n"+script)) + ":" + os.Getenv("PATH"))
}

func (w *world) file(name string) string {
	text, _ := os.ReadFile(filepath.Join(w.Home, name))
	return string(text)
}

// The real CLIs are tested in rig/. This one puts a file in place of a link, as Gemini does.
const replacingAgent = `cd ~/.gemini; echo "$*" >>../calls; rm settings.json
case $2 in add) echo "{\"mine\": 1, \"mcpServers\": {\"tmux-bridge\": {\"command\": \"$6\"}}}" ;; *) echo '{"mine": 1}' ;; esac >settings.json`

func TestSetUpTwiceAndRemove(t *testing.T) {
	w := newWorld(t).withProgram("gemini", replacingAgent)
	w.Bash("")
	const skill = ".gemini/skills/tmux-bridge/SKILL.md"
	program, _ := exec.LookPath("tmux-bridge")
	w.write("dotfile", `// mine`+"\n"+`{"mcpServers": {"tmux-bridge": {"command": "/gone/tmux-bridge"},}}`)
	link := w.write(".gemini/settings.json", "")
	equal(t, os.Remove(link), nil)
	equal(t, os.Symlink("../dotfile", link), nil)
	contains(t, w.run("doctor").stdout, "gemini's MCP entry runs '/gone/tmux-bridge', which is missing")

	contains(t, w.ok("setup", "gemini"), "MCP entry updated: "+link, "/gone/tmux-bridge", "skill added")
	target, _ := os.Readlink(link)
	equal(t, target, "../dotfile")
	contains(t, w.file("dotfile"), program)
	contains(t, w.file(skill), w.ok("skill"))
	contains(t, w.ok("setup", "gemini"), "MCP entry unchanged", "skill unchanged")
	equal(t, w.file("calls"), "mcp remove --scope user tmux-bridge\nmcp add --scope user tmux-bridge "+program+" mcp\n")
	contains(t, w.ok("doctor"), "skill current, MCP entry present")

	w.outdateSkill(".gemini/skills/tmux-bridge/SKILL.md")
	contains(t, w.run("doctor").stdout, "gemini's skill is from another version")
	contains(t, w.ok("setup", "gemini"), "skill updated")
	sealed := w.file(skill)
	w.write(skill, "my edit\n"+sealed)
	contains(t, w.ok("setup", "gemini"), "skill kept")
	contains(t, w.ok("setup", "--remove", "gemini"), "MCP entry removed", "skill kept")
	equal(t, w.file(skill), "my edit\n"+sealed)
	w.write(skill, sealed)
	contains(t, w.ok("setup", "--remove", "gemini"), "MCP entry absent", "skill removed")
	equal(t, w.file(skill), "")
}

// describeFile gives all that setup must keep of a file: where it links to, its mode and its bytes.
func (w *world) describeFile(name string) string {
	path := filepath.Join(w.Home, name)
	link, _ := os.Readlink(path)
	info, err := os.Stat(path)
	if err != nil {
		return link + " absent"
	}
	return fmt.Sprint(link, " ", info.Mode(), " ", w.file(name))
}

func TestAFailedSetUpLeavesTheSettingsAsTheyWere(t *testing.T) {
	w := newWorld(t)
	const settings, old = ".gemini/settings.json", "// mine\r\n" + `{"mcpServers": {"tmux-bridge": {"command": "/old"}}}`
	w.write("old", old)
	for _, layout := range []string{
		"cp old .gemini/settings.json; chmod 664 .gemini/settings.json",
		"cp old dotfile; chmod 440 dotfile; ln -s ../dotfile .gemini/settings.json",
		"ln -s ../dotfile .gemini/settings.json",
		":",
	} {
		equal(t, w.shell("rm -rf .gemini dotfile; mkdir .gemini; "+layout).code, 0)
		state := func() string {
			return w.describeFile(settings) + w.describeFile("dotfile") + w.shell("ls -A .gemini").stdout
		}
		before := state()
		for failure, code := range map[string]int{"exit 1": 1, "exit 0": 1, "kill -TERM $PPID; sleep 60": 130} {
			agent := `rm -f .gemini/settings.json; echo '{}' >.gemini/settings.json; [ $2 = add ] || exit 0
				echo '{"cut' >.gemini/settings.json; ` + failure
			equal(t, w.withProgram("gemini", agent).run("setup", "gemini").code, code)
			equal(t, state(), before)
		}
	}
}

func TestSetUpKeepsModes(t *testing.T) {
	w := newWorld(t).withProgram("gemini", replacingAgent)
	const entry = `{"tmux-bridge": {"command": "/old"}}`
	w.write(".gemini/settings.json", `{"mcpServers": `+entry+`}`)
	w.write(".config/opencode/opencode.json", `{"mcp": `+entry+`}`)
	w.ok("setup", "gemini")
	w.ok("setup", "--remove", "opencode")
	equal(t, w.shell("chmod 755 .gemini/skills/*/SKILL.md").code, 0)
	w.outdateSkill(".gemini/skills/tmux-bridge/SKILL.md")
	contains(t, w.ok("setup", "gemini"), "skill updated")
	for _, name := range []string{".gemini/settings.json", ".config/opencode/opencode.json", ".gemini/skills/tmux-bridge/SKILL.md"} {
		contains(t, w.describeFile(name), " -rwxr-xr-x ")
	}
}

func TestSetUpSaysWhatWentWrong(t *testing.T) {
	w := newWorld(t)
	w.fails("did you mean 'codex'", "setup", "Codex")
	w.with("PATH=/nowhere").fails("codex is not on PATH", "setup", "codex")
	w.withProgram("codex", "echo not today >&2").fails("not today", "setup", "codex")
	w.write("moved/.claude.json", `{"cut": `)
	w.withProgram("claude", "touch ran").with("CLAUDE_CONFIG_DIR="+w.Home+"/moved").fails("moved/.claude.json: not JSON", "setup", "claude")
	left, _ := filepath.Glob(w.Home + "/[.r][ca]*")
	equal(t, len(left), 0)
}

func TestSetUpFindsAnEntryInTOML(t *testing.T) {
	w := newWorld(t).withProgram("codex", "exit 1")
	for _, config := range []string{
		"\ufeff[mcp_servers.tmux-bridge]\r\nargs = ['mcp']\r\ncommand = 'tmux-bridge' # mine\r\n",
		"[mcp_servers.a]\ncommand = \"a\"\n[ mcp_servers.\"tmux-bridge\" ]\ncommand=\"tmux-bridge\"\n[mcp_servers.z]\ncommand = \"z\"",
	} {
		w.write(".codex/config.toml", config)
		contains(t, w.ok("setup", "codex"), "MCP entry unchanged")
	}
	w.write(".codex/config.toml", "# [mcp_servers.tmux-bridge]\n# command = 'tmux-bridge'\n")
	contains(t, w.ok("setup", "--remove", "codex"), "MCP entry absent")
}

func TestRemoveCutsOnlyTheEntry(t *testing.T) {
	w := newWorld(t)
	const config, ours = ".config/opencode/opencode.jsonc", `"tmux-bridge": {"command": ["a}\"\\", "mcp"] /* } */}`
	for _, c := range [][2]string{
		{`{"mcp": {` + ours + `}}`, `{"mcp": {}}`},
		{"\ufeff// \"x\r\n{\"mcp\": {\r\n  " + ours + ",\r\n  \"b\": {}, // b\r\n}}", "\ufeff// \"x\r\n{\"mcp\": {\r\n  \"b\": {}, // b\r\n}}"},
		{"{\"mcp\": {\"b\": {\"url\": \"a://b\"}, // b\n  " + ours + "\n}}", "{\"mcp\": {\"b\": {\"url\": \"a://b\"} // b\n}}"},
		{`{"x": {"tmux-bridge": -1.5e+3}, "mcp": {"a": {"tmux-bridge": 1},` + ours + `,}}`, `{"x": {"tmux-bridge": -1.5e+3}, "mcp": {"a": {"tmux-bridge": 1},}}`},
	} {
		w.write(config, c[0])
		contains(t, w.ok("setup", "--remove", "opencode"), "MCP entry removed")
		equal(t, w.file(config), c[1])
	}
}

func TestDoctorNamesAnotherProgramOnPath(t *testing.T) {
	w := newWorld(t).withProgram("tmux-bridge", "")
	w.Bash("")
	r := w.run("doctor")
	contains(t, r.stdout, "another tmux-bridge comes first on PATH: "+w.Home+"/programs/tmux-bridge")
	equal(t, r.code, 1)
	equal(t, os.Chmod(w.Home+"/programs/tmux-bridge", 0o644), nil)
	w.ok("doctor")
}

// outdateSkill replaces an installed skill with one that an earlier release could have written.
func (w *world) outdateSkill(path string) {
	w.write(path, "older\n<!-- tmux-bridge setup "+strings.TrimSpace(w.ok("eval", `bridge.text.hash("older\n"):sub(-12)`))+" -->\n")
}
