package translate

import (
	"go/token"
	"go/types"
	"math/big"
	"slices"
)

// A span is the values that an integer can have, from lo to hi. They show where a plain C++ operator is safe, and
// where a check cannot fail. The zero span says nothing.
type span struct{ lo, hi *big.Int }

func between(lo, hi int64) span { return span{big.NewInt(lo), big.NewInt(hi)} }

// lengths is the span of a slice's length: no device has more memory.
func lengths() span { return between(0, 1<<48) }

func spanOf(t types.Type) span {
	bits := uint(8 * sizeOf(t))
	lo, end := new(big.Int), new(big.Int).Lsh(big.NewInt(1), bits)
	if isSigned(t) {
		end.Rsh(end, 1)
		lo.Neg(end)
	}
	return span{lo, plus(end, -1)}
}

func plus(x *big.Int, n int64) *big.Int { return new(big.Int).Add(x, big.NewInt(n)) }

func least(xs ...*big.Int) *big.Int    { return slices.MinFunc(xs, (*big.Int).Cmp) }
func greatest(xs ...*big.Int) *big.Int { return slices.MaxFunc(xs, (*big.Int).Cmp) }

// bounds returns what is known of an integer.
func (c code) bounds() span {
	if c.span.lo == nil {
		return spanOf(c.typ)
	}
	return c.span
}

// spanning gives c the span s, unless a value in it would have wrapped.
func (c code) spanning(s span) code {
	if c.span = (span{}); s.lo != nil && s.fits(c.typ) {
		c.span = s
	}
	return c
}

func (s span) inside(outer span) bool { return s.lo.Cmp(outer.lo) >= 0 && s.hi.Cmp(outer.hi) <= 0 }
func (s span) fits(t types.Type) bool { return s.inside(spanOf(t)) }
func (s span) has(n int64) bool       { return between(n, n).inside(s) }
func (s span) isNatural() bool        { return s.lo.Sign() >= 0 }

// apply returns the span of `s op o` without wrapping. For +, - and * there always is one.
func (s span) apply(op token.Token, o span) span {
	corners := func(f func(z, x, y *big.Int) *big.Int) span {
		all := []*big.Int{f(new(big.Int), s.lo, o.lo), f(new(big.Int), s.lo, o.hi), f(new(big.Int), s.hi, o.lo), f(new(big.Int), s.hi, o.hi)}
		return span{least(all...), greatest(all...)}
	}
	zero := new(big.Int)
	switch {
	case op == token.ADD:
		return corners((*big.Int).Add)
	case op == token.SUB:
		return corners((*big.Int).Sub)
	case op == token.MUL:
		return corners((*big.Int).Mul)
	case op == token.QUO && o.lo.Sign() > 0:
		return corners((*big.Int).Quo)
	case op == token.REM && s.isNatural() && o.lo.Sign() > 0:
		return span{zero, least(s.hi, plus(o.hi, -1))}
	case op == token.AND && s.isNatural() && o.isNatural():
		return span{zero, least(s.hi, o.hi)}
	case op == token.AND && o.isNatural():
		return span{zero, o.hi}
	case op == token.SHL && o.inside(between(0, 63)):
		return corners(func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(y.Uint64())) })
	case op == token.SHR && o.inside(between(0, 63)):
		return corners(func(z, x, y *big.Int) *big.Int { return z.Rsh(x, uint(y.Uint64())) })
	case (op == token.SHR || op == token.REM || op == token.AND || op == token.QUO && o.isNatural()) && s.isNatural():
		return span{zero, s.hi}
	}
	return span{}
}
