package lua51_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

// These tests show that stock gopher-lua still needs each repair. When one fails, delete the repair.
// TestCases shows that the same programs give the right output here.

// stockOutput is output for gopher-lua with no repair.
func stockOutput(source string) string {
	L, out := lua.NewState(lua.Options{MinimizeStackMemory: true}), &strings.Builder{}
	defer L.Close()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	L.SetContext(ctx)
	L.Register("print", func(L *lua.LState) int {
		for i := 1; i <= L.GetTop(); i++ {
			fmt.Fprintln(out, L.Get(i))
		}
		return 0
	})
	chunk, err := L.Load(strings.NewReader(source), "t")
	if err == nil {
		err = L.CallByParam(lua.P{Fn: chunk, Protect: true})
	}
	if failure, ok := errors.AsType[*lua.ApiError](err); ok {
		fmt.Fprintln(out, "error:", failure.Object)
	}
	return fold(out.String())
}

func TestStockOutputCanBeRight(t *testing.T) {
	const source = `print(1, "a", nil, true) error("x")`
	if got, want := stockOutput(source), fold(output(source)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestStockStillNeedsEachRepair(t *testing.T) {
	for _, c := range append(readCases(t, "faults.tsv"),
		scriptCase{"byte order mark", "\xef\xbb\xbfprint(1)", "1"},
		scriptCase{"shebang", "#!x\nprint(1)", "1"},
		scriptCase{"refusal of goto", "local n=0 local function inc() n=n+1 end goto on ::on:: inc() print(n)", "1"},
	) {
		if stockOutput(c.source) == c.want {
			t.Errorf("%s: gopher-lua now gets this right: %s", c.name, c.source)
		}
	}
}

func TestStockStillAllocatesForEverySmallerKey(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := stockOutput(`local t = {} t[200000] = true print(t[200000])`)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; got != "true" || used < 3<<20 {
		t.Errorf("it printed %s and allocated %d KiB; sparse.go may not be needed", got, used>>10)
	}
}

func TestStockIsStillQuadratic(t *testing.T) {
	cpuTime := func(source string) int64 {
		var before, after syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &before)
		if got := stockOutput(source); got != "" {
			t.Fatal(got)
		}
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &after)
		return after.Utime.Nano() - before.Utime.Nano()
	}
	var same, different strings.Builder
	for i := range 5000 {
		same.WriteString("x = 'abcd'\n")
		fmt.Fprintf(&different, "x = '%04d'\n", i)
	}
	const fill = "local t = {} for i = 1, 8e3 do t[i] = i end "
	for repair, sources := range map[string][2]string{
		"compiler/constants.go": {same.String(), different.String()},
		"Length":                {fill + "for i = 8e3, 1, -1 do t[i] = nil end", fill + "for i = 8e3, 1, -1 do t[#t] = nil end"},
	} {
		linear, quadratic := min(cpuTime(sources[0]), cpuTime(sources[0])), cpuTime(sources[1])
		if quadratic < 2*linear {
			t.Errorf("%s may not be needed: gopher-lua took %d ns, and %d ns in its linear case", repair, quadratic, linear)
		}
	}
}

// libraryEntry returns the table that holds a name such as "string.rep" or "assert", and its key there.
func libraryEntry(L *lua.LState, name string) (*lua.LTable, string) {
	if library, key, ok := strings.Cut(name, "."); ok {
		return L.GetGlobal(library).(*lua.LTable), key
	}
	return L.G.Global, name
}

// outputWithStock is output with one function, or one whole library, put back to gopher-lua's.
func outputWithStock(t *testing.T, name, source string) string {
	h := newHost()
	ours, key := libraryEntry(h.L, name)
	if name == "io" { // Its file type is in the registry, so it must be opened in this state.
		ours.RawSetString(key, lua.LNil)
		h.L.GetField(h.L.GetGlobal("package"), "loaded").(*lua.LTable).RawSetString(key, lua.LNil)
		lua.OpenIo(h.L)
	} else {
		theirs, _ := libraryEntry(lua.NewState(), name)
		if theirs.RawGetString(key) == lua.LNil {
			t.Fatalf("gopher-lua has no %s", name)
		}
		ours.RawSetString(key, theirs.RawGetString(key))
	}
	if err := h.run(t.Context(), source); err != nil {
		fmt.Fprintln(&h.stdout, "error:", err)
	}
	return fold(h.stdout.String())
}

func TestStockStillNeedsEachReplacedFunction(t *testing.T) {
	t.Setenv("EMPTY", "")
	// gopher-lua's print and os.exit act on the process, so they would bypass the Host.
	shown := []string{"print", "os.exit"}
	for _, c := range append(readCases(t, "replaced.tsv"), scriptCase{"replaced/os.getenv", `print(type(os.getenv("EMPTY")))`, "string"}) {
		for name := range strings.FieldsSeq(strings.TrimPrefix(c.name, "replaced/")) {
			if outputWithStock(t, name, c.source) == c.want {
				t.Errorf("gopher-lua's %s now gets this right: %s", name, c.source)
			}
			shown = append(shown, name)
		}
	}

	stock, repaired := lua.NewState(), newHost().L
	// The functions of io, and those of coroutine, share a type, so each library is replaced whole.
	for _, library := range []string{"_G", "debug", "math", "os", "package", "string", "table"} {
		stock.GetGlobal(library).(*lua.LTable).ForEach(func(key, value lua.LValue) {
			name := strings.TrimPrefix(library+"."+key.String(), "_G.")
			theirs, _ := value.(*lua.LFunction)
			ours, _ := repaired.GetTable(repaired.GetGlobal(library), key).(*lua.LFunction)
			if theirs == nil || ours == nil || slices.Contains(shown, name) {
				return
			}
			if reflect.ValueOf(ours.GFunction).Pointer() != reflect.ValueOf(theirs.GFunction).Pointer() {
				t.Errorf("%s is replaced, but no row of testdata/replaced.tsv shows why", name)
			}
		})
	}
}
