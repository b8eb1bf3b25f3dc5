package alu

import "slices"

// Lower returns how to carry out an opcode with the given modifiers, written without their dots, whose first operands
// are results and whose others are sources. It reports false for a form that it does not understand in every part.
func Lower(opcode string, modifiers []string, results, sources int) (Instruction, bool) {
	f := &form{opcode: opcode, results: results, sources: sources}
	for _, name := range modifiers {
		if t, ok := typeNamed(name); ok {
			f.types = append(f.types, t)
		} else {
			f.rest = append(f.rest, name)
		}
	}
	if len(f.types) == 0 || results < 1 || results > 4 || sources < 1 || sources > 4 {
		return Instruction{}, false
	}
	f.literals = make([]Literal, results+sources)
	for i := range f.literals {
		f.literals[i] = f.types[len(f.types)-1].literal()
	}
	steps := f.lower()
	if steps == nil || len(f.rest) > 0 {
		return Instruction{}, false
	}
	return Instruction{Steps: steps, Literals: f.literals, Flops: f.flops}, true
}

// form is an instruction that is being lowered. Its methods return nil for what they do not know.
type form struct {
	opcode           string
	types            []scalar
	rest             []string // the modifiers that nothing has taken yet
	results, sources int

	literals []Literal
	flops    int
}

func (f *form) lower() []Step {
	switch len(f.types) {
	case 1:
		return f.lowerOneType(f.types[0])
	case 2:
		return f.lowerTwoTypes(f.types[0], f.types[1])
	case 3:
		return f.packedDifference()
	}
	return nil
}

func (f *form) lowerOneType(t scalar) []Step {
	switch f.opcode {
	case "mov":
		return f.move(t)
	case "selp":
		return f.selectByPredicate(t)
	case "setp":
		return f.setPredicate(t)
	}
	switch t.kind {
	case signed, unsigned:
		return f.integer(t)
	case untyped, predicate:
		return f.bitwise(t)
	}
	return f.float(t)
}

func (f *form) lowerTwoTypes(first, second scalar) []Step {
	switch f.opcode {
	case "cvt":
		return f.convert(first, second)
	case "set":
		return f.set(first, second)
	case "slct":
		return f.selectBySign(first, second)
	case "dp4a", "dp2a":
		return f.dotProduct(first, second)
	}
	return nil
}

// take removes a modifier, and reports whether it was there.
func (f *form) take(name string) bool {
	i := slices.Index(f.rest, name)
	if i >= 0 {
		f.rest = slices.Delete(f.rest, i, i+1)
	}
	return i >= 0
}

// takeOne removes the first of names that is there and returns its index, or -1.
func (f *form) takeOne(names ...string) int {
	for i, name := range names {
		if f.take(name) {
			return i
		}
	}
	return -1
}

func (f *form) has(results, sources int) bool { return f.results == results && f.sources == sources }

// step is an instruction with one result, from its sources in order.
func (f *form) step(sources int, op Op) []Step {
	if op == nil || !f.has(1, sources) {
		return nil
	}
	s := Step{op, 0, 1, Unused, Unused}
	if sources > 1 {
		s.B = 2
	}
	if sources > 2 {
		s.C = 3
	}
	return []Step{s}
}

// laneFunc is an operation on one lane, for instructions too rare to deserve a loop of their own.
type laneFunc func(a, b, c uint64) uint64

// laneStep is like step for a laneFunc.
func (f *form) laneStep(sources int, lane laneFunc) []Step {
	if lane == nil {
		return nil
	}
	return f.step(sources, eachLane(lane))
}

// eachLane, like most functions here that return a closure, is kept from being inlined: Go would copy the closure for
// each caller, and inline nothing into the copies.
//
//go:noinline
func eachLane(lane laneFunc) Op {
	return func(d, a, b, c *Lanes, lo, hi int) {
		checkOnce(d, a, b, c, lo, hi)
		for i := lo; i < hi; i++ {
			d[i] = lane(a[i], b[i], c[i])
		}
	}
}

// checkOnce lets the compiler drop the checks for nil and for bounds from the loop that follows.
func checkOnce(d, a, b, c *Lanes, lo, hi int) { _, _, _, _ = d[lo:hi], a[0], b[0], c[0] }

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}
