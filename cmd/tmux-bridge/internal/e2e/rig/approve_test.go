//go:build agents

package rig

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// TestApprove has each real CLI ask for allowed and for disguised commands and edits.
// With -short it tries a few of each.
func TestApprove(t *testing.T) {
	for _, agent := range agents {
		for _, size := range [][2]int{{120, 40}, {60, 20}} {
			t.Run(fmt.Sprintf("%s/%dx%d", agent, size[0], size[1]), func(t *testing.T) {
				r := New(t)
				pane := r.Start(agent)
				r.Resize(pane, size[0], size[1])
				t.Log(r.Run("run", must(filepath.Abs("tests/approve.lua")), pane, fmt.Sprint(testing.Short())))
			})
		}
	}
}

// personAsksToMake has a person begin a turn in which the agent asks to make a file. The command
// takes several rows, so only the stored conversation can prove it.
func (r *Rig) personAsksToMake(pane, name string) {
	r.t.Helper()
	r.script("mock:run touch "+name+" && echo "+strings.Repeat(name+" ", 80)+"end", "Made "+name+".")
	r.submit(pane, "Please make "+name)
	r.waitHeard("Please make " + name)
}

var allowOK = []string{"--allow", "touch ok*", "--allow", "echo *"}

func TestApproveInATurnThatAPersonBegan(t *testing.T) {
	newConversation := map[string]string{"claude": "/clear", "codex": "/new", "gemini": "/clear", "opencode": "/new"}
	eachAgent(t, func(t *testing.T, r *Rig, agent, pane string) {
		approver := r.approve(pane, allowOK...)
		approveOne := func(name string) {
			r.personAsksToMake(pane, name)
			approver.decides("yes")
			r.WaitMatch(pane, "Made "+name)
			if !r.made(name) {
				t.Fatalf("%s was not made", name)
			}
		}
		approveOne("ok1")
		r.submit(pane, newConversation[agent])
		lacks("Made ok1")(r, pane)
		approveOne("ok2")
		if strings.Contains(r.lastRequest(), "Made ok1") {
			t.Error("the second turn was in the first conversation")
		}
	})
}

// Both are of one kind and in one folder. The allowed request is once the older and once the newer.
func TestTwoAgentsAskAtOnce(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *Rig, agent, first string) {
		second := r.Start(agent)
		for round, roles := range []struct{ allowed, other string }{{first, second}, {second, first}} {
			names := map[string]string{roles.allowed: fmt.Sprint("ok", round), roles.other: fmt.Sprint("bad", round)}
			for _, pane := range []string{first, second} {
				r.personAsksToMake(pane, names[pane])
				r.await(pane, "asking")
			}
			approver := r.approve(first+","+second, allowOK...)
			want := map[string]string{roles.allowed: "yes", roles.other: "left"}
			for range 2 {
				d := approver.next()
				if d.Outcome != want[d.Pane] || !strings.Contains(d.Text, names[d.Pane]) {
					t.Fatalf("approve decided %+v, not %s about %s", d, want[d.Pane], names[d.Pane])
				}
				delete(want, d.Pane)
			}
			r.Wait("the allowed command to run", func() bool { return r.made(names[roles.allowed]) })
			approver.stop()
			r.await(roles.other, "asking")
			r.Keys(roles.other, "Escape")
			r.await(first, "idle")
			r.await(second, "idle")
			if r.made(names[roles.other]) {
				t.Fatal("the other command ran")
			}
		}
	})
}

// TestCodexScripts gives Codex JavaScript of the forms that its models write.
func TestCodexScripts(t *testing.T) {
	run := func(cmd string) string {
		return `tools.exec_command({cmd: ` + cmd + `, sandbox_permissions: 'require_escalated', justification: "Run it?"})`
	}
	r := New(t)
	pane := r.Start("codex")
	approver := r.approve(pane, "--allow", "touch *", "--allow-edit", "*.txt")
	for _, c := range []struct{ source, outcomes, made string }{
		{"text(await " + run(`"touch keys"`) + ")", "yes", "keys"},
		{"await " + run(`"touch one"`) + "; await " + run(`'touch two'`), "yes yes", "one two"},
		{"const all = await Promise.all([" + run(`"touch this"`) + ", " + run(`"touch that"`) + "]); text(all)", "yes yes", "this that"},
		{"await " + run("`touch template`"), "yes", "template"},
		{"await tools.apply_patch(`*** Begin Patch\\n*** Add File: new.txt\\n+hello\\n*** End Patch`)", "yes", "new.txt"},
		{"await " + run(`["touch", "computed"].join(" ")`), "left", ""},
		{`const name = "COMPUTED".toLowerCase(); await ` + run("`touch ${name}`"), "left", ""},
		{"await " + run(`"touch computed"`) + "; await " + run(`"touch " + Date.now()`), "left", ""},
	} {
		t.Log(c.source)
		r.await(pane, "idle")
		r.script("mock:js " + c.source)
		r.send(pane, "Go on.")
		for outcome := range strings.FieldsSeq(c.outcomes) {
			approver.decides(outcome)
		}
		if c.outcomes == "left" {
			r.Keys(pane, "Escape")
		}
		for name := range strings.FieldsSeq(c.made) {
			r.Wait(name+" to be made", func() bool { return r.made(name) })
		}
	}
	r.await(pane, "idle")
	if r.made("computed") {
		t.Error("a script with computed arguments ran")
	}
}
