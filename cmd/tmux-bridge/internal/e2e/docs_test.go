package e2e

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A block is fenced code in the docs. Words after its language say what is done with it:
//
//	lua             must pass `check`, as every Lua block must
//	lua run ARGS    is also run with these arguments, and must exit 0
//	sh run          is run by `bash -e`, and must exit 0
//	ANY file=PATH   is at PATH for every block of its page that runs; ~ is also the current folder
//	text output     is all that the block before it prints
//
// Each run has a server of its own, with stand-ins labelled claude and codex and a bash
// labelled shell.
type block struct {
	line       int
	words      []string
	file, code string
}

func (b block) is(words ...string) bool {
	return slices.Equal(b.words[:min(len(words), len(b.words))], words)
}

func fencedBlocks(page string) (blocks []block) {
	var open *block
	indent := ""
	for i, line := range strings.Split(page, "\n") {
		before, info, fence := strings.Cut(line, "```")
		switch fence = fence && strings.TrimSpace(before) == ""; {
		case fence && open == nil:
			open, indent = &block{line: i + 1, words: strings.Fields(info)}, before
			_, open.file, _ = strings.Cut(info, " file=")
		case fence:
			blocks, open = append(blocks, *open), nil
		case open != nil:
			open.code += strings.TrimPrefix(line, indent) + "\n"
		}
	}
	return blocks
}

func manualPages() []string {
	pages, _ := filepath.Glob(repository + "/docs/*.md")
	return append(pages, repository+"/README.md", repository+"/examples/README.md")
}

// anchor returns the name by which a link reaches a heading.
func anchor(heading string) string {
	return strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}

func TestDocsLinks(t *testing.T) {
	links, headings := regexp.MustCompile(`\]\(([\w./-]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	checked := 0
	for _, page := range manualPages() {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range links.FindAllStringSubmatch(string(text), -1) {
			checked++
			path := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			target, _ := os.ReadFile(path)
			isTarget := func(heading []string) bool { return anchor(heading[1]) == link[2] }
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" && !slices.ContainsFunc(headings.FindAllStringSubmatch(string(target), -1), isTarget) {
				t.Errorf("%s: %s has no heading #%s", page, path, link[2])
			}
		}
	}
	equal(t, checked > 100, true)
}

func TestDocs(t *testing.T) {
	runs := 0
	for _, page := range manualPages() {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		blocks := fencedBlocks(string(text))
		for i, b := range blocks {
			if !b.is("lua") && !b.is("sh", "run") {
				continue
			}
			runnable := b.is(b.words[0], "run")
			if runnable {
				runs++
			}
			t.Run(fmt.Sprintf("%s:%d", filepath.Base(page), b.line), func(t *testing.T) {
				w := newWorld(t)
				for _, other := range blocks {
					if other.file != "" {
						w.write(strings.TrimPrefix(other.file, "~/"), other.code)
					}
				}
				file := w.write(cmp.Or(strings.TrimPrefix(b.file, "~/"), "example."+b.words[0]), b.code)
				if b.is("lua") {
					w.ok("check", file)
				}
				if !runnable {
					return
				}
				if output := w.runExample(b, file); i+1 < len(blocks) && blocks[i+1].is("text", "output") {
					equal(t, output, blocks[i+1].code)
				}
			})
		}
	}
	equal(t, runs > 10, true)
}

func (w *world) runExample(b block, file string) string {
	w.Bash("shell")
	for _, label := range []string{"claude", "codex"} {
		w.Pane(label, "exec standin")
		w.ok("wait", label, "--state", "idle", "--timeout", "60")
	}
	if b.is("lua") {
		args := slices.DeleteFunc(slices.Clone(b.words[2:]), func(word string) bool { return strings.HasPrefix(word, "file=") })
		return w.ok(append([]string{"run", file}, args...)...)
	}
	var stderr strings.Builder
	shell := exec.Command("bash", "-e", file)
	shell.Env, shell.Dir, shell.Stderr = w.Env, w.Home, &stderr
	output, err := shell.Output()
	if err != nil {
		w.t.Fatalf("%v\n%s%s", err, output, &stderr)
	}
	return string(output)
}
