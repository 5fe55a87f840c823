package luacats

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// load reads each source as a file: a.lua, b.lua and so on.
func load(t *testing.T, sources ...string) *API {
	t.Helper()
	files := fstest.MapFS{}
	for i, source := range sources {
		files[fmt.Sprintf("types/%c.lua", 'a'+i)] = &fstest.MapFile{Data: []byte(source)}
	}
	api, err := Load(files, "types")
	if err != nil {
		t.Fatal(err)
	}
	return api
}

// expectMembers compares members with lines of the form "name;type;doc". An optional name ends in "?".
func expectMembers(t *testing.T, members []*Member, want ...string) {
	t.Helper()
	var got []string
	for _, m := range members {
		name := m.Name
		if m.Optional {
			name += "?"
		}
		got = append(got, name+";"+m.Type+";"+m.Doc)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAliasOfSeveralLines(t *testing.T) {
	api := load(t, `
---Every kind.
---@alias Kind
---| "agent" # The turn failed.
---| "busy"

---@alias More "a"
---| "b" # Has a # in it.
`)
	kind := api.Topics[0].Entries[0].Class
	expectMembers(t, kind.Values, `;"agent";The turn failed.`, `;"busy";`)
	expectMembers(t, api.Topics[0].Entries[1].Class.Values, `;"b";Has a # in it.`)
	got := []string{kind.Doc, kind.Alias, api.Classes["Kind"].Alias, api.Classes["More"].Alias}
	if want := []string{"Every kind.", `"agent"|"busy"`, `"agent"|"busy"`, `"a"|"b"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestResultsKeepNameAndDescription(t *testing.T) {
	f := load(t, `
---@return Pane?
---@return string id
---@return table<string, boolean> own Those in the folder.
---@return any # It never does.
---@return integer count # How many.
---@return fun(): string, boolean lines
---@return string ... The captures.
function m.f() end
`).Members("m")["f"]
	expectMembers(t, f.Returns, ";Pane?;", "id;string;", "own;table<string, boolean>;Those in the folder.",
		";any;It never does.", "count;integer;How many.", "lines;fun(): string, boolean;", ";string...;The captures.")
	if f.Result() != "Pane" {
		t.Errorf("the first result is %q", f.Result())
	}
}

func TestMethodOfALocalBelongsToItsClass(t *testing.T) {
	read := load(t, strings.ReplaceAll(`
---@class (exact) Pane
local pane = {}

---Reads it.
---Twice.
---@param lines? integer How many.
---@param options { a: string, b?: number }
---@nodiscard
function pane:read(lines, options) end
`, "\n", "\r\n")).Members("Pane")["read"]
	if read.Title != "pane:read" || !read.Method || !read.Callable || read.Doc != "Reads it.\nTwice." || read.Result() != "" {
		t.Errorf("got %+v", read)
	}
	expectMembers(t, read.Params, "lines?;integer;How many.", "options;{ a: string, b?: number };")
}

func TestFieldsOfFunctionType(t *testing.T) {
	members := load(t, `
---@class Task
---@field wait fun(self: Task, seconds?: number): string, boolean Waits.
---@field name string? Its name.
`).Members("Task")
	wait := members["wait"]
	if !wait.Callable || !wait.Method || wait.Doc != "Waits." || members["name"].Callable {
		t.Errorf("got %+v and %+v", wait, members["name"])
	}
	expectMembers(t, wait.Params, "seconds?;number;")
	expectMembers(t, wait.Returns, ";string;", ";boolean;")
	expectMembers(t, []*Member{members["name"]}, "name?;string;Its name.")
}

func TestMembers(t *testing.T) {
	api := load(t, `
---@class Base
---@field id string

---@class Child: Base
---@field x integer

---@alias Other Child

---@class m.json
m.json = {}

function m.json.encode() end
`, `
---@class Child
---@field y integer
`)
	for typ, want := range map[string]string{
		"Child": "id x y", "Other": "id x y", "m": "json", "m.json": "encode", "{ a: { c: string }, b?: fun(x, y) }": "a b",
	} {
		if got := strings.Join(slices.Sorted(maps.Keys(api.Members(typ))), " "); got != want {
			t.Errorf("%s has %q, want %q", typ, got, want)
		}
	}
	for _, typ := range []string{"string", "{ a: string }[]", "Base|Child"} {
		if members := api.Members(typ); members != nil {
			t.Errorf("%s has %v, want nil", typ, members)
		}
	}
}

func TestTopics(t *testing.T) {
	api := load(t, "-- # Shared\n-- About it.\nfunction one() end\n", "---Not attached.\n\nfunction two() end\n-- # Shared\nfunction three() end\n")
	var got []string
	for _, topic := range api.Topics {
		got = append(got, topic.Title+": "+topic.Doc)
		for _, entry := range topic.Entries {
			got = append(got, entry.Function.Name+entry.Function.Doc)
		}
	}
	if want := []string{"Shared: About it.\n", "one", "three", "B: ", "two"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
