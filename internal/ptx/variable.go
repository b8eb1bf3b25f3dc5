package ptx

import (
	"math"
	"math/bits"
	"slices"
)

// variableType is what a declaration says before its names.
type variableType struct {
	space           Space
	elemSize, lanes int
	align           int
	isFloat         bool
}

func spaceNamed(name string) (Space, bool) {
	switch name {
	case ".global":
		return Global, true
	case ".const":
		return Const, true
	case ".shared":
		return Shared, true
	case ".local":
		return LocalSpace, true
	case ".param":
		return Param, true
	}
	return 0, false
}

// sizeOf returns the size of a type in memory, or 0 if name is no such type.
func sizeOf(name string) int {
	switch name {
	case ".b8", ".u8", ".s8":
		return 1
	case ".b16", ".u16", ".s16", ".f16", ".bf16":
		return 2
	case ".b32", ".u32", ".s32", ".f32", ".f16x2", ".bf16x2":
		return 4
	case ".b64", ".u64", ".s64", ".f64":
		return 8
	case ".b128":
		return 16
	}
	return 0
}

func (p *parser) variableType() variableType {
	space, ok := spaceNamed(p.token())
	if !ok {
		p.unexpected("a declaration")
	}
	p.next()
	t := variableType{space: space, lanes: 1}
	for p.kind == directive {
		switch name := p.token(); {
		case name == ".attribute":
			p.skipAttribute()
		case p.acceptText(".align"):
			t.align = p.alignment()
		case p.acceptText(".v2"), p.acceptText(".v4"), p.acceptText(".v8"):
			t.lanes = int(name[2] - '0')
		case p.acceptText(".ptr"): // what follows is about the memory that it points at
			if _, ok := spaceNamed(p.token()); ok {
				p.next()
			}
			if p.acceptText(".align") {
				p.alignment()
			}
		case p.acceptText(".texref"), p.acceptText(".samplerref"), p.acceptText(".surfref"):
			t.space, t.elemSize = Opaque, 8
		case sizeOf(name) > 0:
			t.elemSize, t.isFloat = sizeOf(name), name == ".f32" || name == ".f64"
			p.next()
		default:
			p.unexpected("a type")
		}
	}
	if t.elemSize == 0 {
		p.unexpected("a type")
		t.elemSize = 1
	}
	if t.align == 0 {
		t.align = t.elemSize * t.lanes
	}
	return t
}

func (p *parser) alignment() int {
	start := p.start
	n := p.count()
	if bits.OnesCount(uint(n)) != 1 {
		p.failAt(start, "the alignment %d is not a power of two", n)
	}
	return n
}

func (p *parser) skipAttribute() {
	if !p.acceptText(".attribute") {
		return
	}
	p.expect('(')
	for open := 1; open > 0 && p.kind != end; p.next() {
		switch p.kind {
		case '(':
			open++
		case ')':
			open--
		}
	}
}

func (p *parser) variableList(extern bool, declare func(*Variable)) {
	t := p.variableType()
	for more := true; more; more = p.accept(',') {
		declare(p.variable(t, extern))
	}
	p.expect(';')
}

func (p *parser) variable(t variableType, extern bool) *Variable {
	p.countItem()
	v := &Variable{Name: p.name(), Space: t.space, Align: t.align, Extern: extern}
	var extents []int
	for p.accept('[') {
		extent := int64(0)
		if p.kind != ']' {
			extent = p.integer()
		}
		p.expect(']')
		if extents = append(extents, int(extent)); len(extents) > maxDepth {
			p.fail("%s has more than %d dimensions", v.Name, maxDepth)
		}
	}
	if t.lanes > 1 {
		extents = append(extents, t.lanes)
	}
	// sizes has the size of the whole, then of a row, and so on down to an element.
	sizes := make([]int, len(extents)+1)
	sizes[len(extents)] = t.elemSize
	for i, extent := range slices.Backward(extents) {
		if extent < 0 || extent > maxSize/max(sizes[i+1], 1) {
			p.fail("%s has a negative size, or more than %d bytes", v.Name, maxSize)
			return v
		}
		sizes[i] = extent * sizes[i+1]
	}
	v.Size = sizes[0]
	switch {
	case !p.accept('='):
	case t.space == Opaque: // a sampler's settings
		p.skipPast('}')
	case v.Size == 0 && len(extents) > 0 && sizes[1] > 0: // the initial value gives the first extent
		sizes[0] = maxSize
		v.Size = p.initialValue(v, t, sizes, 0)
	default:
		p.initialValue(v, t, sizes, 0)
	}
	return v
}

// initialValue reads the value of the sizes[0] bytes at offset, and returns where its last item ends.
func (p *parser) initialValue(v *Variable, t variableType, sizes []int, offset int) int {
	if len(sizes) == 1 {
		p.initialElement(v, t, offset)
		return offset + t.elemSize
	}
	limit := offset + sizes[0]
	p.expect('{')
	for more := p.kind != '}'; more; more = p.accept(',') {
		inner := sizes[1:]
		if p.kind != '{' { // rows may do without braces of their own
			inner = sizes[len(sizes)-1:]
		}
		if offset+inner[0] > limit {
			p.fail("the initial value is larger than %s", v.Name)
			break
		}
		p.initialValue(v, t, inner, offset)
		offset += inner[0]
	}
	p.expect('}')
	return offset
}

func (p *parser) initialElement(v *Variable, t variableType, offset int) {
	if gap := offset - len(v.Init); gap > 0 {
		if p.gaps += gap; p.gaps > maxGaps {
			p.fail("initial values leave out more than %d bytes", maxGaps)
			return
		}
		v.Init = append(v.Init, make([]byte, gap)...)
	}
	var value uint64
	if p.kind == word {
		p.initialAddress(v, InitialAddress{Offset: offset, Size: t.elemSize})
	} else if c := p.expression(); p.accept('(') {
		value = p.maskedByte(v, offset, c.bits)
	} else {
		value = c.storedAs(t)
	}
	v.Init = appendValue(v.Init, value, t.elemSize)
}

func appendValue(data []byte, value uint64, size int) []byte {
	for range size {
		data = append(data, byte(value))
		value >>= 8
	}
	return data
}

func (c constant) storedAs(t variableType) uint64 {
	switch isFloat := t.isFloat || c.kind != Integer; {
	case isFloat && t.elemSize == 4 && c.kind != Float32:
		return uint64(math.Float32bits(float32(c.float())))
	case isFloat && t.elemSize == 8 && c.kind != Float64:
		return math.Float64bits(c.float())
	}
	return c.bits
}

// maskedByte reads the rest of 0xFF00(x), which is how a packed struct holds an address.
func (p *parser) maskedByte(v *Variable, offset int, mask uint64) (value uint64) {
	first := bits.TrailingZeros64(mask) / 8
	switch {
	case mask>>(8*first) != 0xFF:
		p.fail("the mask %#x does not select one byte", mask)
	case p.kind == word:
		p.initialAddress(v, InitialAddress{Offset: offset, Size: 1, FirstByte: first})
	default:
		value = uint64(p.integer()) & mask >> (8 * first)
	}
	p.expect(')')
	return value
}

func (p *parser) initialAddress(v *Variable, a InitialAddress) {
	p.countItem()
	if a.Symbol = p.name(); a.Symbol == "generic" && p.accept('(') {
		a.Symbol, a.Add = p.name(), p.offset()
		p.expect(')')
	}
	a.Add += p.offset()
	if a.Size > 8 {
		p.fail("an address cannot fill %d bytes", a.Size)
	}
	v.Addresses = append(v.Addresses, a)
}
