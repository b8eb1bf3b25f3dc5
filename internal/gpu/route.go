package gpu

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

// route is the way of one array through the passes of a sort. A pass cannot write where it reads,
// so passes alternate between the output and a spare array, and end on the output.
type route struct {
	in, out, spare primitive.Array
	passes         int
}

// newRoute takes the scratch memory for a route. In and out may be the same, and in or both may be none.
func newRoute(c *device.Call, out, in primitive.Array, passes int) route {
	r := route{in: in, out: out, passes: passes}
	if passes > 1 || in.Ptr == out.Ptr {
		r.spare = out.Like(c)
	}
	return r
}

// start moves the input out of the first pass's way, if need be.
func (r *route) start(c *device.Call) {
	if r.in.Exists() && r.in.Ptr == r.to(0).Ptr {
		c.Copy(r.spare.Memory, r.in.Memory)
		r.in = r.spare
	}
}

// source says which array holds the input, as a Source of sort_plan.cuh.
func (r *route) source() int {
	const elsewhere, output, spare = 0, 1, 2
	switch r.in.Ptr {
	case r.out.Ptr:
		return output
	case r.spare.Ptr:
		return spare
	}
	return elsewhere
}

// to returns the array that a pass writes.
func (r *route) to(pass int) primitive.Array {
	if (r.passes-pass)%2 == 1 {
		return r.out
	}
	return r.spare
}
