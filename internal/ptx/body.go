package ptx

import "slices"

// body is the state of the function being read. Its buffers serve one function after another.
type body struct {
	current      *Function
	scopes       scopes
	instructions []Instruction
	unresolved   []labelUse
	position     *Position
	places       map[place]*Position // the latest .loc of each

	operandStack []Operand
	modifierList []string
}

type place struct{ file, line, column int }

// A labelUse waits for the end of a scope, since a label may follow its use.
type labelUse struct {
	operand *Operand
	offset  int
}

// A target is what a label stands for.
type target struct {
	kind  Kind
	index int
	items []Operand
}

func (p *parser) define(f *Function) {
	p.current, p.position, p.instructions = f, new(Position), p.instructions[:0]
	p.places = map[place]*Position{}
	for _, v := range slices.Concat(f.Results, f.Params) {
		p.scopes.bind(&binding{name: v.Name, variable: v})
	}
	p.block()
	p.scopes.leave(0)
	if len(p.unresolved) > 0 {
		use := p.unresolved[0]
		p.failAt(use.offset, "%.60s is not declared", use.operand.Name)
	}
	f.Defined, f.Body = true, slices.Clone(p.instructions)
}

func (p *parser) block() {
	p.descend()
	p.expect('{')
	var labels map[string]target
	firstUse := len(p.unresolved)
	for p.kind != '}' && p.kind != end {
		switch start := p.start; p.kind {
		case '{':
			p.block()
		case ';':
			p.next()
		case directive:
			p.bodyDirective()
		case '@':
			guard := p.guard()
			p.instruction(p.take(word, "an instruction"), guard, start)
		default:
			name := p.take(word, "an instruction")
			if !p.accept(':') {
				p.instruction(name, nil, start)
				continue
			}
			if _, twice := labels[name]; twice {
				p.failAt(start, "the label %.60s is defined twice", name)
			} else if labels == nil {
				labels = map[string]target{}
			}
			labels[name] = p.labelTarget()
		}
	}
	p.expect('}')
	p.resolve(labels, firstUse)
	p.scopes.leave(p.depth)
	p.depth--
}

func (p *parser) labelTarget() target {
	p.countItem()
	switch start := p.start; {
	case p.acceptText(".callprototype"), p.acceptText(".calltargets"):
		p.skipPast(';')
		return target{kind: Sink}
	case p.acceptText(".branchtargets"):
		var items []Operand
		for more := true; more; more = p.accept(',') {
			p.countItem()
			items = append(items, Operand{Kind: Label, Index: onlyCode, Name: p.name()})
		}
		p.expect(';')
		p.awaitLabels(items, start)
		return target{kind: List, items: items}
	}
	return target{kind: Label, index: len(p.instructions)}
}

func (p *parser) awaitLabels(operands []Operand, offset int) {
	for i := range operands {
		if operands[i].Kind == Label {
			p.unresolved = append(p.unresolved, labelUse{&operands[i], offset})
		}
	}
}

// resolve fills in the uses of a scope's labels, and leaves the other uses to the scopes around it.
func (p *parser) resolve(labels map[string]target, firstUse int) {
	left := p.unresolved[:firstUse]
	for _, use := range p.unresolved[firstUse:] {
		t, ok := labels[use.operand.Name]
		switch {
		case !ok:
			left = append(left, use)
		case t.kind != Label && use.operand.Index == onlyCode:
			p.failAt(use.offset, "%.60s does not label an instruction", use.operand.Name)
		default:
			use.operand.Kind, use.operand.Index, use.operand.Items = t.kind, t.index, t.items
		}
	}
	p.unresolved = left
}

// onlyCode is the Index of an unresolved Label that may not turn out to be a list or a prototype.
const onlyCode = -1

func (p *parser) bodyDirective() {
	switch {
	case p.acceptText(".loc"):
		p.location()
	case p.acceptText(".reg"):
		p.registers()
	case p.acceptText(".pragma"):
		p.skipPast(';')
	case p.acceptText(".file"):
		p.file()
	default:
		p.variableList(p.acceptText(".extern"), func(v *Variable) {
			p.current.Variables = append(p.current.Variables, v)
			p.scopes.bind(&binding{name: v.Name, depth: p.depth, variable: v})
		})
	}
}

func (p *parser) registers() {
	for p.kind == directive {
		if name := p.token(); name == ".v2" || name == ".v4" || name == ".v8" {
			p.fail("vector registers (.reg %s) are not supported: declare a register for each component", name)
		} else if p.next(); name == ".align" {
			p.alignment()
		}
	}
	for more := true; more; more = p.accept(',') {
		p.countItem()
		b := &binding{name: p.name(), depth: p.depth}
		if p.accept('<') {
			b.count = p.count()
			if p.expect('>'); b.count == 0 {
				continue
			}
			// Each lookup walks the ranges of one name, so a scope may have only one.
			if earlier := p.scopes.ranges[b.name]; earlier != nil && earlier.depth == b.depth {
				p.fail("the registers %.60s are declared twice", b.name)
			}
		}
		p.scopes.bind(b)
	}
	p.expect(';')
}

func (p *parser) place() place { return place{p.count(), p.count(), p.count()} }

func (p *parser) location() {
	p.countItem()
	here := p.place()
	p.position = &Position{File: here.file, Line: here.line}
	for p.accept(',') {
		switch {
		case p.acceptText("function_name"):
			if !p.accept(directive) { // a section, or else a label in one
				p.name()
			}
			p.offset()
		case p.acceptText("inlined_at"):
			call := p.place()
			if p.position.InlinedAt = p.places[call]; p.position.InlinedAt == nil {
				p.position.InlinedAt = &Position{File: call.file, Line: call.line}
			}
		default:
			p.unexpected("function_name or inlined_at")
		}
	}
	p.places[here] = p.position
}
