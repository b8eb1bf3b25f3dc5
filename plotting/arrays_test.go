package plotting

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
)

func arrayCharts() map[string]*Chart {
	saw, bell, skewed, ramp := make([]float32, 40_000), make([]int, 4096), make([]uint8, 5000), make([]float64, 40*640)
	for i := range saw {
		saw[i] = float32(i/2000 + i%7)
	}
	saw[12_345], saw[30_000] = 60, float32(math.NaN())
	for i := range bell {
		bell[i] = i%8 + i/8%8 + i/64%8 + i/512
	}
	skewed[1], skewed[2], skewed[3] = 3, 3, 9
	for i := range ramp {
		ramp[i] = float64(i/640/8 + i%640/160)
	}
	ramp[10*640+50], ramp[30*640+500] = 9, math.Inf(1)
	digits := []int{3, 1, 7, 0, -4, 1}
	return map[string]*Chart{
		"line":             Line(gpunb.Label("a", digits), gpunb.Label("b", []float64{1, math.NaN(), 2, 4})),
		"line_reduced":     lineChart(numbersOf("Line", saw), 40),
		"histogram":        Histogram(bell),
		"histogram_two":    Histogram(gpunb.Label("digits", digits), gpunb.Label("flags", []bool{true, false, true})),
		"histogram_skewed": Histogram(skewed),
		"image":            Image([][]float32{{1, 2.5, -3}, {0, float32(math.NaN()), 8}}),
		"image_reduced":    Image(slices.Collect(slices.Chunk(ramp, 640))),
	}
}

var ofArrays = map[string]func(any) *Chart{
	"Line": func(a any) *Chart { return Line(a) }, "Histogram": func(a any) *Chart { return Histogram(a) }, "Image": Image,
}

func TestAnyNumbersGiveAChart(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{
		0, -1, 1, 1 + 0x1p-52, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64,
	}))
	rapid.Check(t, func(t *rapid.T) {
		var array any = rapid.SliceOfN(number, 0, 4).Draw(t, "floats")
		if rapid.Bool().Draw(t, "whole") {
			array = rapid.SliceOfN(rapid.Int64(), 0, 4).Draw(t, "integers")
		}
		for _, chart := range ofArrays {
			labelsOf(t, chart(array))
		}
	})
}

func TestTicksDifferWhateverTheRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64().Draw(t, "x")
		near := x * (1 - math.Pow(10, -rapid.Float64Range(0, 17).Draw(t, "digits")))
		e := noExtent.with(x).with(rapid.SampledFrom([]float64{near, -x, 0}).Draw(t, "y")).padded(0.05)
		var labels []string
		for _, tick := range evenTicks(e.low, e.high, 7, false) {
			labels = append(labels, tick.Label)
		}
		if len(labels) < 2 || len(slices.Compact(slices.Clone(labels))) < len(labels) {
			t.Fatalf("%v has the ticks %q", e, labels)
		}
	})
}

func TestOddArraysGetANote(t *testing.T) {
	for note, array := range map[string]any{
		"no elements in the array":    gpunb.Zeros[int8](0),
		"no elements in rows":         gpunb.Label("rows", [][]int{}),
		"1 NaN and 2 infinite values": []float32{1, float32(math.Inf(1)), float32(math.NaN()), float32(math.Inf(-1))},
	} {
		for name, chart := range ofArrays {
			if markup, text := chart(array).Display(); !strings.Contains(markup, "<img") || !strings.Contains(markup, note) || !strings.Contains(text, note) {
				t.Errorf("%s: want a chart and the note %q, got\n%s", name, note, text)
			}
		}
	}
}

func TestEveryNumberTypeIsRead(t *testing.T) {
	type celsius float32
	for _, array := range []any{
		[]int8{1, 100}, []int16{1, 100}, []int32{1, 100}, []int64{1, 100}, []int{1, 100}, []uint8{1, 100}, []uint16{1, 100}, []uint32{1, 100},
		[]uint64{1, 100}, []uint{1, 100}, []uintptr{1, 100}, []float64{1, 100}, [2]celsius{1, 100}, gpunb.Upload([]celsius{7, 1, 100}).Slice(1, 3),
	} {
		if text := Line(array).String(); !strings.Contains(text, "from 1 to 100, mean 50.5") {
			t.Errorf("%T gives %s", array, text)
		}
	}
}

func TestNoElementIsLostInReducing(t *testing.T) {
	const rows, columns = 643, 701 // several chunks, and tiles that do not fit evenly
	for _, spike := range []int{0, chunkLen - 1, chunkLen, rows*columns - 1} {
		xs := make([]int16, rows*columns)
		xs[spike] = -9
		n := numbersOf("test", gpunb.Upload(xs).Reshape(rows, columns))[0]

		line := traceOf(n, lineColumns)
		column := slices.IndexFunc(line.columns, func(c tally) bool { return c.low == -9 })
		if column < 0 || spike < line.start(column) || spike >= line.start(column+1) || totalOf(line.columns).finite != len(xs) {
			t.Errorf("the spike at %d is in column %d of %+v", spike, column, totalOf(line.columns))
		}
		m := mosaicOf(n)
		want := spike/columns/m.tileRows*m.across + spike%columns/m.tileColumns
		if got := slices.Index(m.values(), -9); got != want || totalOf(m.tiles).finite != len(xs) {
			t.Errorf("the spike at %d is in tile %d, want %d", spike, got, want)
		}
		if counts := binsFor(extent{-9, 0}, len(xs), true).count(n); counts[0] != 1 || counts[9] != len(xs)-1 {
			t.Errorf("got the counts %v", counts)
		}
	}
}

func TestEvenIntegersGiveEvenBins(t *testing.T) {
	for _, span := range []int{1, 33, 256, 1000, 9973, 65_536} {
		counts := binsFor(extent{0, float64(span - 1)}, 1e6, true).count(numbersOf("test", gpunb.Iota[int](span))[0])
		if 10*slices.Min(counts) < 9*slices.Max(counts) {
			t.Errorf("%d integers give %v", span, counts)
		}
	}
}

func TestALargeArrayTakesLittleHostMemory(t *testing.T) {
	large := gpunb.Zeros[float64](1<<22).Reshape(1<<11, 1<<11) // 32 MiB
	defer large.Free()
	for name, chart := range ofArrays {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		chart(large)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 10<<20 {
			t.Errorf("%s allocated %d bytes", name, used)
		}
	}
}

func TestWhatIsNotAnArrayOfNumbersIsRefused(t *testing.T) {
	freed := gpunb.Zeros[int](3)
	freed.Free()
	for message, value := range map[string]any{
		"is a int": 3, "is a <nil>": nil, `labelled "x"`: gpunb.Label("x", 3), "holds string": []string{"a"}, "differ in length": [][]int{{1}, {1, 2}},
		"holds complex64": gpunb.Zeros[complex64](1), "is nil": (*gpunb.Array[int])(nil), "free": freed,
	} {
		for name, chart := range ofArrays {
			var refusal *gpunb.Error
			if err := gpunb.Try(func() { chart(value) }); !errors.As(err, &refusal) || !strings.Contains(strings.ToLower(err.Error()), message) {
				t.Errorf("%s: got %v, want %q", name, err, message)
			}
		}
	}
}

// BenchmarkArrays makes and draws each chart of 10^8 elements. Its peer is a plain loop that finds their maximum in a slice.
func BenchmarkArrays(b *testing.B) {
	a := gpunb.Random[float32](1e8, 1).Reshape(1e4, 1e4)
	defer a.Free()
	for _, name := range []string{"Line", "Histogram", "Image"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				ofArrays[name](a).Display()
			}
		})
	}
	b.Run("slices.Max", func(b *testing.B) {
		xs := a.Download()
		for b.Loop() {
			_ = slices.Max(xs)
		}
	})
}
