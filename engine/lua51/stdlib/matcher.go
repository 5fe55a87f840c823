package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

// matcher matches one pattern against one text by backtracking.
type matcher struct {
	*pattern
	L          *lua.LState
	text       string
	start, end int // of the last match
	spans      [maxCaptures]struct{ start, end int }
	work       int // steps since the last check for cancellation
}

const (
	noMatch            = -1
	workPerCancelCheck = 1 << 16
)

// find looks for the first match that starts at from or later.
func (m *matcher) find(from int) bool {
	for at := from; at <= len(m.text); at++ {
		if !m.anchored {
			if at = m.nextCandidate(at); at == noMatch {
				return false
			}
		}
		if end := m.match(m.steps, at); end != noMatch {
			m.start, m.end = at, end
			return true
		}
		if m.anchored {
			return false
		}
		// A later start inside the leading run would try nothing new. Skipping it keeps
		// "%s+$" and "(.-)\n" linear.
		if m.first != nil && (m.first.kind == longest || m.first.kind == shortest) {
			at = m.endOfRun(&m.first.set, at)
		}
	}
	return false
}

func (m *matcher) nextCandidate(at int) int {
	switch first := m.first; {
	case first == nil:
	case first.kind == literal:
		skip := strings.Index(m.text[at:], first.text)
		if skip < 0 {
			return noMatch
		}
		at += skip
	case first.kind == one || first.minCount == 1:
		for at < len(m.text) && !first.set.has(m.text[at]) {
			at++
		}
	}
	return at
}

func (m *matcher) endOfRun(set *byteSet, at int) int {
	text, end := m.text, at
	for end < len(text) && set.has(text[end]) {
		end++
	}
	m.work += end - at
	return end
}

func (m *matcher) has(set *byteSet, at int) bool { return at < len(m.text) && set.has(m.text[at]) }

// match returns where steps end when they start at the given byte, or noMatch.
func (m *matcher) match(steps []step, at int) int {
	if m.work += len(steps) + 1; m.work > workPerCancelCheck {
		m.work = 0
		lua51.CheckCancelled(m.L)
	}
	for ; len(steps) > 0 && at != noMatch; steps = steps[1:] {
		switch s := &steps[0]; s.kind {
		case literal:
			at = m.skipText(s.text, at)
		case one:
			if !m.has(&s.set, at) {
				return noMatch
			}
			at++
		case optional:
			if m.has(&s.set, at) {
				if end := m.match(steps[1:], at+1); end != noMatch {
					return end
				}
			}
		case longest:
			for next := m.endOfRun(&s.set, at); next >= at+s.minCount; next-- {
				if end := m.match(steps[1:], next); end != noMatch {
					return end
				}
			}
			return noMatch
		case shortest:
			for ; ; at++ {
				if end := m.match(steps[1:], at); end != noMatch || !m.has(&s.set, at) {
					return end
				}
			}
		case openCapture:
			m.spans[s.capture].start = at
		case closeCapture:
			m.spans[s.capture].end = at
		case reference:
			if m.isPosition(s.capture) {
				return noMatch
			}
			span := m.spans[s.capture]
			m.work += span.end - span.start
			at = m.skipText(m.text[span.start:span.end], at)
		case balanced:
			at = m.skipBalanced(s.text[0], s.text[1], at)
		case frontier:
			if s.set.has(m.byteAt(at-1)) || !s.set.has(m.byteAt(at)) {
				return noMatch
			}
		case atEnd:
			if at != len(m.text) {
				return noMatch
			}
		case malformed:
			m.L.RaiseError("%s", s.text)
		}
	}
	return at
}

func (m *matcher) skipText(want string, at int) int {
	if strings.HasPrefix(m.text[at:], want) {
		return at + len(want)
	}
	return noMatch
}

func (m *matcher) skipBalanced(opener, closer byte, at int) int {
	if at == len(m.text) || m.text[at] != opener {
		return noMatch
	}
	depth := 1
	for at++; at < len(m.text); at++ {
		m.work++
		switch m.text[at] {
		case closer:
			if depth--; depth == 0 {
				return at + 1
			}
		case opener:
			depth++
		}
	}
	return noMatch
}

// byteAt is zero beyond either end, as %f requires.
func (m *matcher) byteAt(at int) byte {
	if at < 0 || at >= len(m.text) {
		return 0
	}
	return m.text[at]
}

func (m *matcher) isPosition(capture int) bool { return m.positions>>capture&1 != 0 }

// capture returns one capture of the last match. With none in the pattern, the first is the match.
func (m *matcher) capture(i int) lua.LValue {
	switch {
	case i == 0 && m.captures == 0:
		return lua.LString(m.text[m.start:m.end])
	case i >= m.captures:
		m.L.RaiseError("invalid capture index")
	case m.unfinished>>i&1 != 0:
		m.L.RaiseError("unfinished capture")
	case m.isPosition(i):
		return lua.LNumber(m.spans[i].start + 1)
	}
	return lua.LString(m.text[m.spans[i].start:m.spans[i].end])
}

// pushCaptures pushes the captures of the last match, and at least the given number of values.
func (m *matcher) pushCaptures(least int) int {
	n := max(m.captures, least)
	for i := range n {
		m.L.Push(m.capture(i))
	}
	return n
}

// resumeAt is where the search goes on after the last match.
func (m *matcher) resumeAt() int { return max(m.end, m.start+1) }
