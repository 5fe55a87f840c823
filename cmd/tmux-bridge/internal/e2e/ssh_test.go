//go:build peers

package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"tmux-bridge/tmux/host/sshtest"
	"tmux-bridge/tmux/tmuxtest"
)

// A twoHosts is a user with a server here, and another that is the default one of "box".
// Only a login to box has the TMUX_TMPDIR that leads to it.
type twoHosts struct {
	*world
	box *sshtest.Host
	far *tmuxtest.Server
}

func newTwoHosts(t *testing.T) twoHosts {
	t.Helper()
	w := newWorld(t)
	h := twoHosts{box: sshtest.New(t), far: tmuxtest.New(t)}
	h.world = w.with("PATH=" + h.box.Bin + ":" + os.Getenv("PATH"))
	sockets := filepath.Join(h.box.Folder, "tmux-"+strconv.Itoa(os.Getuid()))
	if err := os.Mkdir(sockets, 0o700); err != nil {
		t.Fatal(err)
	} else if err := os.Symlink(h.far.Socket, sockets+"/default"); err != nil {
		t.Fatal(err)
	}
	h.box.Login("cd; echo welcome; echo 'a warning' >&2", "sh")
	return h
}

func onBox(args ...string) []string { return append([]string{"--ssh", "box"}, args...) }

func TestPeerPaneCommandsOnAnotherHost(t *testing.T) {
	h := newTwoHosts(t)
	near, far := h.Recorder("near", ""), h.far.Recorder("", tmuxtest.BracketedPaste)
	// Both panes are %0, and all of these describe the one here.
	h.world = h.with("TMUX="+h.Socket+",1,0", "TMUX_PANE="+near.ID, "TMUX_BRIDGE_PANE=near")

	h.ok(onBox("name", far.ID, "café")...)
	equal(t, h.ok(onBox("resolve", "café")...), far.ID+"\n")
	contains(t, h.ok("list", "--ssh", "box"), "café", "cat")
	contains(t, h.ok(onBox("-S", h.far.Socket, "list")...), "café")
	h.fails("read", onBox("type", "café", "unread")...)
	const text = `'a;' "$(b)" #{pane_id} \ é`
	for _, step := range [][2]string{
		{"type", text}, {"type", "two\nlines"}, {"keys", "Enter"}, {"message", "hello"},
	} {
		equal(t, h.ok(onBox("read", "café")...), "recording\n")
		h.ok(onBox(step[0], "café", step[1])...)
	}
	equal(t, far.Take(), text+"\x1b[200~two\nlines\x1b[201~\r[tmux-bridge from:outside] hello")

	long := strings.Repeat("it's a long text\n", 100_000) + "."
	h.ok(onBox("read", "café")...)
	h.given(long).ok(onBox("type", "--file", "-", "café")...)
	equal(t, far.Take(), "\x1b[200~"+long+"\x1b[201~")

	h.fails("near", onBox("read", "near")...)
	h.fails("pane", onBox("id")...)
	h.fails("the tmux server other on box is not running", onBox("-L", "other", "list")...)
	contains(t, h.ok(onBox("doctor")...), "box:"+h.far.Socket, "none: outside this server", "Status: OK")
	equal(t, near.Take(), "")
	equal(t, h.box.Connections.Load(), 1)
}

func TestPeerACommandIsOneSession(t *testing.T) {
	h := newTwoHosts(t)
	h.far.Bash("sh")
	clients := h.box.Spy("tmux")
	for command, most := range map[string]int{"read sh": 4, "list": 2, "status sh": 3} {
		sessions, batches := h.box.Sessions(), strings.Count(clients(), "\n")
		h.ok(onBox(strings.Fields(command)...)...)
		equal(t, h.box.Sessions()-sessions, 1)
		if batches = strings.Count(clients(), "\n") - batches; batches == 0 || batches > most {
			t.Errorf("%s took %d batches", command, batches)
		}
	}
}

func TestPeerAWorkflowMixesHosts(t *testing.T) {
	h := newTwoHosts(t)
	h.Bash("sh")
	h.far.Bash("sh")
	h.box.Write("only there/file", "")
	equal(t, h.ok("run", h.write("mix.lua", `
		local box = bridge.connect({ ssh = "box" })
		assert(box == bridge.connect({ ssh = "box" }) and box.address.ssh == "box")
		local near, far = bridge.pane("sh"), box:pane("sh")
		assert(near ~= far and near.id == far.id)
		bridge.map({ near, far }, function(pane)
			pane:read()
			pane:type("sleep 0.2; echo home=$HOME=", { enter = true })
			pane:wait("^home=/.*=$")
		end)
		print(near:read():match("\nhome=(.-)="), far:read():match("\nhome=(.-)="))

		for _, cwd in ipairs({ "~/only there", "only there" }) do
			far:split({ cwd = cwd, command = "ls; exec cat" }):wait("^file$")
		end
		print(select(2, pcall(far.split, far, { cwd = "~/missing" })))
		bridge.map({ 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 }, function(i) box:tmux("set", "-g", "@n" .. i, i) end)
		print(box:tmux("show", "-gv", "@n12"), #box:panes(), #bridge.panes())
	`)), h.Home+"\t"+h.far.Home+"\nthere is no folder ~/missing on box\n12\t3\t1\n")
	equal(t, h.box.Connections.Load(), 1)
}

func TestPeerALineThatTheFarTerminalWouldCutIsRefused(t *testing.T) {
	h := newTwoHosts(t)
	lines, raw, stty := h.far.Recorder("lines", "stty icanon"), h.far.Recorder("raw", ""), h.box.Spy("stty")
	long := strings.Repeat("x", 5000)
	h.ok(onBox("read", "lines")...)
	h.fails("too long", onBox("type", "lines", long)...)
	equal(t, lines.Take(), "")
	h.ok(onBox("read", "raw")...)
	h.ok(onBox("type", "raw", long)...)
	equal(t, raw.Take(), long)
	equal(t, stty(), "-a\n-a\n")
}

func TestPeerAnAgentIsReadOnItsHost(t *testing.T) {
	h := newTwoHosts(t)
	h.far.Pane("agent", "exec standin")
	head, cat, find, dd := h.box.Spy("head"), h.box.Spy("cat"), h.box.Spy("find"), h.box.Spy("dd")
	equal(t, h.ok(onBox("eval", h.internal(`
		local pane, since = bridge.pane("agent"), os.time()
		pane:wait_state("idle")
		local name, profile, process = pane:agent()
		local agent = { pane = pane, name = name, profile = profile, process = process }
		local poll = require("internal.agent.records.conversation").of(agent):turn("m4x", since, error)
		pane:read()
		pane:type("id:m4x mock:long 300", { enter = true })
		bridge.timeout(60, function()
			while (poll() or {}).status ~= "done" do bridge.sleep(0.02) end
		end)
		print(name, select(2, poll().text:gsub("[^\n]+", "")))
	`))...), "standin\t300\n")
	contains(t, find(), h.far.Home+"/.standin/")
	contains(t, dd(), "skip=0")
	if _, err := os.Stat("/proc/self"); err == nil {
		contains(t, head(), "/cmdline")
		contains(t, cat(), "/environ")
	}
}

func TestPeerAnEditIsJudgedOnItsHost(t *testing.T) {
	h := newTwoHosts(t)
	h.far.Pane("agent", "cd && mkdir src out && ln -s ../out src/link && exec standin")
	equal(t, h.ok(onBox("eval", `
		local pane, decisions = bridge.pane("agent"), bridge.channel()
		bridge.spawn(bridge.approve, pane, {
			allow_edit = "src/**", on_decision = function(d) decisions:send(d) end,
		})
		for _, path in ipairs({ "src/new/file", "src/link/file" }) do
			pane:wait_state("idle", { timeout = 60 })
			pane:send("mock:edit " .. path)
			local d = bridge.timeout(60, function() return decisions:receive() end)
			print(d.outcome, d.text:match("[^/]*/file"))
		end
	`)...), "yes\tnew/file\nleft\tout/file\n")
}

func TestPeerADatabaseIsQueriedOnItsHost(t *testing.T) {
	h := newTwoHosts(t)
	h.far.Bash("sh")
	writer, err := sqlite3.Open(h.box.Folder + "/there.db")
	if err == nil {
		defer func() { _ = writer.Close() }()
		err = writer.Exec(`pragma journal_mode=wal; create table t(data); insert into t values ('{"role":"user"}')`)
	}
	if err != nil {
		t.Fatal(err)
	}
	equal(t, h.ok(onBox("eval", `print(bridge.pane("sh"):query("there.db", "select data ->> ? as role from t", "role")[1].role)`)...), "user\n")
}

func TestPeerADroppedLinkEndsAWait(t *testing.T) {
	h := newTwoHosts(t)
	pane := h.far.Bash("sh")
	clients := h.box.Spy("tmux")
	waiting := func() *running {
		before := len(clients())
		r := h.start(onBox("wait", "sh", "--for", "^[0-9]+$", "--timeout", "5m")...)
		tmuxtest.Eventually(t, "the wait", func() bool { return strings.Count(clients()[before:], "\n") > 6 })
		return r
	}
	r := waiting()
	h.far.Tmux("send-keys", "-t", pane, "echo $((6*7))", "Enter")
	equal(t, r.result(), result{stdout: "42\n"})

	h.far.Tmux("respawn-pane", "-k", "-t", pane, "cat")
	r = waiting()
	h.box.Stop()
	got := r.result()
	equal(t, got.code, 1)
	contains(t, got.stderr, "pane sh (%0): ", " box: ")
}

func TestPeerInputIsNeverSentTwice(t *testing.T) {
	for name, arrives := range map[string]bool{"before tmux has it": false, "before the reply": true} {
		t.Run(name, func(t *testing.T) {
			h := newTwoHosts(t)
			far := h.far.Recorder("far", "")
			// This tmux stops at the first batch with input, until the link has been dropped.
			h.box.Write("bin/tmux", `#!/bin/sh
				batch=$(cat); PATH=${PATH#*:}
				case $batch in *paste-buffer*) mkdir "$HOME/first" 2>/dev/null && first=yes;; esac
				if [ -z "$first" ] || `+strconv.FormatBool(arrives)+`; then printf '%s\n' "$batch" | tmux "$@" || exit; fi
				[ -n "$first" ] || exit 0
				touch "$HOME/held"; while [ -e "$HOME/held" ]; do sleep 0.05; done`)
			r := h.start(onBox("eval", `
				local pane = bridge.pane("far")
				pane:read()
				local ok, err = pcall(pane.type, pane, "one")
				print(ok, err.kind, err)
				pane:read()
				pane:type("two")`)...)
			tmuxtest.Eventually(t, "the input", func() bool {
				_, err := os.Stat(h.box.Folder + "/held")
				return err == nil
			})
			h.box.Drop()
			got := r.result()
			contains(t, got.stdout+got.stderr, "false\tunreachable\tlost the link to box: ", "may or may not reach")
			equal(t, got.code, 0)
			equal(t, far.Take(), map[bool]string{true: "onetwo", false: "two"}[arrives])
			equal(t, h.box.Connections.Load(), 2)
		})
	}
}

func TestPeerALoginMayBeSlowerThanAServer(t *testing.T) {
	h := newTwoHosts(t)
	h.far.Bash("sh")
	h.box.Login("sleep 5.5", "sh")
	equal(t, h.ok(onBox("eval", `print(bridge.tmux("list-panes", "-aF", "#{@name}"), bridge.pane("sh").id)`)...), "sh\t%0\n")
}

func TestPeerAHostThatCannotBeUsed(t *testing.T) {
	h := newTwoHosts(t)
	h.fails("is not a host", "--ssh=-v", "list")
	h.fails("--ssh is empty", "list", "--ssh=")
	h.fails("is not a host", "eval", `bridge.connect({ ssh = "" })`)
	equal(t, h.box.Connections.Load(), 0)

	h.box.Write("bin/tmux", "#!/bin/sh\nexec no-such-program\n")
	h.fails("tmux is not installed on box", onBox("list")...)

	h.box.Stop()
	tmuxtest.Eventually(t, "the shared connection to end", func() bool { return strings.Contains(h.run(onBox("list")...).stderr, "refused") })
	h.fails("error: cannot reach box: ssh: connect to host 127.0.0.1", onBox("list")...)
	doctor := h.run(onBox("doctor")...)
	equal(t, doctor.code, 1)
	contains(t, doctor.stdout, "unknown", "Connection refused", "must log in without asking")
}
