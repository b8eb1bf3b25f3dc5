package bench

import (
	"math"
	"sync"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/parallel"
)

var peaks struct {
	sync.Mutex
	known map[*gpunb.Device]Peak
}

// PeakOf measures how fast d copies memory and does multiply-adds. Any device but a GPU is measured as the cpu.
//
// The first call for a device takes up to about a second, and an eighth of its memory or 1 GiB, whichever is less. Later ones
// return the same figures. It panics with a *gpunb.Error if d is nil or has no room.
func PeakOf(d *gpunb.Device) Peak {
	if d == nil {
		refuseIn("PeakOf", "the device is nil; take one from gpunb.Default, CPU or GPUs")
	}
	flops := gpuFlops
	if !d.IsGPU() {
		d, flops = gpunb.CPU(), hostFlops
	}
	peaks.Lock()
	defer peaks.Unlock()
	if _, ok := peaks.known[d]; !ok {
		if peaks.known == nil {
			peaks.known = map[*gpunb.Device]Peak{}
		}
		peaks.known[d] = Peak{Bandwidth: copyBandwidth(d), Flops: flops(d)}
	}
	return peaks.known[d]
}

// bestRate returns the work in a second of the fastest of a few runs.
func bestRate(work int, run func()) float64 {
	const runs = 6
	best := time.Duration(math.MaxInt64)
	for range runs {
		best = min(best, gpunb.Time(run).Device)
	}
	return float64(work) / max(best, 1).Seconds()
}

func copyBandwidth(d *gpunb.Device) float64 {
	bytes := 256 << 20
	if d.IsGPU() {
		bytes *= 2
	}
	if memory := d.Properties().MemoryBytes; memory > 0 {
		bytes = min(bytes, memory/16)
	}
	src := gpunb.Full[uint32](bytes/4, 1, gpunb.On(d)) // on cpu, pages that were never written would all be one
	defer src.Free()
	dst := src.Clone()
	defer dst.Free()
	return bestRate(2*4*src.Len(), func() { src.Clone(gpunb.Into(dst)) })
}

func gpuFlops(d *gpunb.Device) float64 {
	const waves, laps = 4, 256
	p := d.Properties()
	blocks := waves * p.Processors * max(1, p.MaxThreadsPerProcessor/multiplyAddThreads)
	return bestRate(multiplyAddFlops(blocks, laps), func() { launchMultiplyAdds(d, blocks, laps) })
}

const multiplyAddThreads = 256

func multiplyAddFlops(blocks, laps int) int {
	const perLap = 8 * 32 // kChains * kUnrolled
	return 2 * perLap * laps * blocks * multiplyAddThreads
}

func launchMultiplyAdds(d *gpunb.Device, blocks, laps int) {
	callOn(d, func(c *device.Call) {
		c.Launch(c.Own(measuringKernels, "multiplyAdds"), device.Blocks(blocks, multiplyAddThreads),
			device.Param{Memory: c.Scratch(4)}, device.Param{Word: uint64(laps)}, device.Param{Word: uint64(math.Float32bits(0.5))})
	})
}

func hostFlops(d *gpunb.Device) float64 {
	const laps, chains = 1 << 21, 12
	sums := make([]float32, d.Properties().Processors)
	return bestRate(2*chains*laps*len(sums), func() {
		parallel.Each(len(sums), len(sums), func(core, _, _ int) { sums[core] = hostMultiplyAdds(laps, 0.5, 1) })
	})
}

// hostMultiplyAdds has as many independent chains as stay in registers. Go fuses each step where the target allows.
//
//go:noinline
func hostMultiplyAdds(laps int, factor, term float32) float32 {
	var a, b, c, d, e, f, g, h, i, j, k, l float32 = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
	for range laps {
		a, b, c, d = a*factor+term, b*factor+term, c*factor+term, d*factor+term
		e, f, g, h = e*factor+term, f*factor+term, g*factor+term, h*factor+term
		i, j, k, l = i*factor+term, j*factor+term, k*factor+term, l*factor+term
	}
	return a + b + c + d + e + f + g + h + i + j + k + l
}
