package task

import (
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/history"
	"github.com/gpunb/gpunb/internal/layout"
	"github.com/gpunb/gpunb/internal/schedule"
)

// route is how a handle's elements get to one side.
type route struct {
	to        schedule.Side
	layout    *layout.Layout
	simulated bool

	// sides is where the conversion may run.
	sides schedule.Side
	// mayFallBack lets the CPU convert what the GPU turns out to be unable to.
	mayFallBack bool
	noCompiler  atomic.Bool
	// own is the user's converter, or nil. kernel is its GPU version, if that is a kernel.
	own    *Codelet
	kernel *kernel

	transferName, conversionName string
	transferTimes                *history.Model
	conversionTimes              [schedule.Both]*history.Model
}

// noConversion is where data is converted if both of its forms are the same bytes.
const noConversion schedule.Side = 0

func (c *copies) newRoute(op, name string, to schedule.Side, pin Side, own *Codelet) *route {
	s := c.scheduler
	r := &route{to: to, layout: c.layout, simulated: s.simulated()}
	side, form := "CPU", "structs"
	if to == schedule.GPU {
		side, form = s.gpuLabel(), "columns"
	}
	r.transferName, r.conversionName = name+" to "+side, name+" to "+form
	r.transferTimes = s.times.Model("transfer to " + side + " with " + s.config.Device.Name())

	versions, keys := schedule.Both, [schedule.Both]string{}
	if own.CPU != nil || own.GPU != nil {
		if r.own = own; own.Name == "" {
			own.Name = r.conversionName
		}
		versions = own.versions(op)
		if versions&schedule.CPU != 0 {
			c.checkCPUConverter(op, own)
			keys[schedule.CPU] = fingerprint(own.CPU)
		}
		if versions&schedule.GPU != 0 {
			r.kernel = c.checkGPUConverter(op, own)
			keys[schedule.GPU] = own.gpuFingerprint()
		}
	}
	if r.sides = versions & pin.allowed(op); r.sides == 0 {
		refuse(op, "the conversion to %s is to run %v, but codelet %s has no version for that; give it one, or use Anywhere",
			form, pin, own.label())
	}
	if r.own == nil && c.layout.Plain() {
		r.sides = noConversion
		return r
	}
	r.mayFallBack = r.sides == schedule.Both || to == schedule.CPU && versions == schedule.Both
	what := "conversion of " + shapeOf(c.layout) + " to " + form
	r.conversionTimes[schedule.CPU] = s.times.Model(what + " " + keys[schedule.CPU] + " in Go")
	r.conversionTimes[schedule.GPU] = s.times.Model(what + " " + keys[schedule.GPU] + " on " + s.config.Device.Name())
	return r
}

// shapeOf writes all that the time of a conversion depends on.
func shapeOf(l *layout.Layout) string {
	var text strings.Builder
	for _, f := range l.Fields {
		fmt.Fprintf(&text, "%d+%d,", f.Offset, f.Elem.Size)
	}
	fmt.Fprint(&text, l.Elem.Size)
	return text.String()
}

func (c *copies) checkCPUConverter(op string, own *Codelet) {
	f := goFunc{op, "CPU", own.name(), reflect.TypeOf(own.CPU)}
	if fields := len(c.layout.Fields); f.typ.NumIn() != 1+fields {
		f.refuse("but a converter takes a %v and then a slice for each column, of which there are %d", c.structs.Type(), fields)
	}
	f.checkOutline(0, f.typ.NumIn())
	f.checkData(0, c.label, c.structs.Type())
	for i := range c.layout.Fields {
		what, elem := column{c, i}.describe()
		f.checkData(1+i, what, reflect.SliceOf(element.Go(elem)))
	}
}

func (c *copies) checkGPUConverter(op string, own *Codelet) *kernel {
	k := c.scheduler.kernelOf(op, own)
	if k == nil {
		f := own.gpuFunc(op, 2)
		f.checkData(1, "the array of structs", c.arrayType)
		f.checkData(2, "the struct of arrays", c.columnsType)
		return nil
	}
	k.check(op, own, c.converterArgs(k, column{c, wholeStructs}, c.structs.Len(), func(field int) any { return column{c, field} }))
	return k
}

func (c *copies) converterArgs(k *kernel, structs any, n int, columnOf func(field int) any) []any {
	args := []any{structs}
	for field := range c.layout.Fields {
		args = append(args, columnOf(field))
	}
	if k.fromGo == nil {
		args = append(args, length(n))
	}
	return args
}

func (c *copies) MoveTime(to schedule.Side, n int) time.Duration {
	_, took := c.routes[to].choose(n, c.structs.Len())
	return took
}

// speed stands in for times that have not been measured.
type speed struct {
	fixed          time.Duration
	bytesPerSecond float64
}

var (
	transferSpeed            = speed{10 * time.Microsecond, 8e9}
	cpuConversionSpeed       = speed{time.Microsecond, 3e9}
	gpuConversionSpeed       = speed{10 * time.Microsecond, 200e9}
	simulatedConversionSpeed = speed{300 * time.Microsecond, 20e6}
)

// expect trusts no time from a far smaller size, which would be all fixed cost. Nor does it trust one or two slow runs, as
// first runs are: a way that looks slow is not taken again, so its time would never be put right.
func (s speed) expect(times *history.Model, bytes int) time.Duration {
	usual := s.fixed + time.Duration(float64(bytes)/s.bytesPerSecond*float64(time.Second))
	if took, calibrated := times.Expect(bytes); calibrated || took < usual && times.Tried(bytes) {
		return took
	}
	return usual
}

// columnCopies returns how many copies move the columns of n elements out of total. Only those of all lie in one piece.
func (r *route) columnCopies(n, total int) int {
	if n == total {
		return 1
	}
	return len(r.layout.Fields)
}

// choose returns the side that converts n elements out of total, if they need it, and the time for all of their move.
func (r *route) choose(n, total int) (side schedule.Side, took time.Duration) {
	bytes := n * r.layout.Elem.Size
	asStructs := transferSpeed.expect(r.transferTimes, bytes)
	if r.sides == noConversion {
		return noConversion, asStructs
	}
	gpuSpeed := gpuConversionSpeed
	if r.simulated {
		gpuSpeed = simulatedConversionSpeed
	}
	parts := r.columnCopies(n, total)
	asColumns := time.Duration(parts) * transferSpeed.expect(r.transferTimes, n*r.layout.Packed/parts)
	onCPU := asColumns + cpuConversionSpeed.expect(r.conversionTimes[schedule.CPU], bytes)
	onGPU := asStructs + gpuSpeed.expect(r.conversionTimes[schedule.GPU], bytes)
	if r.sides == schedule.CPU || r.noCompiler.Load() || r.sides == schedule.Both && onCPU <= onGPU {
		return schedule.CPU, onCPU
	}
	return schedule.GPU, onGPU
}

func (r *route) direction() layout.Direction {
	if r.to == schedule.GPU {
		return layout.ToColumns
	}
	return layout.ToStructs
}
