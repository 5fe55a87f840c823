package luacats

import "strings"

// parseMember reads a name, and a type with a description after it.
func parseMember(name, rest string, _ bool) *Member {
	m := &Member{}
	m.Name, m.Optional = strings.CutSuffix(strings.TrimSpace(name), "?")
	m.Type, m.Doc = cutType(strings.TrimSpace(rest))
	if list, ok := strings.CutPrefix(m.Type, "fun"); ok && strings.HasPrefix(list, "(") {
		end := closing(list)
		m.Callable, m.Params = true, parseList(list[1:end])
		if len(m.Params) > 0 && m.Params[0].Name == "self" {
			m.Method, m.Params = true, m.Params[1:]
		}
		for _, typ := range splitList(strings.TrimPrefix(list[end+1:], ":")) {
			m.Returns = append(m.Returns, &Member{Type: typ})
		}
	} else if typ, ok := strings.CutSuffix(m.Type, "?"); ok {
		m.Type, m.Optional = typ, true
	}
	return m
}

// parseResult reads "type", "type name", "type name description" or "type # description".
func parseResult(text string) *Member {
	typ, rest := cutType(text)
	name, doc, _ := strings.Cut(rest, " ")
	if name == "..." {
		typ, name = typ+name, ""
	}
	return &Member{Type: typ, Name: strings.TrimPrefix(name, "#"), Doc: strings.TrimPrefix(doc, "# ")}
}

// parseList reads "a: string, b?: number".
func parseList(list string) (members []*Member) {
	for _, item := range splitList(list) {
		members = append(members, parseMember(strings.Cut(item, ":")))
	}
	return members
}

func splitList(list string) (items []string) {
	for list = strings.TrimSpace(list); list != ""; {
		end := outside(list, func(i int) bool { return list[i] == ',' })
		items, list = append(items, list[:end]), strings.TrimSpace(list[min(end+1, len(list)):])
	}
	return items
}

// cutType splits a text after the type that it starts with.
func cutType(text string) (typ, rest string) {
	end := outside(text, func(i int) bool { return text[i] == ' ' && i > 0 && text[i-1] != ':' && text[i-1] != ',' })
	return text[:end], strings.TrimSpace(text[end:])
}

// closing returns the index of the bracket that closes the one that text starts with.
func closing(text string) int { return outside(text, func(i int) bool { return i > 0 }) - 1 }

// outside returns the first index outside all brackets for which wanted is true, or len(text).
func outside(text string, wanted func(i int) bool) int {
	depth := 0
	for i := range len(text) {
		switch {
		case depth == 0 && wanted(i):
			return i
		case strings.IndexByte("({[<", text[i]) >= 0:
			depth++
		case strings.IndexByte(")}]>", text[i]) >= 0:
			depth--
		}
	}
	return len(text)
}
