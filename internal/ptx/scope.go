package ptx

import "strconv"

// A binding is what a name means inside a function: a variable, a register, or the registers of %r<n>.
type binding struct {
	name     string
	depth    int
	shadowed *binding
	variable *Variable

	count int // n, or 0 for a single name
	// Registers get numbers on first use. These hold 1 more, so that 0 is none.
	dense  []int32
	sparse map[int]int32 // in place of dense, where n is out of proportion to the text
}

// scopes holds the names that are visible at one point of a function.
type scopes struct {
	singles, ranges map[string]*binding
	bound           []*binding // in the order of their declarations
	denseLeft       int
}

func newScopes(textLength int) scopes {
	return scopes{singles: map[string]*binding{}, ranges: map[string]*binding{}, denseLeft: textLength}
}

func (s *scopes) tableOf(b *binding) map[string]*binding {
	if b.count > 0 {
		return s.ranges
	}
	return s.singles
}

func (s *scopes) bind(b *binding) {
	if n := max(b.count, 1); b.variable == nil && n <= s.denseLeft {
		b.dense = make([]int32, n)
		s.denseLeft -= n
	}
	table := s.tableOf(b)
	b.shadowed, table[b.name] = table[b.name], b
	s.bound = append(s.bound, b)
}

// leave forgets the names that were declared at the given depth or deeper.
func (s *scopes) leave(depth int) {
	for n := len(s.bound); n > 0 && s.bound[n-1].depth >= depth; n-- {
		b := s.bound[n-1]
		if b.shadowed == nil {
			delete(s.tableOf(b), b.name)
		} else {
			s.tableOf(b)[b.name] = b.shadowed
		}
		s.bound = s.bound[:n-1]
	}
}

// find returns the innermost binding of name, or nil, and which of a range's registers name is.
func (s *scopes) find(name string) (*binding, int) {
	single := s.singles[name]
	stem := len(name)
	for stem > 0 && isDigit(name[stem-1]) {
		stem--
	}
	if stem == len(name) {
		return single, 0
	}
	index, err := strconv.Atoi(name[stem:])
	if err != nil {
		return single, 0
	}
	for b := s.ranges[name[:stem]]; b != nil && (single == nil || b.depth > single.depth); b = b.shadowed {
		if index < b.count {
			return b, index
		}
	}
	return single, 0
}

// register returns the number of one of b's registers, and counts it in f if it is new.
func (b *binding) register(index int, f *Function) int {
	if b.dense != nil {
		if b.dense[index] == 0 {
			f.Registers++
			b.dense[index] = int32(f.Registers)
		}
		return int(b.dense[index]) - 1
	}
	if b.sparse == nil {
		b.sparse = map[int]int32{}
	}
	if b.sparse[index] == 0 {
		f.Registers++
		b.sparse[index] = int32(f.Registers)
	}
	return int(b.sparse[index]) - 1
}
