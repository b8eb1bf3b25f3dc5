// Package raw lets other packages of this module reach the driver's handles behind package gpunb's types.
// Package gpunb sets these functions; it cannot be named here, so they take its types as any.
package raw

import "github.com/gpunb/gpunb/internal/driver"

var (
	// Memory returns the memory of a *gpunb.Array, which is valid while the array is reachable and not freed.
	Memory func(array any) driver.Memory
	// Stream returns the handle of a *gpunb.Stream, which is valid while the stream is reachable.
	Stream func(stream any) driver.Stream
)
