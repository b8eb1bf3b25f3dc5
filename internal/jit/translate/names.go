package translate

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const greekLetters = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon phi chi psi omega"

// spell turns a Go name into one that C++ allows: ASCII, with no underscore at the start and no two in a row.
func spell(name string) string {
	var b strings.Builder
	for _, r := range name {
		switch lower := unicode.ToLower(r); {
		case r <= unicode.MaxASCII:
			b.WriteRune(r)
		case 'α' <= lower && lower <= 'ω':
			letter := strings.Fields(greekLetters)[lower-'α']
			if r != lower {
				letter = strings.ToUpper(letter[:1]) + letter[1:]
			}
			b.WriteString(letter)
		default:
			fmt.Fprintf(&b, "u%04x", r)
		}
	}
	words := strings.FieldsFunc(b.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return "unused"
	}
	if name = strings.Join(words, "_"); unicode.IsDigit(rune(name[0])) || hasReservedPrefix(name) {
		return "go_" + name
	}
	return name
}

// unique returns the name, or else the first variation of it that is free.
func unique(name string, reserved, taken func(string) bool) string {
	name = spell(name)
	candidate := name
	if reserved(name) {
		candidate += "_"
	}
	for n := 2; taken(candidate); n++ {
		if candidate = fmt.Sprintf("%s_%d", name, n); reserved(candidate) {
			candidate += "_"
		}
	}
	return candidate
}

// global names a function, a type or a constant, such that no variable in sight hides it.
func (p *program) global(name string) string {
	name = unique(name, isReservedGlobally, func(name string) bool {
		return p.globals[name] || slices.ContainsFunc(p.active, func(f *function) bool { return slices.Contains(f.visible, name) })
	})
	p.globals[name] = true
	return name
}

// local names a variable. It never hides another name, since C++'s scopes start earlier than Go's.
func (f *function) local(name string) string {
	name = unique(name, isReserved, func(name string) bool { return f.globals[name] || slices.Contains(f.visible, name) })
	f.visible = append(f.visible, name)
	return name
}

// arrayName names an array, and notes the way back. Where two functions have one name for different arrays, there is none.
func (f *function) arrayName(inGo string) string {
	name := f.local(inGo)
	if other, taken := f.goNames[name]; taken && other != inGo {
		inGo = name
	}
	f.goNames[name] = inGo
	return name
}

// scoped frees the names that body takes.
func (f *function) scoped(body func()) {
	n := len(f.visible)
	body()
	f.visible = f.visible[:n]
}

// label names a label. Labels have their own names, and a whole function as their scope.
func (f *function) label(name string) string {
	name = unique(name, isReserved, func(name string) bool { return slices.Contains(f.labels, name) })
	f.labels = append(f.labels, name)
	return name
}
