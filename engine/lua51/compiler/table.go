package compiler

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"tmux-bridge/engine/lua51"
)

// maxBatches is how many batches of list items an instruction can number.
const maxBatches = 511

// table repairs a constructor, and wraps its large integer keys so that gopher-lua does not put them in the array.
func (r *repairer) table(e *ast.TableExpr) ast.Expr {
	var keyed []*ast.Field
	for _, field := range e.Fields {
		if field.Key != nil && mayBeSparse(field.Key) {
			keyed = append(keyed, field)
		}
	}
	built := r.listItems(e)
	if keyed == nil {
		return built
	}
	for _, field := range keyed {
		field.Key = r.helper("wrapKey", field.Key, single(field.Key))
	}
	return r.helper("unwrapKeys", e, built)
}

// listItems repairs the list in a constructor. gopher-lua stores its items in batches of 50, and
// stores a full batch again, or in the wrong place, when a keyed field or a call follows it. Such a
// constructor gets explicit keys.
func (r *repairer) listItems(e *ast.TableExpr) ast.Expr {
	items, batched := 0, true
	var rest ast.Expr // a final call or ..., which gives any number of items
	for i, field := range e.Fields {
		field.Value = r.expr(field.Value)
		switch {
		case field.Key != nil:
			field.Key, field.Value = r.expr(field.Key), single(field.Value)
		case i == len(e.Fields)-1 && isMultiple(field.Value):
			rest = field.Value
		default:
			items++
			continue
		}
		batched = batched && (items == 0 || items%lua.FieldsPerFlush != 0)
	}
	if batched && items >= maxBatches*lua.FieldsPerFlush {
		// As an argument, it is safe from the optimizer, which mistakes a final batch number for a move instruction.
		return r.helper("append", e, e, integer(e, items))
	}
	if batched {
		return e
	}
	if rest != nil {
		e.Fields = e.Fields[:len(e.Fields)-1]
	}
	items = 0
	for _, field := range e.Fields {
		if field.Key == nil {
			items++
			field.Key = integer(field.Value, items)
		}
	}
	if rest == nil {
		return e
	}
	return r.helper("append", e, e, integer(e, items), rest)
}

// numberBatches fills in the word after each batch beyond maxBatches, where gopher-lua writes 0
// for its number.
func numberBatches(code []uint32) {
	var last [256]uint32 // by the table's register
	for pc, instruction := range code {
		if lua51.Opcode(instruction) != lua.OP_SETLIST {
			continue
		}
		batch := uint32(lua51.ArgC(instruction))
		if batch == 0 {
			batch = last[lua51.ArgA(instruction)] + 1
			code[pc+1] = batch
		}
		last[lua51.ArgA(instruction)] = batch
	}
}
