package code

import (
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/ptx"
)

func (m *modifiers) space() Space {
	switch m.take("global", "const", "shared", "shared::cta", "local", "param", "param::func", "param::entry") {
	case "global", "const":
		return Global
	case "shared", "shared::cta":
		return Shared
	case "local":
		return Local
	}
	return Generic // the address of a parameter is a global or a local one
}

// order reads an access's place in the memory model. Every strong read acquires here, and a release is a fence before it.
func (m *modifiers) order() (strong bool) {
	order := m.take("relaxed", "acquire", "release", "acq_rel")
	if near := m.take("cta", "gpu", "sys") == "cta"; order == "release" || order == "acq_rel" {
		m.t.emit(Instruction{Op: Fence, Access: Access{Near: near}}, nil)
	}
	return order != ""
}

func (m *modifiers) allowCacheHints() {
	m.rest = slices.DeleteFunc(m.allow("weak", "nc", "ca", "cg", "cs", "lu", "wb").rest, func(modifier string) bool {
		return strings.HasPrefix(modifier, "L1::") || strings.HasPrefix(modifier, "L2::") && strings.HasSuffix(modifier, "B")
	})
}

func (t *translator) checkAddress(o *ptx.Operand) *ptx.Operand {
	if o.Kind != ptx.Address || len(o.Items) != 1 {
		t.refuseCurrent()
	}
	return o
}

// access emits a memory instruction.
func (t *translator) access(in Instruction, address *ptx.Operand, results regs, values ...Reg) {
	if base := &address.Items[0]; base.Kind == ptx.Symbol && base.Variable.Space == ptx.Shared {
		in.Space = Shared
	}
	in.Offset = address.Offset
	t.emit(in, results, slices.Concat(regs{t.read(&address.Items[0])}, values)...)
}

func (t *translator) loadOrStore(in *ptx.Instruction) {
	m, operands, isStore := t.modifiers(), t.operands(2), in.Opcode == "st"
	kind, count := m.valueType(), 1
	if vector := m.take("v2", "v4"); vector != "" {
		count = int(vector[1] - '0')
	}
	a := Access{Space: m.space(), Width: uint8(kind.size()), Size: uint8(count * kind.size()), Signed: kind.signed()}
	a.volatile = m.take("volatile", "cv", "wt") != ""
	a.StrongGlobal = m.order() || a.volatile && isStore
	a.StrongShared = a.StrongGlobal
	m.allowCacheHints()
	m.done()

	var address *ptx.Operand
	var values regs
	if isStore {
		address = t.checkAddress(&operands[0])
		for _, item := range items(&operands[1]) {
			if item.Kind == ptx.Sink {
				values = append(values, Zero)
			} else {
				values = append(values, t.readAs(&item, kind.literal()))
			}
		}
	} else {
		address, values = t.checkAddress(&operands[1]), t.allWritten(&operands[0])
	}
	const widest = 16
	switch {
	case len(values) != count || a.Size > widest:
		t.refuseCurrent()
	case t.passParam(address, kind, values, isStore):
	case isStore:
		t.access(Instruction{Op: Store, Access: a}, address, nil, values...)
	default:
		t.access(Instruction{Op: Load, Access: a}, address, values)
	}
}

func (t *translator) atomic(in *ptx.Instruction) {
	m := t.modifiers()
	kind, name := m.valueType(), m.take("add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas")
	size := uint8(kind.size())
	update := Instruction{Op: Atomic, Access: Access{Space: m.space(), Width: size, Size: size, StrongGlobal: true, StrongShared: true}}
	m.order()
	m.allow("noftz").done()

	used := ^uint64(0) >> (64 - 8*size)
	values := 1
	switch full := name + "." + string(kind); {
	case name == "exch":
		update.Compute, update.Overwrites = eachLane(func(_, value, _ uint64) uint64 { return value }), true
	case name == "cas":
		update.CompareAndSwap, values = true, 2
		update.Compute = eachLane(func(old, expected, value uint64) uint64 { return choose(old == expected&used, value, old) })
	case full == "inc.u32":
		update.Compute = eachLane(func(old, limit, _ uint64) uint64 { return choose(old >= limit&used, 0, old+1) })
	case full == "dec.u32":
		update.Compute = eachLane(func(old, limit, _ uint64) uint64 { return choose(old == 0 || old > limit&used, limit, old-1) })
	case full == "add.f32": // the memory system's adder knows no subnormals
		update.Compute, update.InShared = t.binary("add.ftz.f32"), t.binary(full)
	default:
		if update.Compute = t.binary(full); !kind.isFloat() {
			update.commutes = full
		}
	}

	var results regs
	operands := in.Operands
	if in.Opcode == "atom" {
		results, operands = regs{t.written(&t.operands(2 + values)[0])}, operands[1:]
	} else {
		t.operands(1 + values)
	}
	var sources regs
	for i := range values {
		sources = append(sources, t.readAs(&operands[1+i], kind.literal()))
	}
	t.access(update, t.checkAddress(&operands[0]), results, sources...)
}

func choose(condition bool, yes, no uint64) uint64 {
	if condition {
		return yes
	}
	return no
}

func (t *translator) fence(*ptx.Instruction) {
	m := t.modifiers()
	near := m.take("cta", "gl", "gpu", "sys") == "cta"
	m.allow("sc", "acq_rel", "acquire", "release").done()
	t.emit(Instruction{Op: Fence, Access: Access{Near: near}}, nil)
}

// convertAddress has little to do: only shared addresses have a short form.
func (t *translator) convertAddress(in *ptx.Instruction) {
	m, operands := t.modifiers(), t.operands(2)
	toSpace, ofConstants := m.take("to") != "", slices.Contains(in.Modifiers, "const")
	space := m.space()
	m.allow("u64").done()
	result, address := t.written(&operands[0]), t.read(&operands[1])
	convert := Instruction{Op: Compute}
	switch {
	case in.Opcode == "isspacep" && (space == Generic || ofConstants):
		t.refuseCurrent()
	case in.Opcode == "isspacep":
		convert.Compute = eachLane(func(address, _, _ uint64) uint64 { return choose(SpaceOf(address) == space, 1, 0) })
		t.emit(convert, regs{result}, address)
	case space != Shared:
		t.move(result, address)
	case toSpace:
		t.move(result, t.compute("and.b64", address, t.constant(1<<32-1)))
	default:
		t.move(result, t.compute("or.b64", t.compute("and.b64", address, t.constant(1<<32-1)), t.constant(sharedPrefix)))
	}
}

// commutes reports whether all that may join blocks is integer updates of one kind, whose results nobody reads.
func commutes(code []Instruction) bool {
	kind := ""
	for i := range code {
		switch in := &code[i]; {
		case in.Op == Fence:
			return false
		case !in.StrongGlobal || in.Space == Shared:
		case in.commutes == "" || in.NDst > 0 || kind != "" && kind != in.commutes:
			return false
		default:
			kind = in.commutes
		}
	}
	return true
}
