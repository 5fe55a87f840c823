package compiler

import (
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// gopher-lua finds each constant of a function by searching all of its others, so
// compile time grows with the square of their number.
const (
	maxConstants = 10_000
	fewConstants = 1000 // this many uses are allowed before distinct values are counted
)

type constants struct {
	uses     int
	distinct map[string]bool
}

// constant counts a string, number, field or global name in the current function.
func (r *repairer) constant(node ast.PositionHolder, value string) {
	c := &r.constants
	if c.uses++; c.uses <= fewConstants {
		return
	}
	if c.distinct == nil {
		c.distinct = map[string]bool{}
	}
	if c.distinct[value] = true; len(c.distinct) > maxConstants {
		r.refuse(node, "a function has over "+strconv.Itoa(maxConstants)+" different constants; keep so much data in a JSON file")
	}
}
