package translate

import (
	"go/ast"
	"go/types"
	"math/big"
	"strings"
)

const indexMessage = "index out of range [%[1]d] with length %[2]d"

// about adapts a message to the index or bound at fault, which is its first value.
func about(index code, message string) string {
	if index.bounds().fits(intType) {
		return message
	}
	return strings.Replace(message, "%[1]d", unsignedFirst, 1)
}

// sequence translates a slice or an array, looking through a pointer to an array.
func (f *function) sequence(e ast.Expr) code {
	c := f.expr(e)
	if isKind[*types.Pointer](c.typ) {
		return f.dereference(c, e.Pos())
	}
	return c
}

// measure returns "len" or "cap" of a slice, an array or a pointer to an array.
func measure(c code, which string) code {
	t := c.typ
	if isKind[*types.Pointer](t) {
		t = elem(t)
	}
	if array, ok := t.Underlying().(*types.Array); ok {
		return number(array.Len())
	}
	if c.length != nil {
		return *c.length
	}
	return member(intType, c, which).spanning(lengths())
}

// element indexes without a check.
func element(c, i code) code {
	base := c.at(primary)
	if c.data != "" {
		base = c.data
	}
	return code{text: base + "[" + i.text + "]", typ: elem(c.typ)}
}

func (f *function) index(e *ast.IndexExpr) code {
	c, i := f.sequence(e.X), f.expr(e.Index)
	length := measure(c, "len")
	if f.Unchecked || i.bounds().inside(span{new(big.Int), plus(length.bounds().lo, -1)}) {
		return element(c, i)
	}
	check := word(f.check(e.Pos(), types.ExprString(e.X), about(i, indexMessage)))
	if isKind[*types.Slice](c.typ) && c.length == nil {
		return call(elem(c.typ), "go::at", c, i, check)
	}
	return element(c, call(intType, "go::index", i, length, check))
}

func (f *function) slice(e *ast.SliceExpr) code {
	t, c, limit := f.typeOf(e), f.sequence(e.X), "capacity"
	if isKind[*types.Array](c.typ) {
		c, limit = call(t, "go::view", c), "length"
	}
	if e.Low == nil && e.High == nil {
		return c
	}
	args := []code{c, number(0)}
	if e.Low != nil {
		args[1] = f.expr(e.Low)
	}
	name, ranges := "go::from", []string{"[%[1]d:%[2]d]"}
	if e.High != nil {
		args = append(args, f.expr(e.High))
		name, ranges = "go::part", []string{"[:%[1]d] with " + limit + " %[2]d", "[%[1]d:%[2]d]"}
	}
	if e.Max != nil {
		args = append(args, f.expr(e.Max))
		name, ranges = "go::capped", []string{"[::%[1]d] with " + limit + " %[2]d", "[:%[1]d:%[2]d]", "[%[1]d:%[2]d:]"}
	}
	if !f.Unchecked {
		for i := range ranges {
			ranges[i] = about(args[len(args)-1-i], "slice bounds out of range "+ranges[i])
		}
		args = append(args, word(f.check(e.Pos(), types.ExprString(e.X), ranges...)))
	}
	return call(t, name, args...)
}
