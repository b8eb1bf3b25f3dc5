package primitive

import "github.com/gpunb/gpunb/internal/device"

// Generators fill an array from nothing but their arguments.
type Generators interface {
	Iota(c *device.Call, out Array)
	Random(c *device.Call, job Random)
	RandMD5(c *device.Call, job RandMD5)
}

// Random fills Out with values that depend only on Key and each element's index.
type Random struct {
	Out Array
	Key uint64
	// Integers are Lo plus a value below Span, where a Span of 0 stands for the type's whole range.
	Lo, Span uint64
	// Floats are Scale * (Start + Width*u) for u in [0, 1), rounded down, and at most Last.
	// Scale is 1 unless the true width would overflow.
	Start, Width, Scale, Last float64
}

// RandMD5 fills Out, which holds uint32, as CUDPP's generator does. Each lane of that gives four elements.
type RandMD5 struct {
	Out  Array
	Seed uint32
}

// MD5Group is the most lanes in a group of CUDPP's generator.
const MD5Group = 128

// GroupLanes returns the number of lanes in a group, which is part of what each lane hashes.
func (r RandMD5) GroupLanes() int { return min(MD5Group, (r.Out.Len()+3)/4) }
