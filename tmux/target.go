package tmux

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"tmux-bridge/tmux/option"
)

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isPaneID(target string) bool { return strings.HasPrefix(target, "%") && isNumber(target[1:]) }

// isPosition reports whether a target is session:window[.pane] or window[.pane].
func isPosition(target string) bool {
	window, pane, dotted := strings.Cut(target, ".")
	return strings.Contains(target, ":") || isNumber(window) && (!dotted || isNumber(pane))
}

// NeedsSession reports whether a selector has a position that leaves out its session.
func NeedsSession(selector string) bool {
	return slices.ContainsFunc(strings.Split(selector, ","), func(part string) bool {
		part = strings.TrimSpace(part)
		return isPosition(part) && strings.IndexByte(part, ':') <= 0
	})
}

type sessionKey struct{}

// InSession returns a context in which a position without a session means this session.
// Otherwise it means the only session that has that position.
func InSession(ctx context.Context, session string) context.Context {
	return context.WithValue(ctx, sessionKey{}, session)
}

// Resolve returns the one pane that a target names. Unlike tmux, it never
// accepts a prefix or a near match.
func (s *Server) Resolve(ctx context.Context, target string) (Pane, error) {
	filter := roughlyEquals(option.Label, target)
	if isPaneID(target) {
		filter = equals("pane_id", target)
	} else if session, _, ok := strings.Cut(target, ":"); ok {
		filter = roughlyEquals("session_name", session)
	} else if isPosition(target) {
		filter = "1"
	}
	rows, err := s.list(ctx, filter)
	if err != nil {
		return Pane{}, err
	}
	pane, err := pick(ctx, rows, target)
	if IsKind(err, NotFound) {
		// List all panes, so that the error can suggest a similar label.
		if rows, err = s.list(ctx, "1"); err == nil {
			return pick(ctx, rows, target)
		}
	}
	return pane, err
}

// Select returns the panes that a comma list of targets and label globs names,
// each once, in its order. With lenient, a target that matches no pane is skipped.
func (s *Server) Select(ctx context.Context, selector string, lenient bool) ([]Pane, error) {
	rows, err := s.list(ctx, "1")
	if err != nil {
		return nil, err
	}
	var panes []Pane
	for part := range strings.SplitSeq(selector, ",") {
		part = strings.TrimSpace(part)
		if strings.ContainsAny(part, "*?") && !isPosition(part) {
			panes = append(panes, matching(rows, func(p Pane) bool { return p.Label != "" && Glob(part, p.Label) })...)
		} else if pane, err := pick(ctx, rows, part); err == nil {
			panes = append(panes, pane)
		} else if !lenient || !IsKind(err, NotFound) {
			return nil, err
		}
	}
	return distinct(panes), nil
}

// Glob reports whether text matches a pattern in which * is any run of characters
// and ? is any one. Unlike path.Match, it gives / [ and \ no meaning.
func Glob(pattern, text string) bool {
	p, t := []rune(pattern), []rune(text)
	star, resume := -1, 0
	for i, j := 0, 0; i < len(p) || j < len(t); {
		switch {
		case i < len(p) && p[i] == '*':
			star, resume, i = i, j, i+1
		case i < len(p) && j < len(t) && (p[i] == '?' || p[i] == t[j]):
			i, j = i+1, j+1
		case star >= 0 && resume < len(t):
			resume++
			i, j = star+1, resume
		default:
			return false
		}
	}
	return true
}

func matching(rows []Pane, keep func(Pane) bool) []Pane {
	var kept []Pane
	for _, p := range rows {
		if keep(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

func pick(ctx context.Context, rows []Pane, target string) (Pane, error) {
	var found []Pane
	missing := fail(NotFound, "no pane found at '%s'", target).hint("`tmux-bridge list` shows the panes")
	switch {
	case target == "" || target == ":":
		return Pane{}, fail(Invalid, "the target is empty").hint("give a label, a pane id such as %%3, or session:window.pane")
	case isPaneID(target):
		found = matching(rows, func(p Pane) bool { return p.ID == target })
	case isPosition(target):
		session, place, ok := strings.Cut(target, ":")
		if !ok {
			session, place = "", target
		}
		if session == "" {
			session, _ = ctx.Value(sessionKey{}).(string)
		}
		found = matching(rows, func(p Pane) bool { return (session == "" || p.Session == session) && p.isAt(place) })
	default:
		found = matching(rows, func(p Pane) bool { return p.Label == target })
		missing.Message, missing.Name = "no pane found with label '"+target+"'", target
		for _, p := range rows {
			missing.Known = append(missing.Known, p.Label)
		}
	}

	switch found = distinct(found); len(found) {
	case 0:
		return Pane{}, missing
	case 1:
		return found[0], nil
	}
	var places []string
	for _, p := range found {
		places = append(places, p.ID+" at "+p.Position())
	}
	return Pane{}, fail(Ambiguous, "'%s' names %d panes: %s", target, len(found), strings.Join(places, ", ")).
		hint("use a pane id, or give each a label of its own with `tmux-bridge name`")
}

// isAt reports whether the pane is at window[.pane]. A part left out is the
// active one. A window is its index or, failing that, its name.
func (p Pane) isAt(place string) bool {
	inWindow := func(window string) bool {
		if index, err := strconv.Atoi(window); err == nil && isNumber(window) {
			return p.Window == index
		}
		return window == "" && p.windowActive || window != "" && p.WindowName == window
	}
	if dot := strings.LastIndexByte(place, '.'); dot >= 0 && place[dot+1:] == itoa(p.Index) && inWindow(place[:dot]) {
		return true
	}
	return p.active && inWindow(place)
}

// CheckLabel returns an error for a label that could not be used as a target.
func CheckLabel(label string) error {
	var reason string
	switch {
	case strings.TrimSpace(label) == "":
		reason = "it is empty"
	case len(label) > 256:
		return fail(Invalid, "a label may have 256 bytes at most")
	case strings.TrimSpace(label) != label:
		reason = "it starts or ends with a space"
	case checkText(label) != nil || strings.ContainsAny(label, "\n\t"):
		reason = "it contains a control character"
	case isPaneID(label) || isPosition(label):
		reason = "it looks like a pane id or a position"
	case strings.ContainsAny(label, ",*?"):
		reason = "the characters , * and ? are reserved for selectors"
	default:
		return nil
	}
	return fail(Invalid, "%q cannot be a label: %s", label, reason)
}
