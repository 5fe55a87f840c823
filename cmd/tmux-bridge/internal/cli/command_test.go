package cli

import (
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
	"tmux-bridge/scripts"
)

// openedScripts is the bundled scripts, and notes which are opened.
type openedScripts []string

func (o *openedScripts) Open(path string) (fs.File, error) {
	*o = append(*o, path)
	return scripts.Files.Open(path)
}

func TestMessagingIsLoadedOnlyWhileSomethingIsHeld(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	for folder, want := range map[string]bool{"/held": false, "/held/1-0": true} {
		_ = os.RemoveAll(luamod.StateFolder())
		if err := os.MkdirAll(luamod.StateFolder()+folder, 0o700); err != nil {
			t.Fatal(err)
		}
		// A locked queue counts as having a courier, so none is started.
		queue, err := os.Open(luamod.StateFolder() + folder)
		if err != nil || syscall.Flock(int(queue.Fd()), syscall.LOCK_EX) != nil {
			t.Fatal("cannot lock the queue: ", err)
		}
		t.Cleanup(func() { _ = queue.Close() })
		var opened openedScripts
		e := engine.New(engine.Options{Library: &engine.Library{Bundled: &opened}})
		luamod.Open(e, luamod.Options{})
		if err := e.Run(t.Context(), BeforeCommand); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(strings.Join(opened, " "), "internal/messaging/") != want {
			t.Errorf("with only %s, it opened %q", folder, opened)
		}
	}
}
