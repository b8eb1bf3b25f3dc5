package device

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/driver"
)

// pinWatcher remembers what is pinned, since a device never gives its buffers back.
type pinWatcher struct {
	driver.Device
	pinned [][]byte
}

func (w *pinWatcher) Pin(host []byte) error {
	w.pinned = append(w.pinned, host)
	return w.Device.Pin(host)
}

func (w *pinWatcher) unpinAll(b *testing.B) {
	for _, host := range w.pinned {
		if err := w.Unpin(host); err != nil {
			b.Error(err)
		}
	}
	w.pinned = nil
}

// BenchmarkStaging sweeps the fields of Staging on a GPU, and reports median speeds and their ratios to the plain copy's.
// Run it with -benchtime 3x, which takes a few seconds.
func BenchmarkStaging(b *testing.B) {
	cards, err := cuda.Cards()
	if err != nil && os.Getenv("GPUNB_DEVICE") == "" {
		b.Skip(err)
	} else if err != nil {
		b.Fatal(err)
	}
	sweepStaging(b, &pinWatcher{Device: cards[0]})
}

func sweepStaging(b *testing.B, card *pinWatcher) {
	const large, medium = 256 << 20, 4 * 6_214_149
	b.Cleanup(func() { inUse.devices = nil })
	host := slices.Repeat([]byte("01234567"), large/8)
	memory, err := card.Alloc(large)
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = card.Free(memory) }()

	device := func(shape Staging, copied int) *Device {
		d := New(card)
		d.stager.Staging, d.stager.copied = shape, copied
		return d
	}
	// gigabytes copies once each way, and appends the speeds.
	gigabytes := func(speeds *[2][]float64, d *Device, size int) {
		for way := range speeds {
			start := time.Now()
			d.Do("copy", nil, func(c *Call) {
				c.transfer("copy", hostCopy{host: host[:size], device: memory.Slice(0, size), down: way == 1})
			})
			speeds[way] = append(speeds[way], float64(size)/float64(time.Since(start)))
		}
	}
	median := func(xs []float64) float64 { return slices.Sorted(slices.Values(xs))[len(xs)/2] }
	plain := map[int]*[2][]float64{}
	// A fresh device is that of a new process, whose first upload and download pay for the pinning.
	run := func(name string, size int, shape Staging, fresh bool) {
		b.Run(fmt.Sprintf("%.0fMB/%s", float64(size)/1e6, name), func(b *testing.B) {
			defer card.unpinAll(b)
			if plain[size] == nil {
				plain[size] = new([2][]float64)
				for range 5 {
					gigabytes(plain[size], device(Staging{Threshold: math.MaxInt}, 0), size)
				}
			}
			var speeds [2][]float64
			var warm *Device
			if !fresh {
				warm = device(shape, math.MaxInt/2)
				gigabytes(new([2][]float64), warm, min(size, 2*shape.Chunk*shape.Workers))
			}
			for b.Loop() {
				// Short copies are noisy, and cheap to repeat.
				for range min(large/size, 5) {
					gigabytes(&speeds, cmp.Or(warm, device(shape, 0)), size)
				}
			}
			b.ReportMetric(0, "ns/op")
			for way, name := range []string{"up", "down"} {
				b.ReportMetric(median(speeds[way]), name+"-GB/s")
				b.ReportMetric(median(speeds[way])/median(plain[size][way]), name+"/plain")
			}
		})
	}
	for _, size := range []int{large, medium} {
		for _, kibibytes := range []int{256, 512, 1024, 2048, 4096} {
			for _, workers := range []int{2, 4, 8, 12, 16} {
				run(fmt.Sprintf("chunk=%dK/workers=%d", kibibytes, workers), size, Staging{0, kibibytes << 10, workers, 1}, false)
			}
		}
	}
	shape := DefaultStaging
	shape.Threshold = 0
	for size := 1 << 20; size <= 16<<20; size *= 2 {
		run("threshold", size, shape, false)
	}
	for _, shape.Payback = range []int{2, 5, 10} {
		run(fmt.Sprint("first/payback=", shape.Payback), medium, shape, true)
	}
}
