package ptx

import "fmt"

// These bound the memory and the stack that parsing takes. They are far above what a compiler emits.
const (
	maxText  = 256 << 20
	maxItems = 8 << 20 // instructions, operands and declarations together
	maxDepth = 100
	maxSize  = 1 << 44  // of a variable, in bytes
	maxGaps  = 16 << 20 // zero bytes that nested initial values leave out
)

type parser struct {
	scanner
	depth, items, gaps int

	module    *Module
	variables map[string]*Variable
	functions map[string]*Function
	aliases   []alias
	sections  map[string]string

	body
	operands  arena[Operand]
	modifiers arena[string]
}

type alias struct {
	name, target string
	offset       int
}

// Parse reads a PTX file. Its errors give the line. Strings in the result are parts of text.
func Parse(text string) (*Module, error) {
	if len(text) > maxText {
		return nil, fmt.Errorf("the PTX has %d bytes, and the limit is %d", len(text), maxText)
	}
	p := &parser{
		scanner:   scanner{text: text},
		module:    &Module{Files: map[int]string{}},
		variables: map[string]*Variable{},
		functions: map[string]*Function{},
		sections:  map[string]string{},
		body:      body{scopes: newScopes(len(text)), places: map[place]*Position{}},
	}
	for p.next(); p.kind != end; {
		p.topLevel()
	}
	if p.err == nil {
		addShapes(p.module, p.sections)
	}
	p.resolveAliases()
	if p.err != nil {
		return nil, p.err
	}
	return p.module, nil
}

// descend enters a nested construct. The caller lowers depth again.
func (p *parser) descend() {
	if p.depth++; p.depth > maxDepth {
		p.fail("nested more than %d deep", maxDepth)
	}
}

func (p *parser) countItem() {
	if p.items++; p.items > maxItems {
		p.fail("more than %d instructions, operands and declarations", maxItems)
	}
}

func (p *parser) topLevel() {
	switch start := p.start; {
	case p.acceptText(".version"):
		p.take(number, "a version")
	case p.acceptText(".target"):
		for p.name(); p.accept(','); {
			p.name()
		}
	case p.acceptText(".address_size"):
		if p.count() != 64 {
			p.failAt(start, "only 64-bit addresses are supported")
		}
	case p.acceptText(".file"):
		p.file()
	case p.acceptText(".section"):
		name := p.take(directive, "a section's name")
		p.expect('{')
		first := p.start
		for p.kind != '}' && p.kind != end {
			p.next()
		}
		p.sections[name] = p.text[first:p.start]
		p.expect('}')
	case p.acceptText(".pragma"):
		p.skipPast(';')
	case p.acceptText(".alias"):
		name := p.name()
		p.expect(',')
		p.aliases = append(p.aliases, alias{name, p.name(), start})
		p.expect(';')
	default:
		p.declaration()
	}
}

func (p *parser) file() {
	index := p.count()
	name := p.unquoted()
	if p.kind == quoted { // the first was its folder
		name += "/" + p.unquoted()
	}
	p.module.Files[index] = name
	for p.accept(',') { // its time and size
		p.literal()
	}
}

func (p *parser) declaration() {
	extern := p.acceptText(".extern")
	_ = p.acceptText(".visible") || p.acceptText(".weak") || p.acceptText(".common")
	if kernel := p.acceptText(".entry"); kernel || p.acceptText(".func") {
		p.function(kernel)
		return
	}
	p.variableList(extern, func(v *Variable) {
		switch earlier := p.variables[v.Name]; {
		case earlier == nil:
			p.variables[v.Name] = v
			p.module.Variables = append(p.module.Variables, v)
		case earlier.Extern:
			*earlier = *v
		case !v.Extern:
			p.fail("%s is defined twice", v.Name)
		}
	})
}

func (p *parser) function(kernel bool) {
	p.countItem()
	header := Function{Kernel: kernel}
	p.skipAttribute()
	header.Results = p.parameters()
	start := p.start
	header.Name = p.name()
	header.Params = p.parameters()
	for p.kind == directive { // .maxntid 256, 1, 1 and its kin
		if p.acceptText(".pragma") {
			p.skipPast(';')
			continue
		}
		for p.next(); p.kind == number || p.kind == ','; {
			p.next()
		}
	}

	f := p.functions[header.Name]
	if f == nil {
		f = new(Function)
		p.functions[header.Name] = f
		p.module.Functions = append(p.module.Functions, f)
	}
	if !f.Defined {
		*f = header
	}
	switch {
	case p.accept(';'):
	case f.Defined:
		p.failAt(start, "%s is defined twice", f.Name)
	default:
		p.define(f)
	}
}

func (p *parser) parameters() (list []*Variable) {
	if !p.accept('(') || p.accept(')') {
		return nil
	}
	for more := true; more; more = p.accept(',') {
		if p.token() == ".reg" {
			p.fail("parameters and results in registers are not supported")
		} else if p.token() != ".param" {
			p.unexpected("a parameter")
		}
		list = append(list, p.variable(p.variableType(), false))
	}
	p.expect(')')
	return list
}

// resolveAliases gives each alias the definition of its target, under its own name.
func (p *parser) resolveAliases() {
	for _, a := range p.aliases {
		f, target := p.functions[a.name], p.functions[a.target]
		if f == nil || f.Defined || target == nil || !target.Defined {
			p.failAt(a.offset, ".alias needs %s to be a declared function and %s a defined one", a.name, a.target)
			return
		}
		*f = *target
		f.Name = a.name
	}
}

// An arena makes many small slices from few allocations.
type arena[T any] struct{ free []T }

func (a *arena[T]) clone(items []T) []T {
	n := len(items)
	if n == 0 {
		return nil
	}
	if n > len(a.free) {
		a.free = make([]T, max(n, 256))
	}
	kept := a.free[:n:n]
	a.free = a.free[n:]
	copy(kept, items)
	return kept
}
