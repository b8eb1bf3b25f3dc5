package ptx

import (
	"math"
	"strconv"
	"strings"
)

// A constant is an Integer, a Float32 or a Float64.
type constant struct {
	kind Kind
	bits uint64
}

func (c constant) negated() constant {
	switch c.kind {
	case Float32:
		c.bits ^= 1 << 31
	case Float64:
		c.bits ^= 1 << 63
	default:
		c.bits = -c.bits
	}
	return c
}

func (c constant) float() float64 {
	switch c.kind {
	case Float32:
		return float64(math.Float32frombits(uint32(c.bits)))
	case Float64:
		return math.Float64frombits(c.bits)
	}
	return float64(int64(c.bits))
}

func (s *scanner) literal() constant {
	if s.kind != number {
		s.unexpected("a number")
		return constant{kind: Integer}
	}
	c, ok := parseLiteral(s.token())
	if !ok {
		s.fail("%.60q is not a number of at most 64 bits", s.token())
	}
	s.next()
	return c
}

func parseLiteral(text string) (c constant, ok bool) {
	if len(text) == 1 {
		return constant{Integer, uint64(text[0] - '0')}, true
	}
	switch letter := text[1] | 0x20; {
	case text[0] == '0' && letter == 'f':
		bits, err := strconv.ParseUint(text[2:], 16, 32)
		return constant{Float32, bits}, err == nil && len(text) == 2+8
	case text[0] == '0' && letter == 'd':
		bits, err := strconv.ParseUint(text[2:], 16, 64)
		return constant{Float64, bits}, err == nil && len(text) == 2+16
	}
	if bits, err := strconv.ParseUint(strings.TrimSuffix(text, "U"), 0, 64); err == nil {
		return constant{Integer, bits}, true
	}
	value, err := strconv.ParseFloat(text, 64)
	return constant{Float64, math.Float64bits(value)}, err == nil && strings.ContainsAny(text, ".eE")
}

// count reads a literal that is a size or the number of something.
func (s *scanner) count() int {
	start := s.start
	c := s.literal()
	if c.kind != Integer || c.bits > maxSize {
		s.failAt(start, "expected a whole number up to %d", maxSize)
		return 0
	}
	return int(c.bits)
}

// expression reads a constant. Inline assembly computes some, as in (0xF0 & 0xCC) | 0xAA.
func (p *parser) expression() constant { return p.binary(1) }

func (p *parser) integer() int64 {
	start := p.start
	c := p.expression()
	if c.kind != Integer {
		p.failAt(start, "expected a whole number")
	}
	return int64(c.bits)
}

// offset reads what is added to an address, if anything is.
func (p *parser) offset() int64 {
	if p.kind == '+' || p.kind == '-' {
		return p.integer()
	}
	return 0
}

func precedence(operator byte) int {
	switch operator {
	case '|':
		return 1
	case '^':
		return 2
	case '&':
		return 3
	case shiftLeft, shiftRight:
		return 4
	case '+', '-':
		return 5
	case '*', '/', '%':
		return 6
	}
	return 0
}

func (p *parser) binary(least int) constant {
	left := p.unary()
	for precedence(p.kind) >= least {
		operator, start := p.kind, p.start
		p.next()
		right := p.binary(precedence(operator) + 1)
		switch {
		case left.kind != Integer || right.kind != Integer:
			p.failAt(start, "arithmetic on floating-point constants is not supported")
		case right.bits == 0 && (operator == '/' || operator == '%'):
			p.failAt(start, "division by zero")
		default:
			left.bits = apply(operator, left.bits, right.bits)
		}
	}
	return left
}

func apply(operator byte, a, b uint64) uint64 {
	switch operator {
	case '|':
		return a | b
	case '^':
		return a ^ b
	case '&':
		return a & b
	case shiftLeft:
		return a << b
	case shiftRight:
		return uint64(int64(a) >> b)
	case '+':
		return a + b
	case '-':
		return a - b
	case '*':
		return a * b
	case '/':
		return uint64(int64(a) / int64(b))
	}
	return a % b // unlike C's, PTX's remainder is unsigned
}

func (p *parser) unary() (c constant) {
	operator := p.kind
	if operator != '(' && operator != '+' && operator != '-' && operator != '~' {
		return p.literal()
	}
	p.descend()
	p.next()
	switch operator {
	case '(':
		c = p.expression()
		p.expect(')')
	case '+':
		c = p.unary()
	case '-':
		c = p.unary().negated()
	case '~':
		if c = p.unary(); c.kind != Integer {
			p.fail("~ needs a whole number")
		}
		c.bits = ^c.bits
	}
	p.depth--
	return c
}
