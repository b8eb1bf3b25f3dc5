// Command race times gpunb against CUB, cuSPARSE, CuPy, a device copy and the bare driver, and prints Markdown tables.
// It needs a GPU and nvcc. docs/performance.md gives the method.
//
//	race -only sort/uint32,pairs,'*/zipf' -sizes 2^28,10000  # some of the rows
//	race -peers DIR -build sm_90                            # build the peers, which takes no GPU
//	race -peers DIR                                         # use them
//
// A row that fails prints its error, and the exit status is then 1. A row that is short of its target is only marked.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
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
	only := flag.String("only", "", "race only these families, such as scan,sort/uint32,*/zipf, of\n"+strings.Join(familyNames(), " "))
	sizes := flag.String("sizes", "", "race only these sizes, such as 2^28,6214149")
	dir := flag.String("peers", "", "keep the peers' libraries in this `directory`, and build only those that it lacks")
	arch := flag.String("build", "", "only build the peers for this `architecture`, such as sm_90; needs -peers, and no GPU")
	flag.Parse()
	err := attempt(func() error {
		chosen, err := choose(*only, *sizes)
		switch {
		case err != nil:
			return err
		case *arch == "":
			return race(chosen, max(*samples, 1), *dir)
		case *dir == "":
			return errors.New("-build needs -peers, to say where the libraries go")
		}
		var failures []error
		for _, b := range buildPeers(chosen, *arch, *dir) {
			failures = append(failures, b.err)
		}
		return errors.Join(failures...)
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "race:", err)
		os.Exit(1)
	}
}

// attempt returns f's error or its panic, which is how gpunb and the peers fail.
func attempt(f func() error) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	return f()
}

func race(chosen []family, samples int, dir string) error {
	// The peers use the thread's current context, which gpunb's calls leave set.
	runtime.LockOSThread()
	info := gpunb.Info()
	if info.NoGPU != nil {
		return fmt.Errorf("this needs a GPU: %w", info.NoGPU)
	}
	if !strings.HasPrefix(info.Device.String(), "cuda:0 ") {
		return fmt.Errorf("the peers run on cuda:0, not on %v; choose a card with CUDA_VISIBLE_DEVICES", info.Device)
	}
	if dir == "" {
		var err error
		if dir, err = os.MkdirTemp("", "gpunb-race"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	peers := buildPeers(chosen, "sm_"+strings.ReplaceAll(info.Device.Properties().ComputeCapability, ".", ""), dir)
	cub := ""
	for source, b := range peers {
		if b.load(); b.err == nil && source != sparsePeer {
			cub = b.library.cubVersion()
		}
	}
	fmt.Printf("%s, CUDA %s driver, NVRTC %s, CUB %s, %s. uint32 unless named, median of %d (of %d with 1 GiB slices).\n",
		info.Device.Name(), info.Driver, info.NVRTC, cmp.Or(cub, "unused"), info.Go, samples, min(samples, hostSamples))

	stream := gpunb.NewStream()
	t := &table{out: os.Stdout, speeds: measureSpeeds(stream, samples)}
	t.printHead()
	for _, f := range chosen {
		b := peers[f.peer]
		switch {
		case b.err != nil:
			t.printFailure(f.name, "any", b.err)
		case f.name == launchFamily:
			if err := attempt(func() error { return raceLaunches(b.library, stream, samples) }); err != nil {
				t.printFailure(f.name, "any", err)
			}
		default:
			for _, n := range f.sizes {
				t.race(f, &round{peer: b.library, stream: stream, n: n, samples: samples})
			}
		}
	}
	fmt.Printf("\n%s short of the target.\n", units.Plural(t.short, "row"))
	if t.failed > 0 {
		return fmt.Errorf("%s failed", units.Plural(t.failed, "row"))
	}
	return nil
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
