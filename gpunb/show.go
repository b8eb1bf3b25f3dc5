package gpunb

import (
	"fmt"
	"reflect"
	"time"

	"github.com/gpunb/gpunb/internal/cvalue"
	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/notebook"
	"github.com/gpunb/gpunb/internal/units"
)

// Displayer is a value that draws itself. Implement it to make your own type work with [Show].
type Displayer interface {
	// Display returns HTML for a notebook and the same content as plain text. Show passes the HTML on
	// unchanged, so it must escape any text that it quotes.
	Display() (html, text string)
}

// Show displays values under each other: as HTML in a notebook, and as text on standard output elsewhere.
//
// An [Array] or a Go slice is a strip of indexed, shaded values with its middle elided, and strips that follow
// each other line up by index. Two dimensions make a grid, or a heat map if they are large. Only the elements
// that Show needs leave the device. A string is a caption, a [Displayer] draws itself, and anything else is
// written as package fmt writes it. Name a value with [Label].
//
// Show panics with an [*Error], and displays nothing, if a value is nil, a freed array, or a gonum
// plot that plotting.Wrap has not wrapped.
func Show(values ...any) {
	if len(values) > 0 {
		page := renderValues("Show", values...)
		notebook.Send(page.HTML, page.Text)
	}
}

// Label gives a value a name for [Show]. A labelled array still lines up with its neighbours.
func Label(name string, value any) Displayer {
	if inner, ok := value.(labelled); ok {
		value = inner.value
	}
	return labelled{name, value}
}

type labelled struct {
	name  string
	value any
}

func (l labelled) Display() (html, text string) { return bothForms(renderValues("Show", l)) }
func (l labelled) String() string               { return renderValues("Show", l).Text }

// Display draws the array as [Show] does.
func (a *Array[T]) Display() (html, text string) { return bothForms(renderValues("Display", a)) }

// String returns the elements as package fmt writes a slice. Of more than 16 it gives the first and
// last few, with the length and the type: use [Array.Download] to get them all.
func (a *Array[T]) String() string { return inlineArray(a) }

func inlineArray(a operand) (text string) {
	if err := Try(func() { text = display.Inline(displayArray("String", a)) }); err != nil {
		return "<" + err.Error() + ">"
	}
	return text
}

func bothForms(b display.Block) (html, text string) { return b.HTML, b.Text }

func renderValues(op string, values ...any) display.Block {
	var blocks []display.Block
	var strips []display.Array
	endStrips := func() {
		if strips != nil {
			blocks, strips = append(blocks, display.Strips(strips...)), nil
		}
	}
	for i, value := range values {
		name, called := "", fmt.Sprintf("value %d", i+1)
		if l, ok := value.(labelled); ok {
			name, value, called = l.name, l.value, fmt.Sprintf("the value labelled %q", l.name)
		}
		a, isArray := displayedAsArray(op, value)
		a.Name = name
		if isArray && a.IsStrip() {
			strips = append(strips, a)
			continue
		}
		endStrips()
		if isArray {
			blocks = append(blocks, display.Grids(a))
			continue
		}
		if value == nil {
			refuse(op, "%s is nil, so there is nothing to show; if it is an error, show it only when it is not nil", called)
		}
		if v := reflect.ValueOf(value); v.Kind() == reflect.Pointer && v.IsNil() {
			refuse(op, "%s is a nil %T, so there is nothing to show", called, value)
		}
		if isBarePlot(value) {
			refuse(op, "%s is a gonum plot; show plotting.Wrap(p), where p is the *plot.Plot", called)
		}
		blocks = append(blocks, renderSingle(name, value))
	}
	endStrips()
	return display.Stack(blocks...)
}

// isBarePlot knows gonum's Plot by name, since importing it would slow the link of every cell.
func isBarePlot(value any) bool {
	t := reflect.Indirect(reflect.ValueOf(value)).Type()
	return t.PkgPath() == "gonum.org/v1/plot" && t.Name() == "Plot"
}

// displayedAsArray describes value if it is an Array, or a Go slice or array with no way of its own to be shown.
func displayedAsArray(op string, value any) (a display.Array, ok bool) {
	switch value.(type) {
	case operand:
	case Displayer, error, fmt.Stringer:
		return a, false
	}
	return elementsOf(op, value)
}

// elementsOf describes value if it is an Array, or a Go slice or array.
func elementsOf(op string, value any) (a display.Array, ok bool) {
	if array, ok := value.(operand); ok {
		return displayArray(op, array), true
	}
	if v := reflect.ValueOf(value); v.Kind() == reflect.Slice || v.Kind() == reflect.Array {
		return display.FromSlice(v), true
	}
	return a, false
}

func displayArray(op string, a operand) display.Array {
	v := untyped(op, a)
	return display.Array{
		Where: v.device().Name(),
		Elem:  element.Go(v.elem),
		Shape: v.shape,
		Read:  func(dst reflect.Value, first int) { v.read(op, cvalue.Bytes(dst), first) },
	}
}

func renderSingle(name string, value any) display.Block {
	const longestValue = 10_000 // characters
	var drawn display.Block
	switch value := value.(type) {
	case Displayer:
		drawn.HTML, drawn.Text = value.Display()
		if drawn.HTML == "" {
			drawn = display.Code(drawn.Text)
		}
	case error:
		drawn = display.Card(display.Bad, "Error", "", display.Code(notebook.WithoutPlaces(value.Error())))
	case time.Duration:
		return display.Value(name, units.Duration(value))
	case string:
		if name == "" {
			return display.Caption(value)
		}
		return display.Value(name, value)
	default:
		return display.Value(name, display.Clip(fmt.Sprintf("%+v", value), longestValue))
	}
	if name == "" {
		return drawn
	}
	return display.Stack(display.Caption(name), drawn)
}
