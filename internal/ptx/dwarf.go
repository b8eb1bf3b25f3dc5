package ptx

import (
	"bytes"
	"encoding/binary"
)

// The DWARF codes that are read here.
const (
	tagArray     = 0x01
	tagPointer   = 0x0f
	tagReference = 0x10
	tagSubrange  = 0x21
	tagFunction  = 0x2e
	tagVariable  = 0x34
	tagParameter = 0x05
	tagTemporary = 0x42 // an rvalue reference

	attrLocation      = 0x02
	attrName          = 0x03
	attrByteSize      = 0x0b
	attrUpperBound    = 0x2f
	attrOrigin        = 0x31
	attrCount         = 0x37
	attrSpecification = 0x47
	attrType          = 0x49
	attrLinkageName   = 0x2007

	opAddress = 0x03
	opPlus    = 0x23
)

// A section is assembled debugging data. A symbol's place holds zeros.
type section struct {
	data    []byte
	symbols map[int]string // by offset
	at      int
	failed  bool
}

func assemble(text string) *section {
	out := &section{symbols: map[int]string{}}
	p := parser{scanner: scanner{text: text}}
	for p.next(); p.kind != end; {
		if p.accept(word) {
			p.expect(':')
			continue
		}
		size := sizeOf(p.take(directive, "data"))
		for more := true; more; more = p.accept(',') {
			var value uint64
			if name := p.token(); p.accept(word) || p.accept(directive) {
				out.symbols[len(out.data)] = name
				p.offset()
			} else {
				value = p.expression().bits
			}
			out.data = appendValue(out.data, value, size)
		}
	}
	out.failed = p.err != nil
	return out
}

func (s *section) more() bool { return !s.failed && s.at < len(s.data) }

func (s *section) take(n uint64) []byte {
	if s.failed || n > uint64(len(s.data)-s.at) {
		s.failed = true
		return nil
	}
	s.at += int(n)
	return s.data[s.at-int(n) : s.at]
}

func (s *section) fixed(size uint64) uint64 {
	var value [8]byte
	copy(value[:], s.take(size))
	return binary.LittleEndian.Uint64(value[:])
}

func (s *section) varying() (value uint64) {
	for shift := 0; ; shift += 7 {
		b := s.fixed(1)
		if value |= b & 0x7f << shift; b < 0x80 {
			return value
		}
	}
}

// attribute reads a value of the given form, which is a number or else bytes.
func (s *section) attribute(form uint64) (value uint64, data []byte) {
	switch form {
	case 0x0b, 0x0c, 0x11: // data1, flag, ref1
		return s.fixed(1), nil
	case 0x05, 0x12: // data2, ref2
		return s.fixed(2), nil
	case 0x06, 0x0e, 0x10, 0x13, 0x17: // data4, strp, ref_addr, ref4, sec_offset
		return s.fixed(4), nil
	case 0x01, 0x07, 0x14: // addr, data8, ref8
		return s.fixed(8), nil
	case 0x0d, 0x0f, 0x15: // sdata, udata, ref_udata
		return s.varying(), nil
	case 0x08: // string
		data = s.take(uint64(bytes.IndexByte(s.data[s.at:], 0)))
		s.take(1)
	case 0x0a: // block1
		data = s.take(s.fixed(1))
	case 0x03: // block2
		data = s.take(s.fixed(2))
	case 0x04: // block4
		data = s.take(s.fixed(4))
	case 0x09, 0x18: // block, exprloc
		data = s.take(s.varying())
	case 0x19: // flag_present
	default:
		s.failed = true
	}
	return 0, data
}

// An abbreviation is the layout of the entries that have its code.
type abbreviation struct {
	tag         uint64
	hasChildren bool
	fields      []field
}

type field struct{ attribute, form uint64 }

func readAbbreviations(s *section) map[uint64]abbreviation {
	all := map[uint64]abbreviation{}
	for code := s.varying(); code != 0; code = s.varying() {
		a := abbreviation{tag: s.varying(), hasChildren: s.fixed(1) != 0}
		for {
			f := field{s.varying(), s.varying()}
			if f.attribute == 0 {
				break
			}
			if a.fields = append(a.fields, f); len(a.fields) > maxDepth {
				return nil
			}
		}
		all[code] = a
	}
	return all
}

// An entry describes a type, a function, a variable or a scope.
type entry struct {
	tag               uint64
	name, linkageName string
	typeAt, originAt  uint64 // offsets of other entries, or 0
	size, count       uint64
	subranges         []*entry
	function          *entry // the innermost one around it

	// A variable in memory lies this many bytes past a symbol.
	symbol string
	offset uint64
}

// debugInfo holds the entries in their order, and by their offsets.
type debugInfo struct {
	entries []*entry
	at      map[uint64]*entry
}

// readDebugInfo reads the one unit of DWARF 2 to 4 that NVRTC makes. It returns no entries for anything else.
func readDebugInfo(s *section, abbreviations map[uint64]abbreviation) debugInfo {
	length, version, _, addressSize := s.fixed(4), s.fixed(2), s.fixed(4), s.fixed(1)
	if length+4 != uint64(len(s.data)) || version > 4 || addressSize != 8 {
		return debugInfo{}
	}
	info := debugInfo{at: map[uint64]*entry{}}
	open := []*entry{{}}
	for s.more() && len(open) > 0 {
		offset, parent := uint64(s.at), open[len(open)-1]
		code := s.varying()
		if code == 0 {
			open = open[:len(open)-1]
			continue
		}
		a, known := abbreviations[code]
		if !known || len(info.entries) > maxItems {
			return debugInfo{}
		}
		e := &entry{tag: a.tag, function: parent.function}
		for _, f := range a.fields {
			e.read(s, f)
		}
		if parent.tag == tagFunction {
			e.function = parent
		} else if e.tag == tagSubrange {
			parent.subranges = append(parent.subranges, e)
		}
		if a.hasChildren {
			open = append(open, e)
		}
		info.entries, info.at[offset] = append(info.entries, e), e
	}
	if s.failed {
		return debugInfo{}
	}
	return info
}

func (e *entry) read(s *section, f field) {
	value, data := s.attribute(f.form)
	switch f.attribute {
	case attrName:
		e.name = string(data)
	case attrLinkageName:
		e.linkageName = string(data)
	case attrType:
		e.typeAt = value
	case attrOrigin, attrSpecification:
		e.originAt = value
	case attrByteSize:
		e.size = value
	case attrCount:
		e.count = value
	case attrUpperBound:
		e.count = value + 1
	case attrLocation:
		expression := section{data: data}
		inMemory := expression.fixed(1) == opAddress
		if expression.take(8); expression.more() {
			inMemory = expression.fixed(1) == opPlus && inMemory
			e.offset = expression.varying()
		}
		if inMemory && !expression.more() && !expression.failed {
			e.symbol = s.symbols[s.at-len(data)+1]
		}
	}
}
