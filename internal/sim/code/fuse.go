package code

import (
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/ptx"
)

// PTX lets the assembler join a multiplication to an addition if neither names its rounding, and that changes the
// last bit. The compiler leaves it mostly subtractions. Like it, we fuse a product that nothing but sums use.

// product is the factors of a multiplication, as they were when it ran.
type product struct{ a, b Reg }

func mayFuse(in *ptx.Instruction, opcodes ...string) bool {
	kind := strings.Join(in.Modifiers, ".")
	return slices.Contains(opcodes, in.Opcode) && in.Guard == nil && len(in.Operands) == 3 && in.Operands[0].Kind == ptx.Register &&
		(kind == "f32" || kind == "ftz.f32" || kind == "f64")
}

// fusibleProducts reports for each register whether one multiplication writes it, and only later sums read it.
func fusibleProducts(f *ptx.Function) []bool {
	fusible, seen := make([]bool, f.Registers), make([]bool, f.Registers)
	for i := range f.Body {
		in := &f.Body[i]
		eachOperand(in.Operands, func(o *ptx.Operand) {
			if o.Kind != ptx.Register {
				return
			}
			switch isResult := o == &in.Operands[0]; {
			case isResult && !seen[o.Index]:
				fusible[o.Index] = mayFuse(in, "mul")
			case isResult || !mayFuse(in, "add", "sub"):
				fusible[o.Index] = false
			}
			seen[o.Index] = true
		})
	}
	return fusible
}

// fuse notes a product, or translates a sum of one and reports true.
func (t *translator) fuse(in *ptx.Instruction, operands regs) bool {
	s := t.scope
	if !t.source.Fuses || !mayFuse(in, "mul", "add", "sub") {
		return false
	}
	if in.Opcode == "mul" {
		if s.fusible[in.Operands[0].Index] {
			p := product{t.newReg(), t.newReg()}
			t.move(p.a, operands[1])
			t.move(p.b, operands[2])
			s.products[operands[0]] = p
		}
		return false
	}
	kind := strings.Join(in.Modifiers, ".")
	for side := 1; side <= 2; side++ {
		p, found := s.products[operands[side]]
		if !found {
			continue
		}
		addend := operands[3-side]
		if in.Opcode == "sub" && side == 1 {
			addend = t.compute("neg."+kind, addend)
		} else if in.Opcode == "sub" {
			p.a = t.compute("neg."+kind, p.a)
		}
		t.steps(t.form("fma.rn."+kind, 3), regs{operands[0], p.a, p.b, addend})
		return true
	}
	return false
}
