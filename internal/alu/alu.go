// Package alu computes what PTX's arithmetic, logic, comparison and conversion instructions do, for the lanes of a warp.
package alu

// Lanes is one register of each thread of a warp. An instruction reads only as many low bits as its type has, and a
// predicate is its lowest bit. A result is extended to 64 bits: by its sign after cvt to a signed type, else in any way.
type Lanes [32]uint64

// Op sets d[i] from a[i], b[i] and c[i] for lo <= i < hi. Any of the four may be the same, none is nil, and no value makes it panic.
type Op func(d, a, b, c *Lanes, lo, hi int)

// Slot names a register that a step uses. From 0 up it is one of the instruction's operands, in the order in which they
// are written, where each item of {x, y} or p|q counts as one.
type Slot int

// The slots that are not operands.
const (
	Unused Slot = -1 - iota
	Carry       // the flag that add.cc and its kin hand on
	Temp0
	Temp1
)

// Step is a part of an instruction. Most have only one.
type Step struct {
	Op         Op
	D, A, B, C Slot
}

// Literal is the form in which an operand takes a number that is written out.
type Literal uint8

// The forms.
const (
	AsBits Literal = iota
	AsFloat32
	AsFloat64
)

// Instruction is how to carry out one form of an opcode.
type Instruction struct {
	// Steps run in order, and are right even if a result shares its register with a source.
	Steps []Step
	// Literals has an entry for each operand.
	Literals []Literal
	// Flops counts the floating-point operations of one lane: 1 for add, mul, div, sqrt or sin, 2 for fma, twice that
	// for a pair of halves, and 0 for moves, comparisons, conversions, abs, neg, min and max.
	Flops int
}
