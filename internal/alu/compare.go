package alu

import "math"

// A comparison is the set of outcomes for which it holds.
const (
	less = 1 << iota
	equal
	greater
	unordered
)

// takeComparison returns 0 if the form has no comparison that suits t.
func (f *form) takeComparison(t scalar) uint64 {
	// Each name's place, from 1, is its set of outcomes.
	outcomes := uint64(1 + f.takeOne("lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"))
	if outcomes == 0 && t.kind == unsigned {
		return [...]uint64{0, less, less | equal, greater, greater | equal}[1+f.takeOne("lo", "ls", "hi", "hs")]
	}
	switch {
	case t.kind == floating, t.isInteger() && outcomes < less|equal|greater, outcomes == equal, outcomes == less|greater:
		return outcomes
	}
	return 0
}

// comparison returns a step that sets Temp0 to whether the first two sources compare as the form says.
func (f *form) comparison(t scalar) (step Step, ok bool) {
	outcomes := f.takeComparison(t)
	if outcomes == 0 || t.bits < 16 {
		return step, false
	}
	step = Step{nil, Temp0, Slot(f.results), Slot(f.results + 1), Unused}
	ftz := (t == f32 || t.single() == f16) && f.take("ftz")
	switch {
	case t.isHalf() || ftz:
		one := t.single()
		step.Op = eachLane(t.eachHalf(func(a, b, _ uint64) uint64 {
			if ftz {
				a, b = one.flush(a), one.flush(b)
			}
			return holds(outcomes, one.value(a), one.value(b))
		}))
	case t == f32:
		step.Op = func(d, a, b, c *Lanes, lo, hi int) {
			checkOnce(d, a, b, c, lo, hi)
			for i := lo; i < hi; i++ {
				x, y := asFloat32(a[i]), asFloat32(b[i])
				d[i] = outcomeIn(outcomes, x <= y, x >= y)
			}
		}
	case t == f64:
		step.Op = func(d, a, b, c *Lanes, lo, hi int) {
			checkOnce(d, a, b, c, lo, hi)
			for i := lo; i < hi; i++ {
				d[i] = holds(outcomes, math.Float64frombits(a[i]), math.Float64frombits(b[i]))
			}
		}
	case outcomes == equal || outcomes == less|greater:
		step.Op = equalLanes(t.mask(), bit(outcomes != equal))
	default:
		if outcomes == greater || outcomes == less|equal {
			step.A, step.B = step.B, step.A
		}
		step.Op = lessLanes(t.reader(), bit(outcomes&equal != 0))
	}
	return step, true
}

func holds(outcomes uint64, x, y float64) uint64 { return outcomeIn(outcomes, x <= y, x >= y) }

func outcomeIn(outcomes uint64, atMost, atLeast bool) uint64 {
	byOrder := [4]uint8{unordered, less, greater, equal}
	return bit(outcomes&uint64(byOrder[(bit(atMost)+2*bit(atLeast))&3]) != 0)
}

//go:noinline
func equalLanes(mask, invert uint64) Op {
	return func(d, a, b, c *Lanes, lo, hi int) {
		checkOnce(d, a, b, c, lo, hi)
		for i := lo; i < hi; i++ {
			d[i] = bit((a[i]^b[i])&mask == 0) ^ invert
		}
	}
}

//go:noinline
func lessLanes(r reader, invert uint64) Op {
	return func(d, a, b, c *Lanes, lo, hi int) {
		checkOnce(d, a, b, c, lo, hi)
		for i := lo; i < hi; i++ {
			d[i] = bit(r.rank(a[i]) < r.rank(b[i])) ^ invert
		}
	}
}

// takeCombiner returns the operation that joins a comparison with the last source, or nil if there is none.
func (f *form) takeCombiner() (combine Op, sources int) {
	i := f.takeOne("and", "or", "xor")
	if i < 0 {
		return nil, 2
	}
	f.literals[len(f.literals)-1] = AsBits
	return [...]Op{andLanes, orLanes, xorLanes}[i], 3
}

func (f *form) setPredicate(t scalar) []Step {
	compare, ok := f.comparison(t)
	combine, sources := f.takeCombiner()
	if !ok || f.sources != sources || f.results > 2 || t.isHalf() && t.pair != (f.results == 2) {
		return nil
	}
	clear(f.literals[:f.results])
	with := Slot(f.results + 2)
	if combine == nil {
		if f.results == 1 {
			compare.D = 0
			return []Step{compare}
		}
		combine, with = copyLanes, Unused
	}
	first := Step{combine, 0, Temp0, with, Unused}
	if f.results == 1 {
		return []Step{compare, first}
	}
	second := notLanes
	if t.pair {
		second = bitsFrom(16)
	}
	return []Step{
		compare, {second, Temp1, Temp0, Unused, Unused}, {combine, Temp1, Temp1, with, Unused},
		first, {copyLanes, 1, Temp1, Unused, Unused},
	}
}

func (f *form) set(to, from scalar) []Step {
	compare, ok := f.comparison(from)
	combine, sources := f.takeCombiner()
	truth, known := truthValue(to, from)
	if !ok || !known || !f.has(1, sources) {
		return nil
	}
	f.literals[0] = to.literal()
	steps := []Step{compare}
	if combine != nil {
		toBothHalves := eachLane(func(a, _, _ uint64) uint64 { return -(a & 1) })
		steps = append(steps, Step{toBothHalves, Temp1, 3, Unused, Unused}, Step{combine, Temp0, Temp0, Temp1, Unused})
	}
	spread := from.eachHalf(func(a, _, _ uint64) uint64 { return -(a & 1) & truth })
	return append(steps, Step{eachLane(spread), 0, Temp0, Unused, Unused})
}

// truthValue is what set writes for true, in each half if from is a pair.
func truthValue(to, from scalar) (truth uint64, ok bool) {
	switch {
	case to.isInteger():
		return to.mask(), to.bits == 32 || to.bits == 16 && from.isHalf() && !from.pair
	case to == f32:
		return to.one(), !from.isHalf()
	}
	return to.one(), to.isHalf() && to == from
}

func (f *form) testClass(t scalar) []Step {
	const (
		zero = 1 << iota
		subnormal
		normal
		infinite
		notANumber
	)
	test := f.takeOne("finite", "infinite", "number", "notanumber", "normal", "subnormal")
	if test < 0 || t.isHalf() {
		return nil
	}
	// PTX counts zero as normal.
	classes := [...]uint8{zero | subnormal | normal, infinite, zero | subnormal | normal | infinite, notANumber, zero | normal, subnormal}[test]
	f.literals[0] = AsBits
	return f.laneStep(1, func(a, _, _ uint64) uint64 {
		size := t.magnitude(a)
		class := bit(size > 0) + bit(size>>t.fraction > 0) + bit(size >= t.infinity()) + bit(size > t.infinity())
		return uint64(classes >> class & 1)
	})
}
