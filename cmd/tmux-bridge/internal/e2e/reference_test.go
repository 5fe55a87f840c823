package e2e

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"tmux-bridge/engine/luacats"
)

var updateReference = flag.Bool("update", false, "write docs/api.md and docs/extending.md")

const updateCommand = "go test ./cmd/tmux-bridge/internal/e2e -run TestAPIReference -update"

// A referencePage is generated from scripts/types, where "-- # Title" lines start the topics.
type referencePage struct {
	file, title, intro string
	topics             []string
}

var referencePages = []referencePage{{
	file:  "api.md",
	title: "Lua API",
	intro: "This page lists what a workflow uses from the global `bridge`. [Writing workflows](workflows.md) is the\n" +
		"tutorial, and [Extending](extending.md) covers agent profiles and low-level functions.\n\n" +
		"Required arguments come first, and a table of options comes last. Every option is optional, and an\n" +
		"unknown option is an error. A `?` marks a value that may be nil. Times are in seconds. A failure raises\n" +
		"a [bridge.Error](#bridgeerror).",
	topics: []string{
		"Finding panes", "Reading and typing", "Waiting", "Shell commands", "Agents", "Messages", "Approvals",
		"Resumable runs", "Teams", "Tasks", "Errors and clean-up", "Layout", "Servers", "People and programs",
		"Text", "JSON", "Regular expressions", "Commands", "Tests",
	},
}, {
	file:  "extending.md",
	title: "Extending",
	intro: "This page is for writing an agent profile or a low-level command. It lists the fields of a profile, and\n" +
		"the primitives that the bundled commands are built from. Most workflows need only the\n" +
		"[Lua API](api.md), whose conventions apply here too.\n\n" +
		"Two modules have helpers for profiles: `lib.screens` for reading a screen, and `lib.stored` for reading\n" +
		"conversations. `tmux-bridge show lib/screens` and `tmux-bridge show lib/stored` print them.",
	topics: []string{
		"Agent profiles", "Conversation records", "Files on a pane's machine", "Parsing JavaScript", "Screens",
		"Low-level input", "Processes", "Capturing a shell's output", "Writing commands and methods", "Local files",
	},
}}

// TestAPIReference checks that the pages are up to date. With -update, it writes them.
func TestAPIReference(t *testing.T) {
	api := annotations(t)
	var declared, placed []string
	for _, topic := range api.Topics {
		declared = append(declared, topic.Title)
	}
	for _, page := range referencePages {
		placed = append(placed, page.topics...)
	}
	slices.Sort(declared)
	if slices.Sort(placed); !slices.Equal(declared, placed) {
		t.Fatalf("each topic must be on one page:\nscripts/types:  %q\nreferencePages: %q", declared, placed)
	}
	for _, page := range referencePages {
		path, want := repository+"/docs/"+page.file, page.render(api)
		if *updateReference {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("docs/%s is out of date: %s", page.file, updateCommand)
		}
	}
}

func TestEveryReturnValueIsExplained(t *testing.T) {
	checked := 0
	for _, topic := range annotations(t).Topics {
		for _, entry := range topic.Entries {
			if entry.Function == nil {
				continue
			}
			for i, result := range entry.Function.Returns {
				if checked++; result.Doc == "" {
					t.Errorf("scripts/types: result %d of %s needs a description on its ---@return line", i+1, entry.Function.Title)
				}
			}
		}
	}
	equal(t, checked > 100, true)
}

func (p referencePage) render(api *luacats.API) string {
	var links []string
	for _, title := range p.topics {
		links = append(links, "["+title+"](#"+anchor(title)+")")
	}
	blocks := []string{
		"# " + p.title, "<!-- Generated from scripts/types by: " + updateCommand + " -->", p.intro, strings.Join(links, " ·\n"),
	}
	for _, title := range p.topics {
		topic := api.Topics[slices.IndexFunc(api.Topics, func(t *luacats.Topic) bool { return t.Title == title })]
		blocks = append(blocks, "## "+title, strings.TrimSpace(topic.Doc))
		for _, entry := range topic.Entries {
			if entry.Function != nil {
				blocks = append(blocks, functionEntry(api, entry.Function)...)
			} else {
				blocks = append(blocks, classEntry(entry.Class)...)
			}
		}
	}
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n") + "\n"
}

func functionEntry(api *luacats.API, f *luacats.Member) []string {
	var params, results, notes []string
	for _, p := range f.Params {
		text := nameOf(p) + ": " + p.Type
		if p.Name == "options" && api.Members(p.Type) != nil {
			text = strings.ReplaceAll(p.Type, "?:", ":")
		}
		if params = append(params, text); p.Doc != "" {
			notes = append(notes, "- `"+p.Name+"`: "+p.Doc)
		}
	}
	for _, result := range f.Returns {
		text, label := result.Type, "Returns"
		if result.Name != "" {
			text, label = result.Name+": "+text, label+" `"+result.Name+"`"
		}
		results, notes = append(results, text), append(notes, "- "+label+": "+result.Doc)
	}
	signature := "`" + f.Title + "(" + strings.Join(params, ", ") + ")`"
	if results != nil {
		signature += " → `" + strings.Join(results, ", ") + "`"
	}
	prose, example := cutExample(f.Doc)
	return []string{"### " + f.Title, signature, prose, strings.Join(notes, "\n"), example}
}

// cutExample splits a description before its code block, if it has one.
func cutExample(doc string) (prose, example string) {
	prose, _, _ = strings.Cut(doc, "```lua")
	return strings.TrimSpace(prose), doc[len(prose):]
}

func classEntry(c *luacats.Class) []string {
	// The fields of a global table are named in full, and need no heading.
	heading, prefix := "### "+c.Name, ""
	if c.Name == strings.ToLower(c.Name) {
		heading, prefix = "", c.Name+"."
	}
	var definition string
	if c.Alias != "" && c.Values == nil {
		definition = "`" + c.Alias + "`"
	} else if len(c.Parents) > 0 {
		definition = "Includes everything in `" + strings.Join(c.Parents, "` and `") + "`."
	}
	var items []string
	for _, value := range c.Values {
		items = append(items, listItem(value.Type, value.Doc))
	}
	for _, m := range c.Members {
		items = append(items, listItem(prefix+nameOf(m)+": "+m.Type, m.Doc))
	}
	if c.Doc+definition == "" && items == nil {
		return nil
	}
	return []string{heading, c.Doc, definition, strings.Join(items, "\n")}
}

func listItem(code, doc string) string {
	if doc == "" {
		return "- `" + code + "`"
	}
	return "- `" + code + "` — " + doc
}
