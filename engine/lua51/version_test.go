package lua51_test

import (
	"os/exec"
	"strings"
	"testing"
)

const checkedVersion = "v1.1.2"

const checklist = `The repairs depend on details that gopher-lua does not promise. Check each, then change checkedVersion:
  - Instruction layout: Opcode, ArgA, ArgB and ArgC in messages.go, against its opcode.go.
  - Error texts: reword in messages.go, callStackOverflow in call.go, and Parse in compiler/compile.go.
  - OP_SETLIST batches: compiler/table.go, against compileTableExpr.
  - Line numbers pass through its compiler unchanged, and it ignores a negative Pc in DbgCalls: compiler/operands.go.
  - Its virtual machine calls a function that is stored in Constants: finish in compiler/repair.go.
  - Its parser sets LastLine only on "local function": compiler/assign.go.
  - GetStack and GetInfo around tail calls: frames.go.
  - What NewThread copies from the parent: state.go.
  - Which keys a table keeps in its array, and what Remove and Next do: sparse.go.
  - New kinds of syntax node: compiler/repair.go and ../lint/walk.go.
  - New functions in its base, package and debug libraries, which scripts would get as they are.
Then run: go test -tags oracle ./engine/lua51/...
A failure in stock_test.go means that a repair can be deleted.`

func TestGopherLuaVersion(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-m", "github.com/yuin/gopher-lua").Output()
	if err != nil {
		t.Fatal(err)
	}
	// A replace directive adds words after the version.
	if _, version, _ := strings.Cut(strings.TrimSpace(string(out)), " "); version != checkedVersion {
		t.Fatalf("gopher-lua is %s, not %s.\n%s", version, checkedVersion, checklist)
	}
}
