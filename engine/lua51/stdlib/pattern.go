package stdlib

import (
	"slices"
	"strings"
)

const (
	maxCaptures     = 32
	maxPatternSteps = 100_000 // each may take a frame of Go's stack
)

// pattern is a compiled Lua pattern.
type pattern struct {
	steps      []step
	anchored   bool
	captures   int
	positions  uint32 // a bit for each capture that is "()"
	unfinished uint32 // and for each that is never closed
	first      *step  // the first step that is not a capture, if a search can skip ahead by it
}

type stepKind byte

const (
	literal      stepKind = iota // text
	one                          // a byte of set
	optional                     // set?
	longest                      // set* and set+, with a minCount of 0 and 1
	shortest                     // set-
	openCapture                  // capture
	closeCapture                 // capture
	reference                    // %1: capture
	balanced                     // %b: the two bytes of text
	frontier                     // %f: set
	atEnd                        // $
	malformed                    // text is the error, which Lua raises only if matching gets here
)

type step struct {
	kind     stepKind
	minCount int
	capture  int
	text     string
	set      byteSet
}

type byteSet [4]uint64

func (s *byteSet) has(c byte) bool { return s[c>>6]>>(c&63)&1 != 0 }

// add takes ranges as pairs of bytes: "azAZ".
func (s *byteSet) add(ranges string) {
	for i := 0; i < len(ranges); i += 2 {
		for c := int(ranges[i]); c <= int(ranges[i+1]); c++ {
			s[c>>6] |= 1 << (c & 63)
		}
	}
}

func (s *byteSet) invert() { *s = byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

// classRanges gives the bytes of %a, %d and the like in the C locale, or nothing.
func classRanges(letter byte) string {
	switch letter | 0x20 {
	case 'a':
		return "azAZ"
	case 'c':
		return "\x00\x1f\x7f\x7f"
	case 'd':
		return "09"
	case 'l':
		return "az"
	case 'p':
		return "!/:@[`{~"
	case 's':
		return "\t\r  "
	case 'u':
		return "AZ"
	case 'w':
		return "azAZ09"
	case 'x':
		return "09afAF"
	case 'z':
		return "\x00\x00"
	}
	return ""
}

// addEscaped adds what c stands for after a percent sign.
func (s *byteSet) addEscaped(c byte) {
	var class byteSet
	if ranges := classRanges(c); ranges == "" {
		class.add(string([]byte{c, c}))
	} else if class.add(ranges); c < 'a' {
		class.invert()
	}
	for i := range s {
		s[i] |= class[i]
	}
}

// parseSet reads "[...]" from the start of text. Its length is 0 if it never closes.
func parseSet(text string) (set byteSet, length int) {
	first := 1
	if strings.HasPrefix(text, "[^") {
		first++
	}
	end := first
	for ; end < len(text) && (end == first || text[end] != ']'); end++ {
		if text[end] == '%' {
			end++
		}
	}
	if end >= len(text) {
		return set, 0
	}
	for i := first; i < end; i++ {
		switch c := text[i]; {
		case c == '%':
			i++
			set.addEscaped(text[i])
		case text[i+1] == '-' && i+2 < end:
			i += 2
			set.add(string([]byte{c, text[i]}))
		default:
			set.add(string([]byte{c, c}))
		}
	}
	if first == 2 {
		set.invert()
	}
	return set, end + 1
}

// patternParser holds what is needed only while a pattern is compiled.
type patternParser struct {
	pattern
	open     []int  // the captures not yet closed
	literals []byte // literal bytes that are not yet a step
}

func compilePattern(text string) *pattern {
	var p patternParser
	text, p.anchored = strings.CutPrefix(text, "^")
	for text != "" {
		length, problem := p.parseStep(text)
		if len(p.steps) > maxPatternSteps {
			p.steps, problem = nil, "pattern too complex"
		}
		if problem != "" {
			p.add(step{kind: malformed, text: problem})
			break
		}
		text = text[length:]
	}
	p.flushLiterals()
	for _, capture := range p.open {
		p.unfinished |= 1 << capture
	}
	for i, s := range p.steps {
		if s.kind == reference { // what follows the first step then depends on where the match began
			p.first = nil
			break
		}
		if p.first == nil && s.kind != openCapture && s.kind != closeCapture {
			p.first = &p.steps[i]
		}
	}
	return &p.pattern
}

func (p *patternParser) flushLiterals() {
	if len(p.literals) > 0 {
		p.steps, p.literals = append(p.steps, step{kind: literal, text: string(p.literals)}), p.literals[:0]
	}
}

func (p *patternParser) add(s step) {
	p.flushLiterals()
	p.steps = append(p.steps, s)
}

func (p *patternParser) parseStep(text string) (length int, problem string) {
	switch {
	case text[0] == '(':
		if p.captures == maxCaptures {
			return 0, "too many captures"
		}
		if strings.HasPrefix(text, "()") {
			p.positions |= 1 << p.captures
		}
		p.add(step{kind: openCapture, capture: p.captures})
		p.open = append(p.open, p.captures)
		p.captures++
	case text[0] == ')':
		last := len(p.open) - 1
		if last < 0 {
			return 0, "invalid pattern capture"
		}
		p.add(step{kind: closeCapture, capture: p.open[last]})
		p.open = p.open[:last]
	case text == "$":
		p.add(step{kind: atEnd})
	case text == "%":
		return 0, "malformed pattern (ends with '%')"
	case strings.HasPrefix(text, "%b"):
		if len(text) < 4 {
			return 0, "unbalanced pattern"
		}
		p.add(step{kind: balanced, text: text[2:4]})
		return 4, ""
	case strings.HasPrefix(text, "%f"):
		if !strings.HasPrefix(text, "%f[") {
			return 0, "missing '[' after '%f' in pattern"
		}
		set, length := parseSet(text[2:])
		if length == 0 {
			return 0, unclosedSet
		}
		p.add(step{kind: frontier, set: set})
		return 2 + length, ""
	case text[0] == '%' && isDigit(text[1]):
		capture := int(text[1]) - '1'
		if capture < 0 || capture >= p.captures || slices.Contains(p.open, capture) {
			return 0, "invalid capture index"
		}
		p.add(step{kind: reference, capture: capture})
		return 2, ""
	default:
		return p.parseRepeatable(text)
	}
	return 1, ""
}

const unclosedSet = "malformed pattern (missing ']')"

// parseRepeatable reads what matches one byte, and the repetition mark after it if there is one.
func (p *patternParser) parseRepeatable(text string) (length int, problem string) {
	s, plain := step{kind: one}, false
	switch length = 1; text[0] {
	case '.':
		s.set.invert()
	case '[':
		if s.set, length = parseSet(text); length == 0 {
			return 0, unclosedSet
		}
	case '%':
		length, plain = 2, classRanges(text[1]) == ""
		s.set.addEscaped(text[1])
	default:
		plain = true
		s.set.add(string([]byte{text[0], text[0]}))
	}
	switch text[length:min(length+1, len(text))] {
	case "?":
		s.kind = optional
	case "*":
		s.kind = longest
	case "+":
		s.kind, s.minCount = longest, 1
	case "-":
		s.kind = shortest
	default:
		if plain {
			p.literals = append(p.literals, text[length-1])
		} else {
			p.add(s)
		}
		return length, ""
	}
	p.add(s)
	return length + 1, ""
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
