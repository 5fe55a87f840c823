package host

// A Mode is a terminal's input settings.
type Mode struct {
	// LineLimit is how many bytes of one line the terminal keeps, or 0 outside canonical mode.
	LineLimit int

	echo, signals, mapsReturn, mapsNewline bool
}

// How a terminal passes input to its program.
const (
	Lines  = "lines"  // the terminal edits a line itself
	Keys   = "keys"   // key by key, as for `read -n 1`
	Editor = "editor" // key by key, without echo, and Enter differs from Ctrl-J
)

// Input returns Lines, Keys or Editor.
func (m *Mode) Input() string {
	switch {
	case m.LineLimit > 0:
		return Lines
	// Readline and fish leave a carriage return alone, and zsh swaps it with a newline.
	case m.echo || m.mapsReturn && !m.mapsNewline:
		return Keys
	}
	return Editor
}

// IsRaw reports whether every key reaches the program, Ctrl-C included. It is false for nil.
func (m *Mode) IsRaw() bool { return m != nil && m.LineLimit == 0 && !m.echo && !m.signals }
