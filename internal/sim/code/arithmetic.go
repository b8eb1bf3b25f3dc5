package code

import (
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/alu"
	"github.com/gpunb/gpunb/internal/ptx"
)

// arithmetic translates an instruction that package alu knows, and reports whether it was one.
func (t *translator) arithmetic(in *ptx.Instruction) bool {
	if len(in.Operands) < 2 {
		return false
	}
	var sources []ptx.Operand
	for i := range in.Operands[1:] {
		sources = append(sources, items(&in.Operands[1+i])...)
	}
	results := len(items(&in.Operands[0]))
	form, known := alu.Lower(in.Opcode, in.Modifiers, results, len(sources))
	if !known {
		return false
	}
	operands := t.allWritten(&in.Operands[0])
	for i := range sources {
		operands = append(operands, t.readAs(&sources[i], form.Literals[results+i]))
	}
	if in.Guard == nil {
		t.unguarded(in, form, operands)
		return true
	}
	if slices.ContainsFunc(form.Steps, func(s alu.Step) bool { return s.D == alu.Carry }) {
		t.refuseCurrent()
	}
	// A branch around it would count as one of the source's.
	guard, kept := t.newReg(), slices.Clone(operands[:results])
	t.move(guard, t.read(in.Guard))
	for i := range kept {
		operands[i] = t.newReg()
	}
	t.steps(form, operands)
	for i, result := range kept {
		t.steps(t.form("selp.b64", 3), regs{result, operands[i], result, guard})
	}
	return true
}

func (t *translator) unguarded(in *ptx.Instruction, form alu.Instruction, operands regs) {
	switch {
	case in.Opcode == "mov" && len(operands) == 2:
		t.move(operands[0], operands[1])
	case !t.pointIntoFrame(in, operands) && !t.fuse(in, operands):
		t.steps(form, operands)
	}
}

func (t *translator) steps(form alu.Instruction, operands regs) {
	temps := regs{t.newReg(), t.newReg()}
	slot := func(s alu.Slot) Reg {
		switch s {
		case alu.Unused:
			return Zero
		case alu.Carry:
			return t.scope.carry
		case alu.Temp0:
			return temps[0]
		case alu.Temp1:
			return temps[1]
		}
		return operands[s]
	}
	for i, step := range form.Steps {
		in := Instruction{Op: Compute, Compute: step.Op}
		if i == 0 {
			in.Flops = uint8(form.Flops)
		}
		t.emit(in, regs{slot(step.D)}, slot(step.A), slot(step.B), slot(step.C))
	}
}

// form returns an instruction with one result, by a name such as "add.u64".
func (t *translator) form(name string, sources int) alu.Instruction {
	parts := strings.Split(name, ".")
	form, known := alu.Lower(parts[0], parts[1:], 1, sources)
	if !known {
		t.refuseCurrent()
	}
	return form
}

func (t *translator) compute(name string, sources ...Reg) Reg {
	result := t.newReg()
	t.steps(t.form(name, len(sources)), slices.Concat(regs{result}, sources))
	return result
}

// binary returns the function that takes its first two sources to the result of the named instruction.
func (t *translator) binary(name string) alu.Op {
	steps := t.form(name, 2).Steps
	if len(steps) != 1 || steps[0].A != 1 || steps[0].B != 2 {
		t.refuseCurrent()
	}
	return steps[0].Op
}

// eachLane makes an Op of a function that is too rare to need a loop of its own.
//
//go:noinline
func eachLane(f func(a, b, c uint64) uint64) alu.Op {
	return func(d, a, b, c *alu.Lanes, lo, hi int) {
		for i := lo; i < hi; i++ {
			d[i] = f(a[i], b[i], c[i])
		}
	}
}
