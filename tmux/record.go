package tmux

import (
	"strconv"
	"strings"

	"tmux-bridge/tmux/host"
)

// A layout is a format that prints tmux variables with a random separator, so any value can be read back.
type layout struct {
	format, separator string
	width             int
}

// dollarProbe shows whether this tmux puts a backslash before $name, as 3.4 does.
const dollarProbe = "$x"

func newLayout(variables ...string) layout {
	separator := "<" + host.Token()[:8] + ">"
	format := dollarProbe + separator
	for _, variable := range variables {
		format += "#{" + variable + "}" + separator
	}
	return layout{format, separator, len(variables)}
}

// next reads one printed record and returns the text after it.
func (l layout) next(output string) (fields record, rest string, ok bool) {
	parts := strings.SplitN(output, l.separator, l.width+2)
	if len(parts) < l.width+2 {
		return nil, output, false
	}
	fields = parts[1 : l.width+1]
	if strings.HasSuffix(parts[0], `\`+dollarProbe) {
		for i := range fields {
			fields[i] = unescapeDollars(fields[i])
		}
	}
	return fields, strings.TrimPrefix(parts[l.width+1], "\n"), true
}

func unescapeDollars(text string) string {
	parts := strings.Split(text, `\$`)
	for i, part := range parts[1:] {
		if part != "" && (part[0] == '_' || part[0] == '{' || 'a' <= part[0]|0x20 && part[0]|0x20 <= 'z') {
			parts[i+1] = "$" + part
		} else {
			parts[i+1] = `\$` + part
		}
	}
	return strings.Join(parts, "")
}

// A record is the values of a layout's variables. Its methods take them in order.
type record []string

func (r *record) text() string {
	value := (*r)[0]
	*r = (*r)[1:]
	return value
}

func (r *record) number() int {
	n, _ := strconv.Atoi(r.text())
	return n
}

func (r *record) flag() bool { return r.text() == "1" }
