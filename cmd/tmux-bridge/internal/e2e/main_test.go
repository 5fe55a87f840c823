package e2e

import (
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
)

const repository = "../../../.."

// TestMain builds tmux-bridge and the stand-in agent, and puts them first on PATH.
func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "tb-bin")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(bin) }()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		build("-o", bin, "-race", "tmux-bridge/cmd/tmux-bridge")
		build("-o", bin, "tmux-bridge/cmd/standin")
	} else {
		build("-o", bin, "tmux-bridge/cmd/tmux-bridge", "tmux-bridge/cmd/standin")
	}
	_ = os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	m.Run()
}

func build(args ...string) {
	command := exec.Command("go", append([]string{"build", "-buildvcs=false", "-ldflags=-w"}, args...)...)
	if output, err := command.CombinedOutput(); err != nil {
		log.Panicf("go build: %v\n%s", err, output)
	}
}

// dependOnSource lists the programs' source files. `go test` sees that, and so does not reuse
// a cached result after one of them has changed.
var dependOnSource = sync.OnceFunc(func() {
	for _, folder := range []string{"cmd", "engine", "luamod", "scripts", "tmux"} {
		_ = filepath.WalkDir(filepath.Join(repository, folder), func(string, fs.DirEntry, error) error { return nil })
	}
})
