package lua51

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// raiseTop is every thread's Panic hook: it raises the value on top of the stack. A message
// from the virtual machine is changed to the wording of Lua 5.1.
func raiseTop(L *lua.LState) {
	value := L.Get(-1)
	if message, ok := value.(lua.LString); ok {
		// With no Lua frame on the thread, the position is empty but its space is there.
		text := strings.TrimPrefix(string(message), " ")
		if a, _ := activationAt(L, 0); a.isLua() {
			where := a.place().Prefix()
			if what, ok := strings.CutPrefix(text, where); ok {
				text = where + reword(a, what)
			}
		}
		value = lua.LString(text)
	}
	Throw(value)
}

func reword(a activation, message string) string {
	if rest, ok := strings.CutPrefix(message, "attempt to index a non-table object("); ok {
		kind, _, _ := strings.Cut(rest, ")")
		return attempt("index", a.operand(0), kind)
	}
	if _, kinds, ok := strings.Cut(message, " operation between "); ok {
		left, right, _ := strings.Cut(kinds, " and ")
		if left == "number" {
			return attempt("perform arithmetic on", a.operand(1), right)
		}
		return attempt("perform arithmetic on", a.operand(0), left)
	}
	if kinds, ok := strings.CutPrefix(message, "attempt to compare "); ok {
		if left, right, _ := strings.Cut(kinds, " with "); left == right {
			return "attempt to compare two " + left + " values"
		}
	}
	if rest, ok := strings.CutPrefix(message, "for statement "); ok {
		return "'for' " + strings.Replace(rest, "init", "initial value", 1)
	}
	switch message {
	case "attempt to call a non-function object":
		return attempt("call", a.operand(0), a.typeIn(ArgA))
	case "__unm undefined":
		return attempt("perform arithmetic on", a.operand(0), a.typeIn(ArgB))
	case "registry overflow":
		return "stack overflow"
	}
	return message
}

func attempt(verb, operand, kind string) string {
	if operand == "" {
		return "attempt to " + verb + " a " + kind + " value"
	}
	return "attempt to " + verb + " " + operand + " (a " + kind + " value)"
}

// operandError raises a type error about argument n of a function in Operators.
func operandError(L *lua.LState, verb string, n int) {
	L.RaiseError("%s", attempt(verb, CallerOperand(L, n-1), L.Get(n).Type().String()))
}

// CallerOperand names operand n of the instruction that called the running Go function, such as
// "local 'pane'", or is empty.
func CallerOperand(L *lua.LState, n int) string {
	caller, _ := activationAt(L, 1)
	return caller.operand(n)
}

// Opcode, ArgA, ArgB and ArgC decode an instruction of gopher-lua.
func Opcode(instruction uint32) int { return int(instruction >> 26) }
func ArgA(instruction uint32) int   { return int(instruction >> 18 & 0xff) }
func ArgB(instruction uint32) int   { return int(instruction & 0x1ff) }
func ArgC(instruction uint32) int   { return int(instruction >> 9 & 0x1ff) }

// typeIn is the type of the value in a register that the current instruction names.
func (a activation) typeIn(register func(uint32) int) string {
	_, value := a.thread.GetLocal(a.debug, register(a.fn.Proto.Code[a.pc()])+1)
	return value.Type().String()
}

// operand names operand n of the current instruction, or is empty.
func (a activation) operand(n int) string {
	if !a.isLua() {
		return ""
	}
	pc := a.pc()
	if Opcode(a.fn.Proto.Code[pc]) == lua.OP_SELF {
		n = 1 // a method call's operands are the method, then the receiver
	}
	for _, entry := range a.fn.Proto.DbgCalls {
		if entry.Pc == ^pc {
			if names := strings.Split(entry.Name, "\n"); n < len(names) {
				return names[n]
			}
		}
	}
	return ""
}
