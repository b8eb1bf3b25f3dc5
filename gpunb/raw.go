package gpunb

import (
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/raw"
)

// Whatever these reach is linked into every notebook cell, so they must stay small.
func init() {
	raw.Memory = func(array any) driver.Memory { return untyped("", array.(operand)).memory() }
	raw.Stream = func(stream any) driver.Stream { return stream.(*Stream).queue.Handle }
}
