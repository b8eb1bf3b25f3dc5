// Command race times gpunb against CUB, a device copy and the bare driver, and prints Markdown tables.
// It needs a GPU and nvcc. docs/performance.md gives the method.
package main

import (
	"flag"
	"fmt"
	"math/bits"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/units"
)

func main() {
	samples := flag.Int("samples", 21, "timed runs of each contender")
	flag.Parse()
	var err error
	if failure := gpunb.Try(func() { err = race(max(*samples, 1)) }); failure != nil {
		err = failure
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "race:", err)
		os.Exit(1)
	}
}

func race(samples int) error {
	// The peers use the thread's current context, which gpunb's calls leave set.
	runtime.LockOSThread()
	info := gpunb.Info()
	if info.NoGPU != nil {
		return fmt.Errorf("this needs a GPU: %w", info.NoGPU)
	}
	if !strings.HasPrefix(info.Device.String(), "cuda:0 ") {
		return fmt.Errorf("the peers run on cuda:0, not on %v; choose a card with CUDA_VISIBLE_DEVICES", info.Device)
	}
	p, err := buildPeer(info.Device)
	if err != nil {
		return err
	}
	fmt.Printf("%s, CUDA %s driver, NVRTC %s, CUB %s, %s. uint32, median of %d.\n\n",
		info.Device.Name(), info.Driver, info.NVRTC, p.version(), info.Go, samples)
	fmt.Println("| gpunb | Peer | n | gpunb, µs | Peer, µs | Speed over the peer's |\n|---|---|--:|--:|--:|--:|")
	stream := gpunb.NewStream()
	for _, n := range []int{1 << 28, 1 << 24, 6_214_149, 1 << 20, 10_000} {
		r := &round{peer: p, stream: stream, n: n, samples: samples}
		if err := r.run(); err != nil {
			return err
		}
	}
	return raceLaunches(p, stream, samples)
}

// contender can be timed, and can check what its latest run left.
type contender struct {
	measure func() time.Duration
	check   func() error
}

// alternate warms each contender up and then lets them take turns. It checks each one's first and last run.
func alternate(samples int, contenders ...contender) (medians []time.Duration, err error) {
	times := make([][]time.Duration, len(contenders))
	for run := range samples + 1 {
		for i, c := range contenders {
			times[i] = append(times[i], c.measure())
			if run > 0 && run < samples {
				continue
			}
			if err := c.check(); err != nil {
				return nil, fmt.Errorf("contender %d is wrong: %w", i+1, err)
			}
		}
	}
	for _, all := range times {
		medians = append(medians, slices.Sorted(slices.Values(all[1:]))[samples/2])
	}
	return medians, nil
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

func sizeName(n int) string {
	if bits.OnesCount(uint(n)) == 1 {
		return fmt.Sprintf("2^%d", bits.TrailingZeros(uint(n)))
	}
	return units.Count(n)
}
