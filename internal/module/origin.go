package module

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/simulate"
)

// Origin is the Go function that a source was translated from.
type Origin interface {
	simulate.Teller
	// Adapt changes a build for the simulator.
	Adapt(code *driver.Code)
	// StatusVariable names the variable where a failed check is recorded. It is "" if there are no checks.
	StatusVariable() string
	// Explain puts that variable's bytes into words.
	Explain(record []byte) string
}

// adopt ties a build that was just loaded to its origin.
func (b *build) adopt(c *device.Call) {
	if !c.Device.IsGPU() {
		simulate.SetTeller(b.handle, b.origin)
	} else if name := b.origin.StatusVariable(); name != "" {
		b.status = &device.Status{Memory: b.variable(c, name), Explain: b.origin.Explain}
	}
}
