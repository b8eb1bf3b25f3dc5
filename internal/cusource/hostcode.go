package cusource

import (
	"fmt"
	"slices"
	"strings"
)

// A choice divides a unit into the code that the compiler gets and the rest. Marked code is kept. Types
// and constants are kept if that code names them, directly or not: the others may need host libraries.
type choice struct {
	unit          *unit
	defaultDevice bool

	kept    map[*declaration]bool
	waiting map[string][]*declaration // by the names whose use would keep them

	guessed []*declaration // kept only because their names occur
	doubted []*declaration // guesses that are not to be made again
	refused []*declaration // those of the doubted whose names occur
}

func chooseDeviceCode(u *unit, p *preprocessor, doubted []*declaration) *choice {
	c := &choice{
		unit:          u,
		defaultDevice: p.options.DefaultDevice,
		kept:          map[*declaration]bool{},
		waiting:       map[string][]*declaration{},
		doubted:       doubted,
	}
	var roots []*declaration
	for _, d := range u.declarations {
		switch {
		case d.kind == usingNamespace:
			if c.knowsNamespace(d.name(), p) {
				roots = append(roots, d)
			}
		case redeclaresPrintf(d):
		case d.kind == unrecognized, d.isDeviceCode(), contains(d.tokens, "__global__"), isStatement(d),
			d.has("operator") && c.mayServeDevice(d):
			roots = append(roots, d)
		case c.mayServeDevice(d):
			for _, name := range d.names {
				c.waiting[lastPart(name)] = append(c.waiting[lastPart(name)], d)
			}
		}
	}
	for _, d := range roots {
		c.keep(d)
	}
	for _, expression := range p.options.Uses {
		c.use(p.expand(lex(expression)))
	}
	return c
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// redeclaresPrintf recognizes a prototype, written for bare NVRTC, that the prelude's macro would garble.
func redeclaresPrintf(d *declaration) bool {
	return d.kind == function && d.name() == "printf" && d.body == nil
}

// isStatement recognizes what a stray } has pushed out of a kernel, which must not pass for host code.
func isStatement(d *declaration) bool {
	return d.kind == function && d.tokens[0].is("if", "for", "while", "switch", "else", "return", "__syncthreads")
}

func (c *choice) knowsNamespace(name string, p *preprocessor) bool {
	if name == "std" || slices.ContainsFunc(c.unit.namespaces, func(n string) bool {
		return slices.Contains(strings.Split(n, "::"), lastPart(name))
	}) {
		return true
	}
	for _, d := range c.unit.declarations {
		if d.kind == alias && d.name() == name && d.has("namespace") {
			name = join(d.tokens[min(3, len(d.tokens)-1) : len(d.tokens)-1])
			break
		}
	}
	// A header that we have not read may declare it, unless that is one of ours.
	return !strings.HasPrefix(name, "std::") && slices.ContainsFunc(p.external, func(header string) bool {
		return strings.HasPrefix(header, name) || !slices.Contains(p.options.StandIns, header)
	})
}

// mayServeDevice reports whether device code could use d, which is not marked as device code.
func (c *choice) mayServeDevice(d *declaration) bool {
	switch d.kind {
	case function:
		return d.has("constexpr", "consteval") || c.defaultDevice && !d.has("__host__") && d.name() != "main"
	case variable:
		return isConstant(d) || c.defaultDevice
	}
	return true
}

// isConstant is false for const char *name, where only the characters are constant.
func isConstant(d *declaration) bool {
	constant := false
	for _, t := range d.head {
		constant = t.is("const") || constant && !t.is("*")
	}
	return constant || d.has("constexpr")
}

func (c *choice) keep(d *declaration) {
	if c.kept[d] {
		return
	}
	c.kept[d] = true
	if len(d.members) == 0 {
		c.use(d.tokens)
		return
	}
	open := max(0, index(d.tokens, "{"))
	c.use(d.tokens[:open])
	for _, member := range d.members {
		switch {
		case !c.isHostMember(member):
			c.keep(member)
		case hostMemberEnding(member) != "":
			c.use(member.tokens[:member.afterParams])
		}
	}
}

func (c *choice) use(tokens []token) {
	for _, t := range tokens {
		if t.kind != identifier {
			continue
		}
		waiting := c.waiting[t.text]
		delete(c.waiting, t.text)
		for _, d := range waiting {
			c.guess(d)
		}
	}
}

// findUnmarkedKernel reports a function that was surely meant for the device, and would be left out.
func (c *choice) findUnmarkedKernel(p *preprocessor) error {
	for _, d := range c.unit.declarations {
		if i := index(d.body, "threadIdx", "blockIdx"); i > 0 && !c.kept[d] && !c.defaultDevice &&
			at(d.body, i+1).is(".") && !contains(d.params, d.body[i].text) && !contains(d.body, "__device__") {
			return p.errorAt(d.tokens[0].start, fmt.Sprintf(
				"%s uses %s but is host code: mark it __global__ or __device__, with two underscores on each side",
				d.name(), d.body[i].text))
		}
	}
	return nil
}

// hostNames lists what was left out. It passes over unused types and constants, which nobody would miss.
func (c *choice) hostNames() (names []string) {
	for _, d := range c.unit.declarations {
		for _, member := range d.members {
			if c.isHostMember(member) && c.kept[d] {
				names = appendNew(names, d.scope+member.scope+member.name())
			} else if c.isHostMember(member) {
				names = appendNew(names, d.scope+d.name())
			}
		}
		hostNames := declaredNames(d.instances, false)
		if !c.kept[d] && !c.mayServeDevice(d) && !redeclaresPrintf(d) {
			hostNames = d.names
		}
		for _, name := range hostNames {
			names = appendNew(names, d.scope+name)
		}
	}
	return names
}

// edits returns an eraser that has blanked the host code in a copy of the preprocessor's text.
func (c *choice) edits(p *preprocessor) *eraser {
	e := &eraser{preprocessor: p, text: slices.Clone(p.text), erased: map[int]int{}, insertions: map[int]string{}}
	for _, d := range c.unit.declarations {
		if !c.kept[d] {
			e.erase(d.tokens)
			continue
		}
		e.erase(d.instances)
		c.eraseHostMembers(d, e)
		if p.options.SharedMarker != "" {
			e.markShared(d)
		}
	}
	c.reserveRefusedNames(e)
	return e
}

func (c *choice) eraseHostMembers(d *declaration, e *eraser) {
	for _, member := range d.members {
		switch ending := hostMemberEnding(member); {
		case c.kept[member]:
			c.eraseHostMembers(member, e)
		case ending != "":
			if i := index(member.tokens, "__host__"); i >= 0 && i < member.afterParams {
				e.erase(member.tokens[i : i+1])
			}
			e.erase(member.tokens[member.afterParams:])
			e.insertions[member.tokens[member.afterParams-1].end] = ending
		default:
			e.erase(member.tokens)
		}
	}
}
