// Package gpunb is GPU computing for Go notebooks: device arrays, parallel primitives, CUDA C kernels compiled at
// run time, timing, and displays. With no GPU the primitives run in parallel Go, and results name that device.
//
//	a, b := gpunb.Random[float32](1024, 1), gpunb.Random[float32](1024, 2)
//	gpunb.Show(a, b, gpunb.Label("a + b", gpunb.VecAdd(a, b)))
//
// # Errors
//
// Misuse and device faults panic with an [*Error], as a bad index does, since an ignored error would be a kernel that
// silently did nothing. [Try] turns the panic into an error. A refused call changes no array.
//
// # Completion
//
// A call finishes before it returns, unless it is given a [Stream] or runs inside [Time].
// Any goroutine may call anything.
//
// # Options
//
// A call's comment lists the [Option] values that it takes, and it refuses the others.
package gpunb
