package task

import (
	"github.com/gpunb/gpunb/internal/schedule"
)

// Option changes what [Register] does.
type Option interface {
	apply(r *registration)
}

// registration is what the options ask for. Its arrays go by the side that the data moves to.
type registration struct {
	name       string
	sides      [schedule.Both]Side
	converters [schedule.Both]Codelet
}

type optionFunc func(r *registration)

func (f optionFunc) apply(r *registration) { f(r) }

// Named gives a handle a name for errors and pictures. The default is "handle 1", "handle 2" and so on.
func Named(name string) Option { return optionFunc(func(r *registration) { r.name = name }) }

// ConvertOn says where a handle is converted: to columns on its way to the GPU, and to structs on its way back.
// The default, [Anywhere], takes the side that is expected to be quicker, with the transfer.
// Data that the GPU has no room or no compiler to convert on its way back is converted on the CPU all the same.
func ConvertOn(toColumns, toStructs Side) Option {
	return optionFunc(func(r *registration) { r.sides[schedule.GPU], r.sides[schedule.CPU] = toColumns, toStructs })
}

// Converters replaces a handle's conversions with your own. Each runs only on a side that it has a version for, and a zero
// Codelet keeps the built-in one. Both take the structs and then the columns, for any stretch of the elements:
//
//	CPU: func(ps []Point, x, y, z []float64)
//	GPU: __global__ void convert(Point *ps, double *x, double *y, double *z, int n)
//	     func(t jit.Thread, ps []Point, x, y, z []float64)
//	     func(s *gpunb.Stream, ps *gpunb.Array[Point], columns *task.Columns[Point])
//
// A converter must set all of its output and leave its input alone. If it fails, so does the task that needed the data.
func Converters(toColumns, toStructs Codelet) Option {
	return optionFunc(func(r *registration) { r.converters[schedule.GPU], r.converters[schedule.CPU] = toColumns, toStructs })
}
