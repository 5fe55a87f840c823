package engine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

// An Error is a failure with what a user needs to act on it. In Lua it is a table
// with the same fields, in lower case.
type Error struct {
	Kind    string // empty for an error that Lua itself raised
	Message string
	Detail  string // more lines of context, such as the end of the screen
	Hint    string // the next step
	Stack   []lua51.Frame

	cause error
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the Go error that was raised, if any.
func (e *Error) Unwrap() error { return e.cause }

// Fail returns an Error.
func Fail(kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// WithHint sets the hint, unless it is empty.
func (e *Error) WithHint(hint string) *Error {
	if hint != "" {
		e.Hint = hint
	}
	return e
}

// Exit is the error that ends a script with a chosen exit status.
type Exit int

func (e Exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Recover, when deferred, turns a Go panic into an error.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = Fail("internal", "internal error: %v", cause)
	}
}

// Raise raises err in Lua.
func Raise(L *lua.LState, err error) {
	if raised, ok := errors.AsType[*lua51.Error](err); ok {
		lua51.Rethrow(L, raised)
	}
	e := TaskOf(L).engine
	lua51.Throw(e.errorValue(e.Describe(err)))
}

func raiseIfFailed(L *lua.LState, err error) {
	if err != nil {
		Raise(L, err)
	}
}

func (e *Engine) errorValue(err *Error) *lua.LTable {
	L := e.L
	if e.errors == nil {
		e.errors = L.SetFuncs(L.NewTable(), map[string]lua.LGFunction{
			"__tostring": func(L *lua.LState) int {
				return lua51.Push(L, lua.LString(text(L.CheckTable(1), "message")))
			},
			"__concat": func(L *lua.LState) int {
				return lua51.Push(L, lua.LString(lua51.ToString(L, L.Get(1))+lua51.ToString(L, L.Get(2))))
			},
		})
	}
	value := L.CreateTable(0, 4)
	value.Metatable = e.errors
	for key, text := range map[string]string{"kind": err.Kind, "message": err.Message, "detail": err.Detail, "hint": err.Hint} {
		if text != "" || key == "message" {
			value.RawSetString(key, lua.LString(text))
		}
	}
	if err.cause != nil {
		value.RawSetString("cause", &lua.LUserData{Value: err.cause, Metatable: lua.LNil})
	}
	return value
}

// Describe turns whatever a script raised into an Error.
func (e *Engine) Describe(err error) *Error {
	raised, ok := errors.AsType[*lua51.Error](err)
	if !ok {
		if failure, ok := errors.AsType[*Error](err); ok {
			return failure
		}
		return &Error{Kind: "system", Message: err.Error(), cause: err}
	}
	failure := &Error{Message: raised.Error(), Stack: raised.Stack}
	table, ok := raised.Value.(*lua.LTable)
	if !ok {
		return failure
	}
	failure.Kind, failure.Detail, failure.Hint = text(table, "kind"), text(table, "detail"), text(table, "hint")
	if cause, ok := table.RawGetString("cause").(*lua.LUserData); ok {
		failure.cause, _ = cause.Value.(error)
	}
	if show := e.L.GetMetaField(table, "__tostring"); show != lua.LNil && table.Metatable != e.errors {
		failure.Message = e.callToString(show, table, failure.Message)
	} else if table.RawGetString("message") != lua.LNil {
		failure.Message = text(table, "message")
	}
	return failure
}

// Suggest returns a hint that names the known word nearest to a misspelt one, or "".
func Suggest(word string, known []string) string {
	if len(word) > 256 {
		return ""
	}
	word = strings.ToLower(word)
	allowed := max((len(word)+1)/3, 1)
	best, least := "", allowed+1
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(word, lower)
		if distance == 2 && swapped(word, lower) {
			distance = 1
		} else if len(word) > 2 && len(lower) > 2 && (strings.HasPrefix(lower, word) || strings.HasPrefix(word, lower)) {
			distance = min(distance, 2, allowed)
		}
		if distance < min(least, len(lower)) || distance == least && best != "" && candidate < best {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return "did you mean '" + best + "'?"
}

// swapped reports whether two words differ only in the order of two neighbouring letters.
func swapped(a, b string) bool {
	for i := 0; i+1 < len(a) && len(a) == len(b); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}
