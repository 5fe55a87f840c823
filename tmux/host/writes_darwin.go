package host

// A WriteNotifier is never made on macOS, which does not report writes to a terminal.
type WriteNotifier struct{}

func (Local) OnWrite(Terminal, func()) *WriteNotifier { return nil }

func (*WriteNotifier) Fired() bool { return false }
func (*WriteNotifier) Close()      {}
