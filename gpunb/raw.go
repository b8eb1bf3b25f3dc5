package gpunb

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/raw"
)

func init() {
	raw.Memory = func(array any) driver.Memory { return array.(operand).untyped("").memory() }
	raw.Stream = func(stream any) driver.Stream { return stream.(*Stream).queue.Handle }
	raw.Function = func(kernel any) (f driver.Function) {
		k := kernel.(*Kernel).home
		k.Device.Do("", nil, func(c *device.Call) {
			k.With(c, func(loaded device.Kernel) { f = loaded.Function })
		})
		return f
	}
}
