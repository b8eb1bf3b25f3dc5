package gpunb

import (
	"fmt"
	"strings"
	"time"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/units"
)

// String returns the time on the device, the device's name, and the other times that are not zero.
func (t Timing) String() string {
	var others []string
	for _, part := range t.parts()[1:] {
		others = append(others, part.name+" "+units.Duration(part.took))
	}
	return fmt.Sprintf("%s %s (%s)", units.Duration(t.Device), t.where(), strings.Join(others, ", "))
}

// Display draws the time on the device, with bars that set it beside copying, compiling and the wall clock.
func (t Timing) Display() (html, text string) {
	var bars display.Table
	longest := max(t.Device, t.Transfer, t.Compile, t.Wall, 1)
	for _, part := range t.parts() {
		bars.Rows = append(bars.Rows, []display.Cell{
			{Text: part.name},
			{Text: units.Duration(part.took), Bar: float64(max(part.took, 1)) / float64(longest)},
		})
	}
	return display.Card(display.Neutral, units.Duration(t.Device), t.where(), bars.Block()).HTML, t.String()
}

type timingPart struct {
	name string
	took time.Duration
}

func (t Timing) parts() []timingPart {
	parts := []timingPart{{"computing", t.Device}}
	if t.Transfer != 0 {
		parts = append(parts, timingPart{"copying", t.Transfer})
	}
	if t.Compile != 0 {
		parts = append(parts, timingPart{"compiling", t.Compile})
	}
	return append(parts, timingPart{"wall clock", t.Wall})
}

func (t Timing) where() string {
	if t.On == nil {
		return "on no device"
	}
	if t.Simulated {
		return "in the simulator on the CPU, not a GPU's time"
	}
	return "on " + t.On.Name()
}
