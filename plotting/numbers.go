package plotting

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"unsafe"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/units"
)

// chunkLen is how many elements are on the host at a time. It is enough to hide the cost of a copy from a GPU.
const chunkLen = 1 << 17

// numbers is an array to chart, wherever it lives.
type numbers struct {
	display.Array
	// called is what notes call it.
	called string
	widen  func(dst []float64, src unsafe.Pointer)
}

var wideners = map[reflect.Kind]func([]float64, unsafe.Pointer){
	reflect.Int: widen[int], reflect.Int8: widen[int8], reflect.Int16: widen[int16], reflect.Int32: widen[int32],
	reflect.Int64: widen[int64], reflect.Uint: widen[uint], reflect.Uint8: widen[uint8], reflect.Uint16: widen[uint16],
	reflect.Uint32: widen[uint32], reflect.Uint64: widen[uint64], reflect.Uintptr: widen[uintptr],
	reflect.Float32: widen[float32], reflect.Float64: widen[float64], reflect.Bool: widen[uint8],
}

func widen[T gpunb.Number](dst []float64, src unsafe.Pointer) {
	for i, x := range unsafe.Slice((*T)(src), len(dst)) {
		dst[i] = float64(x)
	}
}

// numbersOf checks all the values before any is read.
func numbersOf(op string, values ...any) []numbers {
	var all []numbers
	for i, value := range values {
		a, ok := hook.Arrays.Elements(op, value)
		called := brief(a.Name)
		if called == "" && len(values) > 1 {
			called = fmt.Sprint("array ", i+1)
		} else if called == "" {
			called = "the array"
		}
		switch {
		case !ok && a.Name != "":
			refuse(op, "the value labelled %q is not an array; label a *gpunb.Array or a slice of numbers", called)
		case !ok:
			refuse(op, "value %d is a %T; pass a *gpunb.Array or a slice of numbers, and name it with gpunb.Label", i+1, value)
		case a.Elem.Kind() == reflect.Slice && a.Len() == 0:
			a.Elem = reflect.TypeFor[float64]() // with no rows, there is nothing to read
		case a.Elem.Kind() == reflect.Slice:
			refuse(op, "the rows of %s differ in length; make them equal, or pass each on its own", called)
		case wideners[a.Elem.Kind()] == nil:
			refuse(op, "%s holds %v, which is not a number; copy the numbers to chart into a slice", called, a.Elem)
		}
		all = append(all, numbers{a, called, wideners[a.Elem.Kind()]})
	}
	return all
}

func (n numbers) isWhole() bool {
	return n.Elem.Kind() != reflect.Float32 && n.Elem.Kind() != reflect.Float64
}

// caption gives the name, the shape, the type and the device.
func (n numbers) caption() string {
	text := n.Describe()
	if !strings.HasPrefix(n.Where, "Go ") {
		text += " on " + n.Where
	}
	if n.called != "the array" {
		text = n.called + " · " + text
	}
	return text
}

// each passes all the elements to visit, in order and a chunk at a time.
func (n numbers) each(visit func(first int, xs []float64)) {
	length := n.Len()
	raw, wide := n.Buffer(min(length, chunkLen)), make([]float64, min(length, chunkLen))
	for first := 0; first < length; first += chunkLen {
		count := min(chunkLen, length-first)
		n.Read(raw.Slice(0, count), first)
		n.widen(wide[:count], raw.UnsafePointer())
		visit(first, wide[:count])
	}
}

// tally sums up some elements. Its extent and its mean are those of the finite ones.
type tally struct {
	extent
	finite, nan, infinite int
	shrunkSum             float64
}

var noTally = tally{extent: noExtent}

// shrink keeps a sum of the largest numbers from overflowing. As a power of two, it changes no digit.
const shrink = 0x1p-64

func (t *tally) add(xs []float64) {
	low, high, sum, finite := t.low, t.high, 0.0, len(xs)
	for _, x := range xs {
		if !(x >= low && x <= high) { // seldom, so that the usual element costs two comparisons
			if math.IsNaN(x) {
				t.nan, finite = t.nan+1, finite-1
				continue
			}
			if !isFinite(x) {
				t.infinite, finite = t.infinite+1, finite-1
				continue
			}
			if x < low {
				low = x
			}
			if x > high {
				high = x
			}
		}
		sum += x * shrink
	}
	t.low, t.high, t.shrunkSum, t.finite = low, high, t.shrunkSum+sum, t.finite+finite
}

func (t tally) mean() float64 { return max(t.low, min(t.shrunkSum/float64(t.finite)/shrink, t.high)) }

func totalOf(parts []tally) tally {
	total := noTally
	for _, t := range parts {
		total = tally{total.join(t.extent), total.finite + t.finite, total.nan + t.nan, total.infinite + t.infinite, total.shrunkSum + t.shrunkSum}
	}
	return total
}

// summary is the array's line in the chart's text.
func (n numbers) summary(t tally) string {
	if t.finite == 0 {
		return "  " + n.called + ": no finite values"
	}
	return fmt.Sprintf("  %s: from %s to %s, mean %s", n.called, describeNumber(t.low), describeNumber(t.high), describeNumber(t.mean()))
}

// notes tells of an empty array, and of what became of the elements that are not finite.
func (n numbers) notes(t tally, fate string) []string {
	if n.Len() == 0 {
		return []string{"There are no elements in " + n.called + "."}
	}
	var odd []string
	if t.nan > 0 {
		odd = append(odd, units.Count(t.nan)+" NaN")
	}
	if t.infinite > 0 {
		odd = append(odd, units.Plural(t.infinite, "infinite value"))
	}
	if odd == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s: %s in %s.", fate, strings.Join(odd, " and "), n.called)}
}

// newArrayChart returns a chart whose title describes a lone array. Several are left to the legend.
func newArrayChart(arrays []numbers, xLabel, yLabel string) *Chart {
	chart := &Chart{plot: newGridPlot(xLabel, yLabel), height: chartHeight}
	switch len(arrays) {
	case 0:
		chart.notes = []string{"There are no arrays to draw."}
	case 1:
		chart.setTitle(arrays[0].caption())
	default:
		var names []string
		for _, n := range arrays {
			names = append(names, n.called)
		}
		chart.setTitle(strings.Join(names, ", "))
	}
	return chart
}
