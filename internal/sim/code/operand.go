package code

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/alu"
	"github.com/gpunb/gpunb/internal/ptx"
)

// operands returns those of the current instruction, which must have one of the given numbers of them.
func (t *translator) operands(counts ...int) []ptx.Operand {
	if !slices.Contains(counts, len(t.current.Operands)) {
		t.refuseCurrent()
	}
	return t.current.Operands
}

// items returns the parts of {x, y} or p|q, or else the operand itself.
func items(o *ptx.Operand) []ptx.Operand {
	if o.Kind == ptx.Vector || o.Kind == ptx.Pair {
		return o.Items
	}
	return []ptx.Operand{*o}
}

func (t *translator) read(o *ptx.Operand) Reg { return t.readAs(o, alu.AsBits) }

func (t *translator) readAs(o *ptx.Operand, form alu.Literal) Reg {
	switch o.Kind {
	case ptx.Register:
		value := t.scope.firstRegister + Reg(o.Index)
		if o.Negated {
			return t.compute("not.pred", value)
		}
		return value
	case ptx.Special:
		return t.special(o.Name)
	case ptx.Integer, ptx.Float32, ptx.Float64:
		return t.constant(literal(o, form))
	case ptx.Symbol:
		return t.addressOf(o.Variable, o.Offset)
	case ptx.Callee:
		return t.pointerTo(o.Function)
	}
	t.refuseCurrent()
	return Zero
}

func literal(o *ptx.Operand, form alu.Literal) uint64 {
	var value float64
	switch {
	case form == alu.AsBits, form == alu.AsFloat32 && o.Kind == ptx.Float32, form == alu.AsFloat64 && o.Kind == ptx.Float64:
		return o.Bits
	case o.Kind == ptx.Integer:
		value = float64(int64(o.Bits))
	case o.Kind == ptx.Float32:
		value = float64(math.Float32frombits(uint32(o.Bits)))
	default:
		value = math.Float64frombits(o.Bits)
	}
	if form == alu.AsFloat32 {
		return uint64(math.Float32bits(float32(value)))
	}
	return math.Float64bits(value)
}

func (t *translator) written(o *ptx.Operand) Reg {
	if o.Kind == ptx.Sink {
		return t.newReg()
	}
	if o.Kind != ptx.Register {
		t.refuseCurrent()
	}
	return t.scope.firstRegister + Reg(o.Index)
}

func (t *translator) allWritten(o *ptx.Operand) (results regs) {
	for _, item := range items(o) {
		results = append(results, t.written(&item))
	}
	return results
}

// modifiers are those of the current instruction that nothing has accounted for yet.
type modifiers struct {
	t    *translator
	rest []string
}

func (t *translator) modifiers() *modifiers { return &modifiers{t, slices.Clone(t.current.Modifiers)} }

// take removes and returns the first modifier that is one of names, or "".
func (m *modifiers) take(names ...string) string {
	for i, modifier := range m.rest {
		if slices.Contains(names, modifier) {
			m.rest = slices.Delete(m.rest, i, i+1)
			return modifier
		}
	}
	return ""
}

// allow accepts modifiers that make no difference here.
func (m *modifiers) allow(names ...string) *modifiers {
	m.rest = slices.DeleteFunc(m.rest, func(modifier string) bool { return slices.Contains(names, modifier) })
	return m
}

// done refuses the instruction if a modifier is left.
func (m *modifiers) done() {
	if len(m.rest) > 0 {
		m.t.refuseCurrent()
	}
}

// valueType is a type such as s32.
type valueType string

func (m *modifiers) valueType() valueType {
	name := m.take("b8", "b16", "b32", "b64", "u8", "u16", "u32", "u64", "s8", "s16", "s32", "s64",
		"f16", "f16x2", "bf16", "bf16x2", "f32", "f64")
	if name == "" {
		m.t.refuseCurrent()
	}
	return valueType(name)
}

func (v valueType) size() int {
	if strings.HasSuffix(string(v), "x2") {
		return 4
	}
	bits, _ := strconv.Atoi(strings.TrimLeft(string(v), "busf"))
	return bits / 8
}

func (v valueType) signed() bool { return v[0] == 's' }

func (v valueType) isFloat() bool { return strings.Contains(string(v), "f") }

func (v valueType) literal() alu.Literal {
	switch v {
	case "f32":
		return alu.AsFloat32
	case "f64":
		return alu.AsFloat64
	}
	return alu.AsBits
}
