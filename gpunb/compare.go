package gpunb

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/units"
)

// CompareOption changes how [Compare] judges. [Tolerance] makes one.
type CompareOption struct{ allowed *allowance }

// Tolerance makes [Compare] accept a float when |got - want| <= abs + rel*|want|. Tolerance(0, 0) asks for
// equal values. It panics with an [*Error] unless rel and abs are finite and not negative.
func Tolerance(rel, abs float64) CompareOption {
	if !(rel >= 0 && abs >= 0) || math.IsInf(max(rel, abs), 0) {
		refuse("Tolerance", "rel is %v and abs is %v; both must be finite and not negative", rel, abs)
	}
	return CompareOption{&allowance{rel, abs}}
}

// Comparison is the verdict of [Compare]. Pass it to [Show], or ask for its [Comparison.Err].
type Comparison struct {
	matches bool
	verdict string
	details []string
	context display.Block // the first wrong elements among their neighbours
}

// Compare checks got against want, element by element. Each is an [Array] on any device, or a Go slice or
// array, nested to any depth.
//
// Integers and bools must be equal. Floats must be within a [Tolerance], by default (1e-5, 1e-6) if either
// side is float32 and (1e-12, 1e-13) otherwise. NaN matches NaN, an infinity matches only itself, and -0
// matches +0. Structs are compared field by field, in order. Integers of different types are compared by value,
// and so is float32 with float64. Any other difference of type, a field that the two sides have in different
// places, and a difference of length or of multi-dimensional shape, is a mismatch that the result explains.
//
// Compare panics with an [*Error] if an argument is neither an array nor a slice of a type that an array
// could hold, or if a Tolerance is given for elements without floats.
func Compare(got, want any, options ...CompareOption) *Comparison {
	g, w := comparand("got", got), comparand("want", want)
	var allowed *allowance
	for _, option := range options {
		if option.allowed != nil {
			allowed = option.allowed
		}
	}
	types := fmt.Sprintf("got holds %v, but want holds %v", g.Elem, w.Elem)
	g, w = unfoldToMatch(g, w)
	if name := misplacedField(g.Elem, w.Elem); name != "" {
		return &Comparison{
			verdict: types,
			details: []string{"field " + name + " is in a different place in each; declare their fields in the same order"},
		}
	}
	tally, ok := newTally(g.Elem, w.Elem, allowed)
	if !ok {
		return &Comparison{
			verdict: types,
			details: []string{"convert one of them to the other's type"},
		}
	}
	if allowed != nil && len(tally.allowances()) == 0 {
		refuse("Compare", "Tolerance is for floats, and %v is compared exactly; leave it out", g.Elem)
	}
	if len(g.Shape) > 1 && len(w.Shape) > 1 && !slices.Equal(g.Shape, w.Shape) && !emptyRows(got, g, w) && !emptyRows(want, w, g) {
		return &Comparison{
			verdict: fmt.Sprintf("got is %s, but want is %s", g.Describe(), w.Describe()),
			details: []string{"to compare them in the order of memory, Reshape one of them"},
		}
	}
	tally.scan(g, w)
	return summarise(tally, g, w)
}

// Err returns nil if the two sides match. Otherwise it returns an [*Error] of kind [ErrMismatch] that says how they differ.
func (c *Comparison) Err() error {
	if c.matches {
		return nil
	}
	return fault.In("Compare", fault.New(fault.ErrMismatch, "%s", c.summary()))
}

// String returns the verdict, the first wrong element and the largest error, on one line.
func (c *Comparison) String() string {
	if c.matches {
		return "match: " + c.summary()
	}
	return "mismatch: " + c.summary()
}

// Display draws the verdict, the largest error, and the first wrong elements among their neighbours.
func (c *Comparison) Display() (html, text string) {
	tone, title := display.Bad, "✗ Mismatch"
	if c.matches {
		tone, title = display.Good, "✓ Match"
	}
	return bothForms(display.Card(tone, title, c.verdict, c.context, display.Note(strings.Join(c.details, "\n"))))
}

func (c *Comparison) summary() string {
	return strings.Join(append([]string{c.verdict}, c.details...), "; ")
}

// emptyRows reports whether both sides are empty and value is a Go slice, which then cannot say how long its rows are.
func emptyRows(value any, a, other display.Array) bool {
	return reflect.TypeOf(value).Kind() == reflect.Slice && a.Len() == 0 && other.Len() == 0
}

func comparand(name string, value any) display.Array {
	a, ok := elementsOf("Compare", value)
	if !ok {
		refuse("Compare", "%s is %T; pass an *Array or a slice, and put a single value in a slice", name, value)
	}
	if !isComparableElement(a.Elem) {
		refuse("Compare", "%s has elements of type %v; use numbers, bools, structs of them, or rows of one length", name, a.Elem)
	}
	a.Name = name
	return a
}

func summarise(t *errorTally, got, want display.Array) *Comparison {
	n := min(got.Len(), want.Len())
	c := &Comparison{matches: t.wrong == 0 && got.Len() == want.Len()}
	switch {
	case got.Len() != want.Len():
		c.verdict = fmt.Sprintf("got has %s, but want has %s", units.Plural(got.Len(), "element"), units.Count(want.Len()))
		if n > 0 {
			c.details = append(c.details, fmt.Sprintf("wrong among the first %s: %s", units.Count(n), units.Count(t.wrong)))
		}
	case t.wrong > 0:
		c.verdict = fmt.Sprintf("%s of %s wrong", units.Count(t.wrong), units.Plural(n, "element"))
	case t.largestAllowed.size > 0:
		c.verdict = units.Plural(n, "element") + " within tolerance"
	default:
		c.verdict = units.Plural(n, "element") + " equal"
	}
	at := func(i int) string {
		return fmt.Sprintf("at index %s: got %s, want %s", got.Index(i), got.Element(i), want.Element(i))
	}
	largest := t.largestAllowed
	if t.wrong > 0 {
		largest = t.largestWrong
		c.context = display.Differences(got, want, t.firstWrong)
		c.details = append(c.details, "first "+at(t.firstWrong[0]))
	}
	if largest.size > 0 {
		c.details = append(c.details, fmt.Sprintf("largest error %s %s", describeError(largest.size), at(largest.index)))
		if allowed := t.allowances(); len(allowed) > 0 {
			c.details = append(c.details, "tolerance "+strings.Join(allowed, " or "))
		}
	}
	return c
}

// describeError keeps every digit of a whole number, as far as a float64 has them.
func describeError(size float64) string {
	if size == math.Trunc(size) && size <= 1<<53 {
		return units.Count(int(size))
	}
	return fmt.Sprintf("%.3g", size)
}
