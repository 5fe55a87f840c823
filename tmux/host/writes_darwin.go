package host

// A WriteAlarm would tell of a write to a terminal, which macOS does not report.
type WriteAlarm struct{}

// OnWrite returns nil.
func OnWrite(string, func()) *WriteAlarm { return nil }

// Rang is false.
func (*WriteAlarm) Rang() bool { return false }

// Close does nothing.
func (*WriteAlarm) Close() {}
