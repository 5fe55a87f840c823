package scripts_test

import (
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// inSource returns the paths of the Go and Lua files, tests aside, that have each first capture of a pattern.
func inSource(t *testing.T, pattern string) map[string][]string {
	t.Helper()
	root, found, search := os.DirFS(".."), map[string][]string{}, regexp.MustCompile(pattern)
	isSource := regexp.MustCompile(`\.(go|lua)$`)
	isTest := regexp.MustCompile(`_test\.|/tests/|/testdata/`)
	for _, folder := range []string{"cmd/tmux-bridge", "engine", "luamod", "scripts", "tmux"} {
		err := fs.WalkDir(root, folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !isSource.MatchString(path) || isTest.MatchString(path) {
				return err
			}
			source, err := fs.ReadFile(root, path)
			for _, match := range search.FindAllSubmatch(source, -1) {
				found[string(match[1])] = append(found[string(match[1])], path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return found
}

func TestEveryErrorKindIsDocumented(t *testing.T) {
	raised := inSource(t, `(?:\b[fF]ail(?:ed)?\(\s*|\bKind: |step = "failed",\s*kind = )"([a-z_]+)"`)
	for kind, paths := range inSource(t, `(?m)^\t[A-Z]\w+ += "([a-z_]+)" +//`) {
		if slices.Contains(paths, "tmux/errors.go") {
			raised[kind] = paths
		}
	}
	_, list, _ := strings.Cut(string(must(os.ReadFile("types/errors.lua"))), "---@alias bridge.ErrorKind\n")
	list, _, _ = strings.Cut(list, "\n\n")
	var documented []string
	for _, match := range regexp.MustCompile(`(?m)^---\| "(\w+)" # \S`).FindAllStringSubmatch(list, -1) {
		documented = append(documented, match[1])
	}
	if got, want := slices.Sorted(maps.Keys(raised)), slices.Sorted(slices.Values(documented)); !slices.Equal(got, want) {
		t.Errorf("raised:     %v\ndocumented: %v", got, want)
	}
}

func TestPaneOptionsAreNamedInOnePlace(t *testing.T) {
	options := inSource(t, `"(@bridge-[a-z0-9-]*)"`)
	for name, paths := range options {
		if !slices.Equal(paths, []string{"tmux/option/option.go"}) {
			t.Errorf("%s is named in %v", name, paths)
		}
	}
	if len(options) == 0 {
		t.Error("no option was found")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
