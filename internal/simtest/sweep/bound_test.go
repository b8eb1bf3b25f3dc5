package sweep

import (
	"fmt"
	"math"
)

// bound is how far an approximate result may be from the card's: it must meet either limit. A NaN matches any other,
// and an infinity is one step beyond the largest number.
type bound struct {
	ulps     uint64
	absolute float64
}

func (f form) bound() *bound {
	if !f.has("approx", "full") {
		return nil
	}
	switch {
	case f.opcode == "sin" || f.opcode == "cos":
		return &bound{absolute: 0x1p-21}
	case f.opcode == "lg2":
		return &bound{ulps: 2, absolute: 0x1p-22}
	case f.opcode == "tanh" && f.has("f32"):
		return &bound{ulps: 192}
	case f.has("f64") && f.has("ftz"):
		return &bound{ulps: 1 << 32} // The result has only an upper word.
	case f.opcode == "div" || f.opcode == "ex2" && f.has("f32"):
		return &bound{ulps: 2}
	}
	return &bound{ulps: 1}
}

func (b *bound) allows(t scalar, got, want uint64) bool {
	if t.isPair() {
		return b.allows(t.half(), got&0xffff, want&0xffff) && b.allows(t.half(), got>>16, want>>16)
	}
	l := t.layout()
	x, y := l.value(got), l.value(want)
	if math.IsNaN(x) || math.IsNaN(y) {
		return math.IsNaN(x) && math.IsNaN(y)
	}
	return l.distance(got, want) <= b.ulps || b.absolute > 0 && math.Abs(x-y) <= b.absolute
}

// distance counts the steps from x to y. There is one from -0 to +0.
func (l layout) distance(x, y uint64) uint64 {
	if (x^y)&l.sign != 0 {
		return x&^l.sign + y&^l.sign + 1
	}
	return max(x, y) - min(x, y)
}

// differences describes the first rows in which c is not close enough to the card's values, or returns "".
func (c column) differences(card []uint64) (text string) {
	if len(card) != len(c.values) {
		return fmt.Sprintf("%s has %d values, and the card gave %d", c.name, len(c.values), len(card))
	}
	wrong := 0
	for row, got := range c.values {
		if got == card[row] || c.bound != nil && c.bound.allows(c.result, got, card[row]) {
			continue
		}
		if wrong++; wrong <= 3 {
			var sources []uint64
			for _, in := range c.inputs {
				sources = append(sources, in[row])
			}
			text += fmt.Sprintf("\n\tof %x it is %#x, and the card gave %#x", sources, got, card[row])
		}
	}
	if wrong == 0 {
		return ""
	}
	return fmt.Sprintf("%s differs in %d of %d rows:%s", c.name, wrong, len(card), text)
}
