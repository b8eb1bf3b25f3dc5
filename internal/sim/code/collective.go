package code

import (
	"slices"

	"github.com/gpunb/gpunb/internal/ptx"
)

// barrier takes those that all of a block's threads meet at. One with a count of threads is refused.
func (t *translator) barrier(in *ptx.Instruction) {
	m := t.modifiers().allow("cta", "aligned")
	switch {
	case m.take("warp") != "":
		m.allow("sync").done()
		t.emit(Instruction{Op: Exchange, Mode: Sync}, nil, t.read(&t.operands(1)[0]))
	case m.take("sync") != "":
		if m.done(); len(in.Operands) != 1 {
			t.refuse("barriers for a part of a block (" + in.Opcode + ".sync with a count of threads)")
		}
		t.emit(Instruction{Op: Barrier, Mode: Sync}, nil)
	case m.take("red") != "":
		mode := t.collective(m.take("popc", "and", "or"))
		m.allow("u32", "pred").done()
		operands := t.operands(3)
		t.emit(Instruction{Op: Barrier, Mode: mode}, regs{t.written(&operands[0])}, t.read(&operands[2]))
	default:
		t.refuseCurrent()
	}
}

func (t *translator) collective(name string) Collective {
	switch name {
	case "and":
		name = "all"
	case "or":
		name = "any"
	}
	names := []string{"up", "down", "bfly", "idx", "all", "any", "uni", "ballot", "popc", "match.any", "match.all"}
	if !slices.Contains(names, name) {
		t.refuseCurrent()
	}
	return ShuffleUp + Collective(slices.Index(names, name))
}

func (t *translator) exchange(in *ptx.Instruction) {
	m := t.modifiers()
	if m.take("sync") == "" {
		t.refuseCurrent()
	}
	exchange, count := Instruction{Op: Exchange}, 3
	switch in.Opcode {
	case "shfl":
		exchange.Mode, count = t.collective(m.take("up", "down", "bfly", "idx")), 5
		m.allow("b32")
	case "vote":
		exchange.Mode = t.collective(m.take("all", "any", "uni", "ballot"))
		m.allow("pred", "b32")
	case "match":
		exchange.Mode, exchange.Width = t.collective("match."+m.take("any", "all")), uint8(m.valueType().size())
	default:
		exchange.Mode = Reduce
		exchange.Compute = t.binary(m.take("add", "min", "max", "and", "or", "xor") + "." + m.take("u32", "s32", "b32"))
	}
	m.done()
	operands := t.operands(count)
	sources := regs{t.read(&operands[count-1])}
	for i := 1; i < count-1; i++ {
		sources = append(sources, t.read(&operands[i]))
	}
	results := t.allWritten(&operands[0])
	if len(results) == 0 || len(results) > 2 {
		t.refuseCurrent()
	}
	t.emit(exchange, results, sources...)
}
