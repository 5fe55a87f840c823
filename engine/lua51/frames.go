package lua51

import (
	"iter"
	"strconv"

	lua "github.com/yuin/gopher-lua"
)

// Frame is a place in Lua source.
type Frame struct {
	Source string
	Line   int
}

func (f Frame) Prefix() string { return f.Source + ":" + strconv.Itoa(f.Line) + ": " }

// maxStack bounds the frames that Stack returns after a runaway recursion.
const maxStack = 2 * maxCallDepth

// Stack returns the Lua frames now, innermost first, through enclosing protected calls and
// coroutines.
func Stack(L *lua.LState) []Frame {
	var stack []Frame
	for a := range activations(L) {
		if a.isLua() {
			if stack = append(stack, a.place()); len(stack) == maxStack {
				break
			}
		}
	}
	return stack
}

// activation is a call in progress, of a Lua or a Go function. The zero value stands for the
// callers that tail calls replaced.
type activation struct {
	thread *lua.LState
	debug  *lua.Debug
	fn     *lua.LFunction
}

func (a activation) isLua() bool { return a.fn != nil && a.fn.Proto != nil }

// isOperator is true of a function in Operators, which does not count as a stack level.
func (a activation) isOperator() bool { return a.fn != nil && a.fn.Env == nil }

func (a activation) place() Frame { return Frame{a.fn.Proto.SourceName, a.debug.CurrentLine} }

// activations walks outwards from the function that is running. The loop body must not run Lua.
func activations(L *lua.LState) iter.Seq[activation] {
	return func(yield func(activation) bool) {
		// GetStack miscounts the levels beyond a Lua function that was tail-called, but not beyond a
		// Go function. So such a function is marked as a Go function until the walk ends.
		var marked []*lua.LFunction
		defer func() {
			for _, fn := range marked {
				fn.IsG = false
			}
		}()
		links := threadsOf(L).links
		for thread := L; thread != nil; thread = links[thread].caller {
			for level := 0; ; level++ {
				debug, ok := thread.GetStack(level)
				if !ok {
					break
				}
				fn := describe(thread, debug)
				if !yield(activation{thread, debug, fn}) || debug.What == "tail" && !yield(activation{}) {
					return
				}
				if !fn.IsG && (debug.What == "tail" || debug.What == "main") {
					fn.IsG, marked = true, append(marked, fn)
				}
			}
		}
	}
}

// describe fills in debug and returns its function, ignoring the mark that activations may have set.
func describe(thread *lua.LState, debug *lua.Debug) *lua.LFunction {
	value, _ := thread.GetInfo("f", debug, nil) // fails only for an unknown letter
	fn := value.(*lua.LFunction)
	wasG := fn.IsG
	fn.IsG = fn.Proto == nil
	_, _ = thread.GetInfo("Sl", debug, nil)
	fn.IsG = wasG
	return fn
}

// activationAt counts levels as Lua does: 0 is the function that is running.
func activationAt(L *lua.LState, level int) (activation, bool) {
	running := true
	for a := range activations(L) {
		if !running && a.isOperator() {
			continue
		} else if level == 0 {
			return a, true
		}
		level, running = level-1, false
	}
	return activation{}, false
}

// Level returns the function at a level of the stack, and its current line or -1. The function is
// nil for a caller that a tail call replaced.
func Level(L *lua.LState, level int) (fn *lua.LFunction, line int, found bool) {
	a, found := activationAt(L, level)
	if !a.isLua() {
		return a.fn, -1, found
	}
	return a.fn, a.debug.CurrentLine, true
}

// Where is the "file:line: " of a level, or nothing if no Lua function runs there.
func Where(L *lua.LState, level int) string {
	if a, _ := activationAt(L, level); a.isLua() {
		return a.place().Prefix()
	}
	return ""
}

// pc is the index of the instruction that a Lua activation is at. gopher-lua gives only the line,
// so pc briefly swaps in a copy of the function whose line numbers are instruction indexes.
func (a activation) pc() int {
	proto := a.fn.Proto
	defer func() { a.fn.Proto = proto }()
	counting := *proto
	counting.DbgSourcePositions = make([]int, len(proto.Code))
	for pc := range counting.DbgSourcePositions {
		counting.DbgSourcePositions[pc] = pc
	}
	a.fn.Proto = &counting
	debug := *a.debug
	describe(a.thread, &debug)
	return debug.CurrentLine
}

// HasOpenArguments reports whether the script's call in progress ends in a call or ..., and so
// passes a variable number of arguments. It is also true if no script made the call.
func HasOpenArguments(L *lua.LState) bool {
	for a := range activations(L) {
		if a.isLua() {
			instruction := a.fn.Proto.Code[a.pc()]
			return Opcode(instruction) != lua.OP_CALL && Opcode(instruction) != lua.OP_TAILCALL || ArgB(instruction) == 0
		}
	}
	return true
}
