package gpunb

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/cvalue"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/pool"
	"github.com/gpunb/gpunb/internal/units"
)

// Launch runs the kernel on the device of its arrays, and checks each argument against the C parameter:
//
//   - A pointer takes an [Array] of the matching element type, or nil. Go's int matches long long, and int32 matches
//     int. A float4 * or its kin also takes an aligned array of the component, a __half * one of uint16, and a void *
//     any array.
//   - A pointer also takes a slice, which is copied to the device and, unless the pointer is const, back again.
//   - A number converts if it fits, and a float is rounded to a C float.
//   - A struct or vector takes a Go struct or fixed array of the same size.
//
// A kernel from package jit takes its Go function's arguments, with an array or a slice for each slice.
//
// What the kernel prints appears when it is waited for.
//
// With no GPU the kernel runs in the simulator, which checks it. A bad access, a failed assert or a hang is then an
// error of kind [ErrDevice] that leaves the arrays as they were, and any other [Finding] prints a warning.
func (k *Kernel) Launch(cfg Config, args ...any) {
	l := launch{op: k.valid("Launch").launchOp}
	d, stream, shape := l.prepare(k, &cfg, args)
	d.core.Do(l.op, stream, func(c *device.Call) {
		if l.passAll(c, args) {
			l.kernel.With(c, func(loaded device.Kernel) { c.Launch(loaded, shape) })
			l.copyBack(c)
		}
	})
}

// launch is the state of one Launch or Inspect.
type launch struct {
	op     string
	kernel *compiledKernel
	params []compiler.Param
	fromGo *hook.Function
	slices []sliceArgument
	// noWork is for the empty grid of Threads(0, b), and onCopies for Inspect.
	noWork, onCopies bool
}

// prepare finds the device and checks the shape.
func (l *launch) prepare(k *Kernel, cfg *Config, args []any) (d *Device, queue *pool.Stream, shape device.Shape) {
	if l.params, l.fromGo = k.home.params, k.module.fromGo; len(args) != len(l.params) {
		refuse(l.op, "the kernel is `%s`, with %s, but it was given %s",
			k.Signature(), units.Plural(len(l.params), "parameter"), units.Plural(len(args), "argument"))
	}
	d, queue = l.place(cfg.Stream, args)
	l.kernel = k.on(l.op, d)
	l.params = l.kernel.params
	limits := d.core.Driver.Properties()
	shape = cfg.blockShape(l.op, limits, &l.kernel.resources)
	l.noWork = cfg.noWork && (cfg.Grid.X == 0 || cfg.Grid.Y == 0)
	if shape.Grid = cfg.Grid.axes(); !l.noWork {
		checkAxes(l.op, "Grid", &shape.Grid, &limits.MaxGrid)
	}
	return d, queue, shape
}

// passAll checks the arguments and adds them to the call. It reports whether there is anything to run.
func (l *launch) passAll(c *device.Call, args []any) bool {
	for i, arg := range args {
		if l.fromGo != nil {
			l.passGo(c, i, arg)
		} else {
			l.pass(c, i, arg)
		}
	}
	for i := 0; !l.noWork && i < len(l.slices); i++ {
		c.Upload(l.slices[i].copy, l.slices[i].host)
	}
	return !l.noWork
}

// sliceArgument is a Go slice with its stand-in on the device.
type sliceArgument struct {
	param    int
	host     []byte
	copy     driver.Memory
	writable bool
}

func (l *launch) place(stream *Stream, args []any) (d *Device, queue *pool.Stream) {
	first := -1
	if stream != nil {
		d, queue = stream.valid(l.op).device, stream.queue
	}
	for i, arg := range args {
		a, isArray := arg.(operand)
		if !isArray {
			continue
		}
		switch at := untyped(l.op, a).device(); {
		case d == nil:
			d, first = at, i
		case at != d && first < 0:
			refuseDevices(l.op, "the stream is on", d, l.argumentName(i), at)
		case at != d:
			refuseDevices(l.op, l.argumentName(first)+" is on", d, l.argumentName(i), at)
		}
	}
	if d == nil {
		d = Default()
	}
	return d, queue
}

func (l *launch) argumentName(i int) string {
	return fmt.Sprintf("the array for parameter %d (`%s`)", i+1, l.fromGo.Declaration(i, &l.params[i]))
}

func (l *launch) refuse(i int, format string, args ...any) {
	refuse(l.op, "parameter %d is `%s`, but %s", i+1, l.fromGo.Declaration(i, &l.params[i]), fmt.Sprintf(format, args...))
}

// pass checks argument i and adds it to the call.
func (l *launch) pass(c *device.Call, i int, arg any) {
	want := &l.params[i].Type
	if want.Class != compiler.Pointer {
		if err := cvalue.Encode(c.Arg(want.Size), want, arg); err != nil {
			l.refuse(i, "%v", err)
		}
		return
	}
	var memory driver.Memory
	switch a, isArray := arg.(operand); {
	case isArray:
		v := untyped(l.op, a)
		if l.holdArray(c, i, v); !c.ListArrays { // describing an array is a visible share of a launch on a GPU
			c.Word(uint64(v.storage.buffer.Memory.Ptr) + uint64(v.offset))
			return
		}
		memory = v.memory()
	case reflect.ValueOf(arg).Kind() == reflect.Slice:
		memory = l.passSlice(c, i, reflect.ValueOf(arg))
	case arg != nil:
		l.refuse(i, "it was given %T; pass an array, a slice or nil", arg)
	}
	c.Pointer(driver.Array{Memory: memory, Name: l.params[i].Name, ElemSize: want.Elem.Size})
}

func (l *launch) holdArray(c *device.Call, i int, v *view) {
	pointee := l.params[i].Type.Elem
	if !cvalue.Holds(pointee, v.elem) {
		l.refuse(i, "%v", cvalue.Mismatch(pointee, v.elem, "an array"))
	}
	if pointee.Align > 1 && v.offset&(pointee.Align-1) != 0 {
		l.refuse(i, "the view starts at byte %d, which is not a multiple of %d; start it elsewhere, or Clone it", v.offset, pointee.Align)
	}
	if !c.Hold(v.storage.buffer) {
		refuseFreed(l.op, l.argumentName(i))
	}
	if !pointee.Const && !l.onCopies {
		v.noteChange(l.op)
	}
}

func (l *launch) passSlice(c *device.Call, i int, slice reflect.Value) driver.Memory {
	pointee := l.params[i].Type.Elem
	elem, err := element.Of(slice.Type().Elem())
	if err != nil {
		l.refuse(i, "%s", fault.In("", err).Message)
	}
	if !cvalue.Holds(pointee, elem) {
		l.refuse(i, "%v", cvalue.Mismatch(pointee, elem, "a slice"))
	}
	if slice.IsNil() {
		return driver.Memory{}
	}
	s := sliceArgument{param: i, host: cvalue.Bytes(slice), writable: !pointee.Const}
	for j := range l.slices {
		earlier := &l.slices[j]
		switch a, b := hostRange(s.host), hostRange(earlier.host); {
		case a.Ptr == b.Ptr && a.Size == b.Size: // one slice twice is one array to the kernel too
			earlier.writable = earlier.writable || s.writable
			return earlier.copy
		case a.Overlaps(b) && (s.writable || earlier.writable):
			l.refuse(i, "its slice partly overlaps that of parameter %d, and their copies would not; Upload it and pass views",
				earlier.param+1)
		}
	}
	s.copy = c.Scratch(len(s.host))
	l.slices = append(l.slices, s)
	return s.copy
}

func hostRange(host []byte) driver.Memory {
	return driver.Memory{Ptr: driver.Ptr(uintptr(unsafe.Pointer(unsafe.SliceData(host)))), Size: len(host)}
}

func (l *launch) copyBack(c *device.Call) {
	for _, s := range l.slices {
		if s.writable {
			c.Download(s.host, s.copy)
		}
	}
}
