//go:build peers

package e2e

import "testing"

func TestPeerZshInWrappers(t *testing.T)  { testShellInWrappers(t, "zsh", zsh) }
func TestPeerFishInWrappers(t *testing.T) { testShellInWrappers(t, "fish", fish) }

// A fake uname makes Linux run the code for other systems, which uses ps.
func TestPeerWrappersOnAnotherHost(t *testing.T) {
	for _, system := range []string{"own", "Darwin"} {
		t.Run(system, func(t *testing.T) {
			h := newTwoHosts(t)
			if system != "own" {
				h.box.Write("bin/uname", "#!/bin/sh\necho "+system+"\n")
			}
			far := shellWorld{&world{Server: h.far, t: t}, bash}
			far.Await(far.Pane("sh", "exec "+inScript(inScript(bash.start))), "ready$")
			equal(t, h.ok(onBox("eval", programsIn)...), "bash;")
			equal(t, h.ok(onBox("exec", "sh", "echo inside")...), "inside\n")
			h.fails("is at a shell", onBox("send", "sh", "touch ran")...)

			far.press("cat", "Enter")
			far.awaitPrograms("cat;")
			equal(t, h.ok(onBox("eval", `print(bridge.pane("sh"):input_mode())`)...), "lines\n")
			equal(t, h.ok(onBox("eval", sameProgram)...), "changed\tcat no longer runs in pane sh (%0)\n")

			far.press("C-u", "standin", "Enter")
			h.ok(onBox("wait", "sh", "--state", "idle", "--timeout", "1m")...)
			equal(t, h.ok(onBox("ask", "sh", "mock:say through")...), "through\n")
		})
	}
}
