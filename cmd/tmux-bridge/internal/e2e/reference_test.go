package e2e

import (
	"cmp"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"tmux-bridge/engine/luacats"
)

var updateReference = flag.Bool("update", false, "write docs/api.md")

// TestAPIReference writes docs/api.md when it is given -update.
func TestAPIReference(t *testing.T) {
	const path = repository + "/docs/api.md"
	want := reference(annotations(t))
	if *updateReference {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Fatal("docs/api.md is out of date: go test ./cmd/tmux-bridge/internal/e2e -run TestAPIReference -update")
	}
}

// topicOrder places the topics of the reference. Those that it does not name go at the "".
var topicOrder = []string{
	"Finding panes", "Reading and typing", "Waiting", "Agents", "Messages", "", "Tasks", "Errors and clean-up", "Layout", "Servers",
	"People and programs", "JSON", "Regular expressions", "Commands", "Tests", "Agent profiles", "Primitives",
}

func reference(api *luacats.API) string {
	place := func(t *luacats.Topic) int {
		return cmp.Or(slices.Index(topicOrder, t.Title)+1, slices.Index(topicOrder, "")+1)
	}
	slices.SortStableFunc(api.Topics, func(a, b *luacats.Topic) int { return place(a) - place(b) })
	var links, blocks []string
	for _, topic := range api.Topics {
		links = append(links, "["+topic.Title+"](#"+strings.ReplaceAll(strings.ToLower(topic.Title), " ", "-")+")")
		blocks = append(blocks, "## "+topic.Title, strings.TrimSpace(topic.Doc))
		for _, entry := range topic.Entries {
			if entry.Function != nil {
				blocks = append(blocks, functionEntry(api, entry.Function)...)
			} else {
				blocks = append(blocks, classEntry(entry.Class)...)
			}
		}
	}
	return `# Lua API

<!-- Made from scripts/types by: go test ./cmd/tmux-bridge/internal/e2e -run TestAPIReference -update -->

Every script has the global ` + "`bridge`" + `; [Writing workflows](workflows.md) shows how it is used.
Required arguments come first and one table of options last. Every option may be left out, and an
unknown one is an error. Times are in seconds. A failure raises a [bridge.Error](#bridgeerror).

` + strings.Join(links, " ·\n") + "\n\n" +
		strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n") + "\n"
}

func functionEntry(api *luacats.API, f *luacats.Member) []string {
	var params, notes []string
	for _, p := range f.Params {
		text := nameOf(p) + ": " + p.Type
		if p.Name == "options" && api.Members(p.Type) != nil {
			text = strings.ReplaceAll(p.Type, "?:", ":")
		}
		if params = append(params, text); p.Doc != "" {
			notes = append(notes, "- `"+p.Name+"`: "+p.Doc)
		}
	}
	signature := "`" + f.Title + "(" + strings.Join(params, ", ") + ")`"
	var results []string
	for _, result := range f.Returns {
		results = append(results, result.Type)
	}
	if results != nil {
		signature += " → `" + strings.Join(results, ", ") + "`"
	}
	return []string{"### " + f.Title, signature, spaced(f.Doc), strings.Join(notes, "\n")}
}

func spaced(doc string) string { return strings.ReplaceAll(doc, "\n```lua", "\n\n```lua") }

func classEntry(c *luacats.Class) []string {
	blocks := []string{"### " + c.Name, spaced(c.Doc), "", ""}
	if c.Alias != "" {
		blocks[2] = "`" + c.Alias + "`"
	} else if len(c.Parents) > 0 {
		blocks[2] = "Has all that `" + strings.Join(c.Parents, "` and `") + "` has."
	}
	// The fields of a global table are named in full, and need no heading.
	prefix := ""
	if c.Name == strings.ToLower(c.Name) {
		blocks[0], prefix = "", c.Name+"."
	}
	var fields []string
	for _, m := range c.Members {
		field := "- `" + prefix + nameOf(m) + ": " + m.Type + "`"
		if m.Doc != "" {
			field += " — " + m.Doc
		}
		fields = append(fields, field)
	}
	if blocks[3] = strings.Join(fields, "\n"); strings.Join(blocks[1:], "") == "" {
		return nil
	}
	return blocks
}
