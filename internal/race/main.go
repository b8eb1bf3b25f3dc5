// Command race times gpunb against CUB, cuSPARSE, a device copy and the bare driver, and prints Markdown tables.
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
	only := flag.String("only", "", "race only these families, such as scan,reduce")
	flag.Parse()
	var err error
	if failure := gpunb.Try(func() { err = race(max(*samples, 1), *only) }); failure != nil {
		err = failure
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "race:", err)
		os.Exit(1)
	}
}

// families lists the races against CUB. Each takes its memory only while it runs.
var families = []struct {
	name string
	rows func(*round) []row
}{
	{"vecadd", elementwiseRows},
	{"scan", uint32s.scanRows}, {"scan", float32s.scanRows},
	{"segmented", uint32s.segmentedRows}, {"segmented", float32s.segmentedRows},
	{"multiscan", multiScanRows},
	{"reduce", uint32s.reduceRows}, {"reduce", float32s.reduceRows},
	{"compact", uint32s.compactRows}, {"compact", float32s.compactRows},
	{"split", splitRows},
	{"histogram", histogramRows},
	{"sort", sortRows},
	{"convert", convertRows},
}

// choose returns the names in a list with commas, or all names if it is empty.
func choose(list string) ([]string, error) {
	var known []string
	for _, family := range families {
		known = append(known, family.name)
	}
	known = append(slices.Compact(known), "spmv", "launch")
	if list == "" {
		return known, nil
	}
	chosen := strings.Split(list, ",")
	for _, name := range chosen {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no family %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}

func race(samples int, only string) error {
	chosen, err := choose(only)
	if err != nil {
		return err
	}
	// The peers use the thread's current context, which gpunb's calls leave set.
	runtime.LockOSThread()
	info := gpunb.Info()
	if info.NoGPU != nil {
		return fmt.Errorf("this needs a GPU: %w", info.NoGPU)
	}
	if !strings.HasPrefix(info.Device.String(), "cuda:0 ") {
		return fmt.Errorf("the peers run on cuda:0, not on %v; choose a card with CUDA_VISIBLE_DEVICES", info.Device)
	}
	p, err := buildPeer(info.Device, peerSource)
	if err != nil {
		return err
	}
	fmt.Printf("%s, CUDA %s driver, NVRTC %s, CUB %s, %s. uint32 unless named, median of %d.\n\n",
		info.Device.Name(), info.Driver, info.NVRTC, p.cubVersion(), info.Go, samples)
	fmt.Println("| gpunb | Peer | n | gpunb, µs | Peer, µs | Speed over the peer's |\n|---|---|--:|--:|--:|--:|")
	stream := gpunb.NewStream()
	for _, family := range families {
		if !slices.Contains(chosen, family.name) {
			continue
		}
		for _, n := range []int{1 << 28, 1 << 24, 6_214_149, 1 << 20, 10_000} {
			r := &round{peer: p, stream: stream, n: n, samples: samples}
			for _, row := range family.rows(r) {
				if err := r.print(row); err != nil {
					return err
				}
			}
			r.free()
		}
	}
	if slices.Contains(chosen, "spmv") {
		if err := raceSparse(stream, samples); err != nil {
			return err
		}
	}
	if !slices.Contains(chosen, "launch") {
		return nil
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
