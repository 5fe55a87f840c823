package e2e

import (
	"flag"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"testing"
)

const repository = "../../../.."

// plainProgram is tmux-bridge without the race detector, which multiplies its use of memory.
var plainProgram string

// TestMain builds tmux-bridge and the stand-in agent, and puts them first on PATH. With
// -race, that tmux-bridge is built with the race detector too.
func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "tb-bin")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(bin) }()
	build("-o", bin, "tmux-bridge/cmd/tmux-bridge", "tmux-bridge/cmd/standin")
	plainProgram = filepath.Join(bin, "tmux-bridge")

	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		plainProgram += "-plain"
		_ = os.Rename(filepath.Join(bin, "tmux-bridge"), plainProgram)
		build("-o", bin, "-race", "tmux-bridge/cmd/tmux-bridge")
	} else {
		// Most tests spend more time waiting than computing. The command line overrides this.
		_ = flag.Set("test.parallel", strconv.Itoa(3*runtime.GOMAXPROCS(0)))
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
