package luamod

import (
	"regexp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/tmux"
)

func init() {
	paneAPI.define("wait(self: pane, pattern: string, {timeout: seconds, new: boolean})", wait)
	paneAPI.define("expect(self: pane, cases: table, {timeout: seconds, new: boolean})", expect)
	paneAPI.define("lines(self: pane, {timeout: seconds})", lines)
}

// carriedLines is how many lines that have left the screen a pattern can still match across.
const carriedLines = 200

// now returns the Position after the pane's output so far. If this task has just given the pane
// input, it returns the Position from just before that.
func (w *waiting) now() tmux.Position {
	if last, task := w.pane.lastInput, engine.TaskOf(w.L); last.task == task && last.sleeps == task.Sleeps && last.before != nil {
		if end, ok := last.before.End(); ok {
			return end
		}
	}
	return w.follow(tmux.Position{}).End()
}

// A match is the earliest text that one of some patterns matched.
type match struct {
	pattern  int
	start    int
	captures []lua.LValue
	after    tmux.Position
}

func (w *waiting) match(patterns []*regexp.Regexp, from tmux.Position) match {
	var carried []string
	for {
		update := w.follow(from)
		if update.Gap {
			w.why = "some output may have been lost before it could be read"
		}
		// unseen[len(carried)+i] is the new part of update.Lines[origin[i]].
		unseen, origin, scrolled := slices.Clip(carried), []int(nil), len(carried)
		for i, line := range update.Lines {
			if line.New && (line.Text != "" || len(unseen) > 0) {
				unseen, origin = append(unseen, line.Text[line.Seen:]), append(origin, i)
			}
			if i < update.Scrolled {
				scrolled = len(unseen)
			}
		}
		for _, candidate := range withPromptSpace(update, unseen, origin) {
			text := strings.TrimRight(strings.Join(candidate, "\n"), "\n")
			if found, end := earliest(patterns, text); end >= 0 && text != "" {
				found.after = update.Skip()
				if i := strings.Count(text[:end], "\n") - len(carried); i >= 0 && i < len(origin) {
					line := update.Lines[origin[i]]
					column := line.Seen + end - strings.LastIndexByte(text[:end], '\n') - 1
					found.after = update.Consume(origin[i], min(column, len(line.Text)))
				}
				w.markRead(text[found.start:end])
				return found
			}
		}
		from, carried = update.Skip(), unseen[max(scrolled-carriedLines, 0):scrolled]
	}
}

// withPromptSpace returns the lines, and again with the space that a prompt such
// as ">>> " has before the cursor. A capture has none, and a pattern may want either.
func withPromptSpace(update *tmux.Update, lines []string, origin []int) [][]string {
	s := update.Screen
	i := slices.Index(origin, update.Finished)
	if i < 0 || s.CursorY >= len(s.Rows) || s.CursorX <= tmux.Width(tmux.Plain(s.Rows[s.CursorY])) {
		return [][]string{lines}
	}
	spaced := slices.Clone(lines)
	spaced[len(lines)-len(origin)+i] += " "
	return [][]string{lines, spaced}
}

// earliest returns the first match in text, the longest on a tie, and its end or -1.
func earliest(patterns []*regexp.Regexp, text string) (found match, end int) {
	var best []int
	for i, pattern := range patterns {
		at := pattern.FindStringSubmatchIndex(text)
		if at != nil && (best == nil || at[0] < best[0] || at[0] == best[0] && at[1] > best[1]) {
			best, found.pattern = at, i
		}
	}
	if best == nil {
		return found, -1
	}
	found.start, found.captures = best[0], captures(text, best)
	return found, best[1]
}

func wait(c *call) int {
	pattern := c.pattern(c.text(1))
	w := c.startWait(self[*pane](c), "/"+c.text(1)+"/")
	defer w.end()
	var from tmux.Position
	if c.flag("new") {
		from = w.now()
	}
	return pushAll(c.L, w.match([]*regexp.Regexp{pattern}, from).captures)
}

func expect(c *call) int {
	p, cases := self[*pane](c), c.args[1].(*lua.LTable)
	var sources []string
	cases.ForEach(func(key, _ lua.LValue) {
		if key.Type() != lua.LTString {
			c.fail(`write { ["regex"] = function(...) end }`, "each key of 'cases' must be a pattern, not %s", describe(key))
		}
		sources = append(sources, key.String())
	})
	if len(sources) == 0 {
		c.fail("", "'cases' is empty")
	}
	slices.Sort(sources)
	patterns := make([]*regexp.Regexp, len(sources))
	for i, source := range sources {
		patterns[i] = c.pattern(source)
	}

	found := func() match {
		w := c.startWait(p, "/"+strings.Join(sources, "/ or /")+"/")
		defer w.end()
		if c.flag("new") {
			p.expected = w.now()
		}
		return w.match(patterns, p.expected)
	}()
	p.expected = found.after
	action := cases.RawGetString(sources[found.pattern])
	if action.Type() != lua.LTFunction {
		return c.push(action)
	}
	return pushAll(c.L, engine.Call(c.L, c.L.Context(), action, found.captures...))
}

// lines returns an iterator. Its watch is closed between calls, since a loop may be
// left at any time.
func lines(c *call) int {
	p := self[*pane](c)
	first := c.startWait(p, "a line")
	defer first.end()
	from := first.now()
	var ready []string
	var turn engine.Turn // Tasks may share the iterator.
	return c.push(c.L.NewFunction(func(L *lua.LState) int {
		defer turn.Take(L, "another task to finish with the lines iterator")()
		gap := false
		c := &call{module: c.module, L: L, options: c.options}
		if len(ready) == 0 {
			w := c.startWait(p, "a line")
			defer w.end()
			for w.watch = first.watch; len(ready) == 0; {
				update := w.follow(from)
				ready, from = update.FinishedLines()
				gap = gap || update.Gap
			}
		}
		if gap {
			c.reportGap(p)
		}
		line := ready[0]
		ready = ready[1:]
		return push(L, line, gap)
	}))
}
