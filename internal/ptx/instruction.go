package ptx

import "strings"

func (p *parser) guard() *Operand {
	p.expect('@')
	start := p.start
	guard := p.operand()
	if guard.Kind != Register {
		p.failAt(start, "the guard %.60s is not a declared register", guard.Name)
	}
	return &p.operands.clone([]Operand{guard})[0]
}

func (p *parser) instruction(opcode string, guard *Operand, start int) {
	p.countItem()
	p.modifierList = p.modifierList[:0]
	for ; p.kind == directive; p.next() {
		p.countItem()
		p.modifierList = append(p.modifierList, p.token()[1:])
	}
	p.operandStack = p.operandStack[:0]
	for more := p.kind != ';'; more; more = p.accept(',') {
		var o Operand
		switch {
		case opcode == "bra": // a variable may have the label's name
			o = Operand{Kind: Label, Index: onlyCode, Name: p.name()}
		case opcode == "call" && p.accept('('):
			o = Operand{Kind: List, Items: p.itemsUntil(')')}
		default:
			if o = p.operand(); p.accept('|') {
				o = Operand{Kind: Pair, Items: p.operands.clone([]Operand{p.declared(o), p.declared(p.operand())})}
			}
		}
		p.operandStack = append(p.operandStack, o)
	}
	p.expect(';')
	operands := p.operands.clone(p.operandStack)
	p.awaitLabels(operands, start)
	p.instructions = append(p.instructions, Instruction{
		Opcode: opcode, Modifiers: p.modifiers.clone(p.modifierList), Guard: guard, Operands: operands, Position: p.position,
	})
}

// operand takes a name that nothing declares for a Label.
func (p *parser) operand() Operand {
	p.countItem()
	switch p.kind {
	case word:
		o := p.named()
		if o.Kind == Symbol {
			o.Offset = p.offset()
		}
		return o
	case '!':
		p.next()
		if p.kind == number {
			return Operand{Kind: Integer, Bits: logicalNot(p.literal().bits)}
		}
		o := p.declared(p.named())
		o.Negated = true
		return o
	case '{':
		p.next()
		return Operand{Kind: Vector, Items: p.itemsUntil('}')}
	case '[':
		return p.address()
	case '-':
		if c := p.byteAt(p.pos); c == '%' || isWordByte(c) && !isDigit(c) { // as only video instructions allow
			p.next()
			return Operand{Kind: Special, Name: "-" + p.selectedName()}
		}
	case number, '(', '+', '~':
	default:
		p.unexpected("an operand")
	}
	c := p.expression()
	return Operand{Kind: c.kind, Bits: c.bits}
}

func logicalNot(bits uint64) uint64 {
	if bits == 0 {
		return 1
	}
	return 0
}

// selectedName reads a name with its selector: %tid.x, or a part of a register such as %r1.b0.
func (p *parser) selectedName() string {
	start := p.start
	name := p.name()
	if p.kind == directive && p.start == start+len(name) {
		name = p.text[start:p.pos]
		p.next()
	}
	return name
}

func (p *parser) named() Operand {
	name := p.selectedName()
	if b, index := p.scopes.find(name); b != nil && b.variable != nil {
		return Operand{Kind: Symbol, Name: name, Variable: b.variable}
	} else if b != nil {
		return Operand{Kind: Register, Name: name, Index: b.register(index, p.current)}
	}
	if v := p.variables[name]; v != nil {
		return Operand{Kind: Symbol, Name: name, Variable: v}
	}
	switch f := p.functions[name]; {
	case f != nil:
		return Operand{Kind: Callee, Name: name, Function: f}
	case name == "_":
		return Operand{Kind: Sink, Name: name}
	case strings.ContainsAny(name, "%.") || name == "WARP_SZ":
		return Operand{Kind: Special, Name: name}
	}
	return Operand{Kind: Label, Name: name}
}

// declared fails where o stands in a place that no label can.
func (p *parser) declared(o Operand) Operand {
	if o.Kind == Label {
		p.fail("%.60s is not declared", o.Name)
	}
	return o
}

// itemsUntil reads a list whose opening bracket has been read.
func (p *parser) itemsUntil(closing byte) []Operand {
	first := len(p.operandStack)
	if p.kind != closing {
		p.pushItems()
	}
	p.expect(closing)
	return p.popItems(first)
}

func (p *parser) pushItems() {
	p.descend()
	for more := true; more; more = p.accept(',') {
		item := p.declared(p.operand())
		p.operandStack = append(p.operandStack, item)
	}
	p.depth--
}

func (p *parser) popItems(first int) []Operand {
	items := p.operands.clone(p.operandStack[first:])
	p.operandStack = p.operandStack[:first]
	return items
}

func (p *parser) address() Operand {
	p.expect('[')
	base, offset := Operand{Kind: Integer}, int64(0)
	if start := p.start; p.kind != word {
		base.Bits = uint64(p.integer())
	} else if base, offset = p.named(), p.offset(); base.Kind != Register && base.Kind != Symbol {
		p.failAt(start, "%.60s is not a declared register or variable", base.Name)
	}
	first := len(p.operandStack)
	p.operandStack = append(p.operandStack, base)
	if p.accept(',') {
		p.pushItems()
	}
	p.expect(']')
	p.acceptText(".unified")
	return Operand{Kind: Address, Offset: offset, Items: p.popItems(first)}
}
