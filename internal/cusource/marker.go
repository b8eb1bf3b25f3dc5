package cusource

import (
	"fmt"
	"slices"
)

// markShared declares an unused pointer to each shared variable of d's functions, on that variable's line.
// It passes over declarations that end inside a macro, and extern ones, which need no marker.
func (e *eraser) markShared(d *declaration) {
	for _, member := range d.members {
		e.markShared(member)
	}
	for i, t := range d.body {
		if !t.is("__shared__") {
			continue
		}
		start := i
		for start > 0 && !d.body[start-1].is(";", "{", "}") {
			start--
		}
		statement := d.body[start:]
		length := slices.IndexFunc(statement, func(t token) bool { return t.is(";", "{", "}") })
		if length < 0 || contains(statement[:length], "extern") {
			continue
		}
		if last := statement[length]; string(e.text[last.start:last.end]) == ";" && e.erased[last.start] == 0 {
			for _, name := range declaredNames(statement[:length], true) {
				e.insertions[last.end] += fmt.Sprintf(" __attribute__((unused)) decltype(&%s) %s%[1]s;", name, e.options.SharedMarker)
			}
		}
	}
}
