package bench

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/units"
)

// Axis is something besides the size that a [Sweep] varies. Make one with [Over].
type Axis struct {
	name     string
	settings []Setting
}

// Over returns an axis with the given values, which [Value] hands to each Setup. Tables, files and charts show them as
// fmt.Sprint does, so give a String method to a struct or a func. No two may read the same.
func Over[T any](name string, values ...T) Axis {
	axis := Axis{name: name}
	for _, value := range values {
		axis.settings = append(axis.settings, Setting{Axis: name, Value: fmt.Sprint(value), typed: &value})
	}
	return axis
}

// Case is one point of a sweep.
type Case struct {
	_ [0]func() // keeps == off, so that a case can gain fields of any type
	// N is the size of the problem.
	N int
	// Unsized reports that the sweep had no Sizes, so that N is 0 and means nothing.
	Unsized bool
	// Settings has an entry for each of the sweep's axes, in their order.
	Settings []Setting
}

// Setting is the value of one axis, as text.
type Setting struct {
	Axis, Value string

	typed any // points at what was given to Over; nil in a result from a file
}

// Value returns c's value on the named axis, as it was given to [Over]. It panics with a *gpunb.Error if there is no
// such axis, if its values are not of type T, or if c was read from a file, which holds only their text.
func Value[T any](c Case, axis string) T {
	at := slices.IndexFunc(c.Settings, func(s Setting) bool { return s.Axis == axis })
	if at < 0 {
		refuseIn("Value", "there is no axis %q in the case (%v); add Over(%[1]q, ...) to the sweep's Axes", axis, c)
	}
	typed := c.Settings[at].typed
	if typed == nil {
		refuseIn("Value", "the case has only the text of axis %q, as one from a file does; read its Settings", axis)
	}
	value, ok := reflect.ValueOf(typed).Elem().Interface().(T)
	if exact, same := typed.(*T); same { // which a nil interface needs
		value, ok = *exact, true
	}
	if !ok {
		has := reflect.TypeOf(typed).Elem()
		if has == reflect.TypeFor[[]T]() {
			refuseIn("Value", "axis %q holds %v, not %v; put ... after the slice that Over is given", axis, has, has.Elem())
		}
		refuseIn("Value", "axis %q holds %v, not %v; ask for Value[%[2]v]", axis, has, reflect.TypeFor[T]())
	}
	return value
}

// equal reports whether two cases have the same size and read the same on every axis.
func (c Case) equal(other Case) bool {
	return c.N == other.N && c.Unsized == other.Unsized &&
		slices.EqualFunc(c.Settings, other.Settings, func(a, b Setting) bool { return a.Axis == b.Axis && a.Value == b.Value })
}

// String describes c, as in "size 1,024, block 64".
func (c Case) String() string {
	var parts []string
	if !c.Unsized {
		parts = append(parts, "size "+units.Count(c.N))
	}
	for _, s := range c.Settings {
		parts = append(parts, s.Axis+" "+s.Value)
	}
	return strings.Join(parts, ", ")
}

// cases lists every combination. The size changes slowest, and the last axis fastest.
func (s Sweep) cases() []Case {
	var cases []Case
	for _, n := range s.Sizes {
		cases = append(cases, Case{N: n})
	}
	if cases == nil {
		cases = []Case{{Unsized: true}}
	}
	for _, axis := range s.Axes {
		var finer []Case
		for _, c := range cases {
			for _, setting := range axis.settings {
				finer = append(finer, Case{N: c.N, Unsized: c.Unsized, Settings: append(slices.Clone(c.Settings), setting)})
			}
		}
		cases = finer
	}
	return cases
}
