package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

// patternCache serves the string functions that take a pattern, compiling each pattern once.
type patternCache map[string]*pattern

const (
	maxCachedPatterns = 512
	maxCachedLength   = 1024
)

func (cache patternCache) matcher(L *lua.LState, text, source string) matcher {
	p := cache[source]
	if p == nil {
		p = compilePattern(source)
		if len(cache) == maxCachedPatterns {
			clear(cache)
		}
		if len(source) <= maxCachedLength {
			cache[strings.Clone(source)] = p
		}
	}
	return matcher{pattern: p, L: L, text: text}
}

func searchStart(L *lua.LState, text string) int {
	return min(max(position(optInt(L, 3, 1), text)-1, 0), len(text))
}

func (cache patternCache) find(L *lua.LState) int {
	text, source := checkString(L, 1), checkString(L, 2)
	from := searchStart(L, text)
	if L.ToBool(4) || !strings.ContainsAny(source, "^$*+?.([%-") {
		if skip := strings.Index(text[from:], source); skip >= 0 {
			return lua51.Push(L, lua.LNumber(from+skip+1), lua.LNumber(from+skip+len(source)))
		}
	} else if m := cache.matcher(L, text, source); m.find(from) {
		return lua51.Push(L, lua.LNumber(m.start+1), lua.LNumber(m.end)) + m.pushCaptures(0)
	}
	return lua51.Push(L, lua.LNil)
}

func (cache patternCache) match(L *lua.LState) int {
	m := cache.matcher(L, checkString(L, 1), checkString(L, 2))
	if m.find(searchStart(L, m.text)) {
		return m.pushCaptures(1)
	}
	return lua51.Push(L, lua.LNil)
}

func (cache patternCache) gmatch(L *lua.LState) int {
	text, source := checkString(L, 1), checkString(L, 2)
	if strings.HasPrefix(source, "^") {
		source = "%" + source // not an anchor here
	}
	m, from := cache.matcher(L, text, source), 0
	return lua51.Push(L, L.NewFunction(func(L *lua.LState) int {
		if m.L = L; !m.find(from) {
			return 0
		}
		from = m.resumeAt()
		return m.pushCaptures(1)
	}))
}

func (cache patternCache) gsub(L *lua.LState) int {
	m := cache.matcher(L, checkString(L, 1), checkString(L, 2))
	replacement, limit := L.Get(3), optInt(L, 4, len(m.text)+1)
	template, isTemplate := lua51.AsString(replacement)
	if kind := replacement.Type(); !isTemplate && kind != lua.LTTable && kind != lua.LTFunction {
		argError(L, 3, "string/function/table expected")
	}
	var out strings.Builder
	count, copied := 0, 0
	for from := 0; count < limit && m.find(from); from = m.resumeAt() {
		if count == 0 {
			out.Grow(len(m.text))
		}
		out.WriteString(m.text[copied:m.start])
		if isTemplate {
			m.expand(&out, template)
		} else {
			out.WriteString(m.lookUp(replacement))
		}
		lua51.CheckSize(L, out.Len())
		if count, copied = count+1, m.end; m.anchored {
			break
		}
	}
	if count == 0 {
		return lua51.Push(L, lua.LString(m.text), lua.LNumber(0))
	}
	out.WriteString(m.text[copied:])
	return lua51.Push(L, lua.LString(out.String()), lua.LNumber(count))
}

// expand writes a replacement text with its %1 filled in.
func (m *matcher) expand(out *strings.Builder, template string) {
	for {
		before, after, escaped := strings.Cut(template, "%")
		out.WriteString(before)
		switch {
		case !escaped:
			return
		case after == "":
			m.L.RaiseError("invalid use of '%s' in replacement string", "%")
		case after[0] == '0':
			out.WriteString(m.text[m.start:m.end])
		case isDigit(after[0]):
			text, _ := lua51.AsString(m.capture(int(after[0] - '1')))
			out.WriteString(text)
		default:
			out.WriteByte(after[0])
		}
		lua51.CheckSize(m.L, out.Len())
		template = after[1:]
	}
}

// lookUp asks a table or a function for the replacement of the last match.
func (m *matcher) lookUp(replacement lua.LValue) string {
	var value lua.LValue
	if replacement.Type() == lua.LTTable {
		value = lua51.Index(m.L, replacement, m.capture(0))
	} else {
		m.L.Push(replacement)
		m.L.Call(m.pushCaptures(1), 1)
		value = m.L.Get(-1)
		m.L.Pop(1)
	}
	if lua.LVIsFalse(value) {
		return m.text[m.start:m.end]
	}
	text, ok := lua51.AsString(value)
	if !ok {
		m.L.RaiseError("invalid replacement value (a %s)", value.Type())
	}
	return text
}
