// Package luacats reads the LuaCATS annotations of a ---@meta file: its classes,
// aliases and functions, and the topics that "-- # Title" lines sort them into.
package luacats

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// An API is what some annotation files declare.
type API struct {
	// Classes merges all the declarations of each class. A global table, such as `bridge`, is the class of its name.
	Classes map[string]*Class
	Topics  []*Topic
}

// A Topic is a part of the reference. Several files may add to one.
type Topic struct {
	Title, Doc string
	Entries    []Entry
}

// An Entry is a function, or else one declaration of a class or an alias.
type Entry struct {
	Function *Member
	Class    *Class
}

// A Class is a class or, with Alias, another name for a type.
type Class struct {
	Name, Doc, Alias string
	Parents          []string
	Members          []*Member
	Values           []*Member // the "---|" lines of an alias, each with a Type and a Doc
}

// A Member is a field, a function, a parameter or a result.
type Member struct {
	Name, Doc string
	Type      string // "" for a function that has a declaration of its own
	Optional  bool
	Title     string    // of a declared function, such as "pane:read"
	Callable  bool      // a declared function, or a field of type fun(...)
	Method    bool      // it takes self
	Params    []*Member // without self
	Returns   []*Member // Name may be "". Type is as written, and ends in "..." if the result repeats.
}

// Result returns the type of a function's first result, or "".
func (m *Member) Result() string {
	if len(m.Returns) == 0 {
		return ""
	}
	return strings.TrimSuffix(m.Returns[0].Type, "?")
}

// Load reads the .lua files of a folder.
func Load(files fs.FS, folder string) (*API, error) {
	names, err := fs.Glob(files, folder+"/*.lua")
	if err != nil {
		return nil, err
	}
	api := &API{Classes: map[string]*Class{}}
	for _, name := range names {
		source, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		title := strings.TrimSuffix(path.Base(name), ".lua")
		r := reader{API: api, title: strings.ToUpper(title[:1]) + title[1:], locals: map[string]string{}}
		for line := range strings.Lines(string(source)) {
			r.read(strings.TrimRight(line, "\r\n"))
		}
	}
	return api, nil
}

// Members returns a class's members by name, with those that it inherits. A table
// type such as "{ a: string }" has members too. For any other type it returns nil.
func (api *API) Members(typ string) map[string]*Member {
	members, class := map[string]*Member{}, api.Classes[typ]
	if strings.HasPrefix(typ, "{") && closing(typ) == len(typ)-1 {
		class = &Class{Members: parseList(typ[1 : len(typ)-1])}
	} else if class == nil {
		return nil
	} else if class.Alias != "" {
		return api.Members(class.Alias)
	}
	for _, parent := range class.Parents {
		maps.Copy(members, api.Members(parent))
	}
	for _, m := range class.Members {
		members[m.Name] = m
	}
	return members
}

// Add gives a class a member, which hides an earlier one of its name.
func (api *API) Add(name string, m *Member) {
	class := api.class(name)
	class.Members = append(class.Members, m)
}

func (api *API) class(name string) *Class {
	if api.Classes[name] == nil {
		api.Classes[name] = &Class{Name: name}
	}
	return api.Classes[name]
}

// A reader holds the state of reading one file.
type reader struct {
	*API
	title    string
	locals   map[string]string // variable → class
	doc      []string
	current  *Class // the declaration that @field adds to
	function Member
}

func (r *reader) read(line string) {
	word, rest, _ := strings.Cut(line, " ")
	switch word {
	case "--":
		if title, ok := strings.CutPrefix(rest, "# "); ok {
			r.title = title
		} else {
			r.topic().Doc += rest + "\n"
		}
	case "---@class":
		name, parents, _ := strings.Cut(strings.TrimPrefix(rest, "(exact) "), ":")
		r.declare(&Class{Name: strings.TrimSpace(name), Parents: strings.Fields(strings.ReplaceAll(parents, ",", " "))})
	case "---@alias":
		name, rest, _ := strings.Cut(rest, " ")
		typ, _ := cutType(rest)
		r.declare(&Class{Name: name, Alias: typ})
	case "---|":
		value := parseResult(rest)
		r.current.Values = append(r.current.Values, value)
		r.current.Alias = strings.TrimPrefix(r.current.Alias+"|"+value.Type, "|")
		r.class(r.current.Name).Alias = r.current.Alias
	case "---@field":
		field := parseMember(strings.Cut(rest, " "))
		r.current.Members = append(r.current.Members, field)
		r.Add(r.current.Name, field)
	case "---@param":
		r.function.Params = append(r.function.Params, parseMember(strings.Cut(rest, " ")))
	case "---@return":
		r.function.Returns = append(r.function.Returns, parseResult(rest))
	case "function":
		r.declareFunction(rest[:strings.IndexByte(rest, '(')])
	case "local":
		r.locals[strings.Fields(rest)[0]] = r.current.Name
	default:
		if text, ok := strings.CutPrefix(line, "---"); !ok {
			r.doc, r.function = nil, Member{}
			if at := strings.LastIndexByte(word, '.'); at > 0 && rest == "= {}" {
				r.Add(word[:at], &Member{Name: word[at+1:], Type: r.current.Name})
				r.locals[word] = r.current.Name
			}
		} else if !strings.HasPrefix(text, "@") {
			r.doc = append(r.doc, text)
		}
	}
}

func (r *reader) topic() *Topic {
	i := slices.IndexFunc(r.Topics, func(t *Topic) bool { return t.Title == r.title })
	if i < 0 {
		i, r.Topics = len(r.Topics), append(r.Topics, &Topic{Title: r.title})
	}
	return r.Topics[i]
}

// addEntry adds to the current topic, and returns the description that came before the entry.
func (r *reader) addEntry(entry Entry) (doc string) {
	doc, r.doc = strings.Join(r.doc, "\n"), nil
	r.topic().Entries = append(r.topic().Entries, entry)
	return doc
}

func (r *reader) declare(part *Class) {
	part.Doc, r.current = r.addEntry(Entry{Class: part}), part
	whole := r.class(part.Name)
	whole.Alias, whole.Parents = part.Alias, append(whole.Parents, part.Parents...)
}

func (r *reader) declareFunction(title string) {
	f, at := r.function, strings.LastIndexAny(title, ".:")
	f.Title, f.Name, f.Callable, r.function = title, title[at+1:], true, Member{}
	f.Method, f.Doc = strings.Contains(title, ":"), r.addEntry(Entry{Function: &f})
	owner := title[:max(at, 0)]
	if class, ok := r.locals[owner]; ok {
		owner = class
	}
	r.Add(owner, &f)
}
