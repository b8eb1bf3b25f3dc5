package task

import (
	"fmt"
	"reflect"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/cvalue"
	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/units"
)

// Display draws the first 16 columns as [gpunb.Show] draws arrays, lined up by index.
// Only the elements that it needs leave the device.
func (c *Columns[T]) Display() (html, text string) { return c.inner().valid("Show").draw() }

// String describes the columns in a line: "10 main.Point in 3 columns on cpu".
func (c *Columns[T]) String() string { return c.inner().describe() }

// use runs body on the memory, unless that was freed.
func (s *columnSet) use(op string, body func(hook.Work)) {
	hook.Arrays.Run(op, nil, []hook.Operand{s.operand(op, false)}, body)
}

func (s *columnSet) describe() string {
	if err := gpunb.Try(func() { s.use("String", func(hook.Work) {}) }); err != nil {
		return "<" + err.Error() + ">"
	}
	return s.title()
}

func (s *columnSet) title() string {
	return fmt.Sprintf("%s %v in %s on %s",
		units.Count(s.n), s.layout.Elem, units.Plural(len(s.layout.Fields), "column"), s.memory.Device().Name())
}

func (s *columnSet) draw() (html, text string) {
	const most = 16
	fields := s.layout.Fields
	var all display.Block
	s.use("Show", func(w hook.Work) {
		strips := make([]display.Array, min(most, len(fields)))
		for i := range strips {
			f := fields[i]
			strips[i] = display.Array{Name: f.Name, Where: s.memory.Device().Name(), Elem: element.Go(f.Elem), Shape: []int{s.n}}
			strips[i].Read = func(dst reflect.Value, first int) {
				bytes := cvalue.Bytes(dst)
				w.Download(bytes, w.Memory[0].Slice(s.offset(i)+first*f.Elem.Size, len(bytes)))
			}
		}
		all = display.Stack(display.Caption(s.title()), display.Strips(strips...))
	})
	if len(fields) > most {
		rest := units.Plural(len(fields)-most, "more column")
		all = display.Stack(all, display.Note("and "+rest+"; Column returns any of them"))
	}
	return all.HTML, all.Text
}
