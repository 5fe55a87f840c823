//go:build agents

package rig

import (
	"cmp"
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// sample is what -short runs, unless -run picks other tests. It must fit in 8 minutes on 2 cores.
var sample = []string{
	"TestReadmeWorkflow",
	"TestOrdinaryDay/claude/left-and-back",
	"TestOrdinaryDay/claude/2.1.290",
	"TestOrdinaryDay/codex/ultra-effort",
	"TestOrdinaryDay/codex/in-script",
	"TestOrdinaryDay/gemini/alternate-buffer",
	"TestOrdinaryDay/opencode/transparent-theme",
	"TestApprove/claude/60x20",
	"TestCodexScripts",
	"TestTwoAgentsAskAtOnce/codex",
	"TestToolDialog/claude",
	"TestLeastProfile/opencode",
	"TestMessagesArriveOnceAndWhole/gemini",
	"TestNoKeyAnswersADialog/opencode",
	"TestAMentionStaysText/claude",
	"TestAHookBlocksAMessage/claude",
	"TestEscapeBeforeTheAnswerBlocksNothing/claude-vim",
	"TestEightSenders/claude",
	"TestSpawnGivesTheFirstPromptOnce/codex",
	"TestSetUp/opencode",
}

var (
	repository = must(filepath.Abs("../../../../.."))
	scripts    = must(filepath.Abs("testdata"))
	// installed is the folder that .ci/need-agents fills.
	installed = os.Getenv("RIG_AGENTS")
	// stepSeconds is how many seconds any one step may take.
	stepSeconds = cmp.Or(os.Getenv("RIG_WAIT"), "60")
	// built is the folder with this run's tmux-bridge and standin.
	built string
	// started has the name of each test that has started a Rig.
	started = map[string]bool{}
)

func TestMain(m *testing.M) {
	flag.Parse()
	if installed == "" {
		log.Fatal("RIG_AGENTS is not set: run these tests with `make test-agents`")
	}
	built = must(os.MkdirTemp("", "rig-programs"))
	defer func() { _ = os.RemoveAll(built) }()
	if out, err := exec.Command("go", "build", "-o", built, repository+"/cmd/tmux-bridge", repository+"/cmd/standin").CombinedOutput(); err != nil {
		log.Panicf("go build: %v\n%s", err, out)
	}
	if run := flag.Lookup("test.run").Value; testing.Short() && run.String() == "" {
		runSample(m, run)
	} else {
		m.Run()
	}
}

func runSample(m *testing.M, run flag.Value) {
	_ = run.Set("^" + strings.ReplaceAll(strings.Join(sample, "$|^"), "/", "$/^") + "$")
	if m.Run() != 0 {
		return
	}
	for _, name := range sample {
		if !started[name] {
			log.Panicf("the sample names %s, which did not run", name)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
