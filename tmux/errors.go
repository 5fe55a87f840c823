package tmux

import (
	"errors"
	"fmt"
)

// Kinds of Error.
const (
	Invalid     = "invalid"     // the caller's input cannot be used
	NotFound    = "not_found"   // no such pane
	Ambiguous   = "ambiguous"   // the target names more than one pane
	Dead        = "dead"        // the pane or its program has ended
	Refused     = "refused"     // the pane cannot take this input now
	Unread      = "guard"       // the pane must be read before it gets input
	Busy        = "busy"        // someone else holds the pane's lock
	Changed     = "changed"     // the pane changed after it was checked
	NoServer    = "no_server"   // nothing listens on the socket
	Unreachable = "unreachable" // access was denied, or the connection was lost
	Timeout     = "timeout"     // the server did not answer
	Failed      = "tmux"        // tmux refused a command
)

// An Error is a failure that a user can act on.
type Error struct {
	Kind, Message, Hint string
	// Name is a label that was not found, and Known lists the labels that exist.
	Name  string
	Known []string
}

func (e *Error) Error() string { return e.Message }

// IsKind reports whether err is an Error of that kind.
func IsKind(err error, kind string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Kind == kind
}

func fail(kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) hint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}
