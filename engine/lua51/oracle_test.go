//go:build oracle

package lua51_test

import (
	"flag"
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

var programs = flag.Int("programs", 1500, "how many random programs of each kind to compare with lua5.1")

// oracleDriver runs each program that it reads, as output does, in globals of its own.
const oracleDriver = `
for length in io.lines() do
  local chunk, err = loadstring(io.read(tonumber(length)), "=t")
  local ok = chunk
  if chunk then ok, err = pcall(setfenv(chunk, setmetatable({}, { __index = _G }))) end
  if not ok then print("error: " .. tostring(err)) end
  io.write("\1\2\3")
end`

// oracle returns what each program prints under the real Lua 5.1.
func oracle(t *testing.T, sources []string) []string {
	var input, stderr strings.Builder
	for _, source := range sources {
		fmt.Fprintf(&input, "%d\n%s", len(source), source)
	}
	cmd := exec.CommandContext(t.Context(), "lua5.1", "-e", oracleDriver)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input.String()), &stderr
	out, err := cmd.Output()
	outputs := strings.Split(string(out), "\x01\x02\x03")
	if err != nil || len(outputs) != len(sources)+1 {
		t.Fatalf("lua5.1 ran %d of %d programs: %v\n%s", len(outputs)-1, len(sources), err, &stderr)
	}
	return outputs[:len(sources)]
}

// The expected outputs in testdata are Lua 5.1's, except in differences.tsv, where none is.
func TestCasesAgreeWithLua51(t *testing.T) {
	cases := readCases(t, "*.tsv")
	var sources []string
	for _, c := range cases {
		sources = append(sources, c.source)
	}
	for i, got := range oracle(t, sources) {
		if c := cases[i]; (fold(got) == c.want) == strings.HasPrefix(c.name, "differences/") {
			t.Errorf("%s:\n  lua5.1: %s\ntestdata: %s", c.name, fold(got), c.want)
		}
	}
}

func TestRandomProgramsAgreeWithLua51(t *testing.T) {
	for kind, generate := range map[string]func(*generator) string{
		"language": (*generator).program,
		"patterns": (*generator).patternProgram,
		"format":   (*generator).formatProgram,
		"date":     (*generator).dateProgram,
	} {
		t.Run(kind, func(t *testing.T) {
			sources := make([]string, *programs)
			for seed := range sources {
				sources[seed] = generate(newGenerator(uint64(seed)))
			}
			differing, shortest, stopped := 0, "", 0
			for seed, want := range oracle(t, sources) {
				if strings.Contains(want, "error: ") {
					stopped++
				}
				if got := output(sources[seed]); got != want {
					differing++
					if report := fmt.Sprintf("seed %d:\n%s\n--- got\n%s--- want\n%s", seed, sources[seed], got, want); shortest == "" || len(report) < len(shortest) {
						shortest = report
					}
				}
			}
			if differing > 0 {
				t.Errorf("%d of %d programs differ; the shortest is %s", differing, len(sources), shortest)
			}
			if stopped > len(sources)/20 {
				t.Errorf("%d of %d programs end in an error, so they test little", stopped, len(sources))
			}
		})
	}
}
