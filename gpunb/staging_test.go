package gpunb_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/device"
)

// stagedBytes returns random bytes, after copying them up so that the GPU has all its workers.
func stagedBytes(t *testing.T) []byte {
	needGPU(t)
	shape := device.DefaultStaging
	data := anyBits[byte](seeded(1), shape.Threshold+2*shape.Chunk*shape.Workers*max(shape.Payback, 3))
	gpunb.Upload(data).Free()
	return data
}

// copyBothWays copies src to a view at an odd address and back, each time behind other work. It checks each direction
// against copies of pinned memory, which are not staged, and checks the bytes on both sides.
func copyBothWays(t *testing.T, src, pinned []byte, on gpunb.Option) {
	n := len(src)
	pinned = pinned[:n+2]
	whole := gpunb.Full[byte](n+2, 7, on)
	defer whole.Free()
	view, want := whole.Slice(1, n+1), slices.Concat([]byte{7}, src, []byte{7})
	wantBytes := func(what string, got []byte) {
		if !slices.Equal(got, want) {
			t.Errorf("%s of %d bytes: %v", what, n, gpunb.Compare(got, want))
		}
	}
	scratch := slices.Clone(src)
	view.CopyFrom(scratch, on)
	clear(scratch)
	whole.CopyTo(pinned)
	wantBytes("CopyFrom", pinned)

	slices.Reverse(want)
	copy(pinned, want)
	whole.CopyFrom(pinned, on) // on a stream, this is still under way when CopyTo starts
	got := make([]byte, n+2)
	got[0], got[n+1] = 7, 7
	view.CopyTo(got[1:n+1], on)
	wantBytes("CopyTo", got)
}

func TestConformanceStagedCopiesAtBoundaries(t *testing.T) {
	data, shape := stagedBytes(t), device.DefaultStaging
	round := shape.Chunk * shape.Workers
	edges := []int{shape.Threshold, shape.Threshold + shape.Chunk, 2 * round, 3*round + shape.Chunk}
	pinned := gpunb.Pinned[byte](slices.Max(edges) + 3)
	for _, on := range []gpunb.Option{gpunb.On(gpunb.Default()), gpunb.On(gpunb.NewStream())} {
		for i, edge := range edges {
			for n := edge - 1; n <= edge+1; n++ {
				copyBothWays(t, data[i:][:n], pinned, on)
			}
		}
	}
}

func TestConformanceStagedCopiesFromGoroutines(t *testing.T) {
	data := stagedBytes(t)
	var callers sync.WaitGroup
	for caller := range 4 {
		n := device.DefaultStaging.Threshold + 100_003*caller
		pinned, on := gpunb.Pinned[byte](n+2), gpunb.On(gpunb.Default())
		if caller > 0 {
			on = gpunb.On(gpunb.NewStream())
		}
		callers.Go(func() {
			for round := range 4 {
				copyBothWays(t, data[4*caller+round:][:n], pinned, on)
			}
		})
	}
	callers.Wait()
}

func TestConformanceStagedCopiesInsideTime(t *testing.T) {
	data := stagedBytes(t)
	var got []byte
	timing := gpunb.Time(func() {
		a := gpunb.Upload(data)
		got = gpunb.VecAdd(a, a, gpunb.Into(a)).Download()
	})
	wantBits(t, "the sum", got, sums(data, data))
	if timing.Transfer <= 0 {
		t.Errorf("no time went to the copies: %v", timing)
	}
}
