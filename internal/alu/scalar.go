package alu

type kind uint8

const (
	predicate kind = iota
	untyped
	unsigned
	signed
	floating
)

// scalar is a PTX type.
type scalar struct {
	kind     kind
	bits     uint8 // of one half, in a pair
	fraction uint8 // the stored bits of a float's significand
	pair     bool
}

var (
	u32  = scalar{kind: unsigned, bits: 32}
	s32  = scalar{kind: signed, bits: 32}
	b32  = scalar{kind: untyped, bits: 32}
	f16  = scalar{kind: floating, bits: 16, fraction: 10}
	bf16 = scalar{kind: floating, bits: 16, fraction: 7}
	f32  = scalar{kind: floating, bits: 32, fraction: 23}
	f64  = scalar{kind: floating, bits: 64, fraction: 52}
)

func typeNamed(name string) (t scalar, ok bool) {
	switch name {
	case "":
		return t, false
	case "pred":
		return scalar{kind: predicate, bits: 1}, true
	case "f16", "f16x2":
		t = f16
		t.pair = name == "f16x2"
		return t, true
	case "bf16", "bf16x2":
		t = bf16
		t.pair = name == "bf16x2"
		return t, true
	case "f32":
		return f32, true
	case "f64":
		return f64, true
	}
	switch name[0] {
	case 'b':
		t.kind = untyped
	case 'u':
		t.kind = unsigned
	case 's':
		t.kind = signed
	}
	switch name[1:] {
	case "8":
		t.bits = 8
	case "16":
		t.bits = 16
	case "32":
		t.bits = 32
	case "64":
		t.bits = 64
	}
	return t, t.kind != predicate && t.bits != 0
}

func (t scalar) literal() Literal {
	switch t {
	case f32:
		return AsFloat32
	case f64:
		return AsFloat64
	}
	return AsBits
}

func (t scalar) isInteger() bool { return t.kind == signed || t.kind == unsigned }
func (t scalar) isHalf() bool    { return t.kind == floating && t.bits == 16 }

// isWord reports whether t is a type that mov, selp and slct take.
func (t scalar) isWord() bool { return t.bits >= 16 && !t.isHalf() }

// single is the type of one half of a pair.
func (t scalar) single() scalar {
	t.pair = false
	return t
}

func (t scalar) mask() uint64    { return ^uint64(0) >> ((64 - t.bits) & 63) }
func (t scalar) signBit() uint64 { return 1 << ((t.bits - 1) & 63) }

// reader widens an integer type without a branch or a shift.
type reader struct{ mask, bias uint64 }

func (t scalar) reader() reader {
	if t.kind == signed {
		return reader{t.mask(), t.signBit()}
	}
	return reader{mask: t.mask()}
}

// rank maps x to a number whose unsigned order is the order of its type.
func (r reader) rank(x uint64) uint64 { return (x ^ r.bias) & r.mask }

// extend widens x to 64 bits, by its sign if it has one.
func (r reader) extend(x uint64) uint64 { return r.rank(x) - r.bias }

// lowest and highest are the ends of the type's range, extended.
func (r reader) lowest() uint64  { return -r.bias }
func (r reader) highest() uint64 { return r.mask - r.bias }
