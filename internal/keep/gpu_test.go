package keep_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
)

func TestAFullGPULeavesTheOldValue(t *testing.T) {
	needGPU(t)
	n := newNotebook(t, "GPUNB_IPC=")
	n.run(func() {
		gpunb.Keep("a", gpunb.Upload([]int{0, 1, 2}))
		whole := gpunb.Default().Properties().MemoryBytes
		big := gpunb.Zeros[byte](whole / 2)
		wantError(t, gpunb.ErrOutOfMemory, func() { gpunb.Keep("a", big) }, `keeping "a" takes`)
		want(t, gpunb.Kept[int]("a"), "[0 1 2]")

		// The copies fit only if the pool's cache and the dropped attachments make way.
		big.Free()
		big = gpunb.Zeros[byte](whole / 4)
		for range 5 {
			gpunb.Keep("a", big)
		}
	})
}

func TestAFullGPUDoesNotStopTheHolderForGood(t *testing.T) {
	needGPU(t)
	newNotebook(t, "GPUNB_IPC=").run(func() {
		a := gpunb.Upload([]int{1, 2})
		var filling []*gpunb.Array[byte]
		for size := gpunb.Default().Properties().MemoryBytes; size > 16<<20; size /= 2 {
			_ = gpunb.Try(func() { filling = append(filling, gpunb.Zeros[byte](size)) })
		}
		wantError(t, gpunb.ErrOutOfMemory, func() { gpunb.Keep("a", a) })
		for _, filler := range filling {
			filler.Free()
		}
		want(t, gpunb.Keep("a", a), "[1 2]")
		if _, list := gpunb.KeptArrays().Display(); strings.Contains(list, "in host memory") {
			t.Error(list)
		}
	})
}

func TestAGPUArrayStaysOnItsGPU(t *testing.T) {
	needGPU(t)
	byEachRoute(t, func(t *testing.T, n *notebook) {
		printed := n.run(func() {
			gpunb.Keep("a", gpunb.Upload([]int{0, 1, 2}))
			fmt.Println(gpunb.KeptArrays())
		})
		if !inCell() && strings.Contains(printed, "in host memory") != strings.HasSuffix(t.Name(), "noIPC") {
			t.Errorf("the array took the other route:\n%s", printed)
		}
		n.run(func() {
			a := gpunb.Kept[int]("a")
			want(t, a, "[0 1 2]")
			wantText(t, a.Device().String(), "cuda:")
		}, "GPUNB_DEVICE=cpu")
		n.run(func() {
			wantError(t, gpunb.ErrUnavailable, func() { gpunb.Kept[int]("a") }, "is kept on cuda:", "CUDA_VISIBLE_DEVICES")
			gpunb.Forget("a")
		}, "GPUNB_DEVICE=cpu", "CUDA_VISIBLE_DEVICES=")
	})
}

func TestHostMemoryServesWhenTheHolderCannotUseTheGPU(t *testing.T) {
	needGPU(t)
	n := newNotebook(t, "GPUNB_IPC=")
	n.run(func() { gpunb.Keep("first", gpunb.Iota[int](1)) }, "GPUNB_DEVICE=cpu", "CUDA_VISIBLE_DEVICES=")
	printed := n.run(func() { gpunb.Keep("a", gpunb.Upload([]int{0, 1, 2})) })
	outside(func() { wantText(t, printed, `"a" is kept in host memory`, "sees no GPU") })
	n.run(func() { want(t, gpunb.VecAdd(gpunb.Kept[int]("a"), gpunb.Iota[int](3)), "[0 2 4]") })
}

// BenchmarkAttach compares the first Kept of a new process with an Upload of the same array, each after the device has started.
// The array has 4 GiB on a GPU and 256 MiB elsewhere.
func BenchmarkAttach(b *testing.B) {
	const cells = 7
	size := 256 << 20
	if gpunb.Default().IsGPU() {
		size = 4 << 30
	}
	upload := func() time.Duration {
		xs := slices.Repeat([]byte{7}, size)
		gpunb.Zeros[byte](size).Free() // so that the pool has the memory ready
		start := time.Now()
		gpunb.Upload(xs)
		return time.Since(start)
	}
	n := newNotebook(b)
	n.run(func() { gpunb.Keep("a", gpunb.Full[byte](size, 7)) })
	var attaches, uploads []time.Duration
	for range cells {
		printed := n.run(func() {
			gpunb.Zeros[byte](1).Download()
			start := time.Now()
			last := gpunb.Kept[byte]("a").Slice(size-1, size)
			last.Download() // any mapping that the driver puts off counts too
			attaching := time.Since(start)
			want(b, last, "[7]")
			fmt.Println("took", int64(attaching), int64(upload()))
		})
		outside(func() {
			var attaching, uploading time.Duration
			_, times, _ := strings.Cut(printed, "took")
			_, err := fmt.Sscan(times, &attaching, &uploading)
			n.must(err)
			attaches, uploads = append(attaches, attaching), append(uploads, uploading)
		})
	}
	slices.Sort(attaches)
	slices.Sort(uploads)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*attaches[cells/2].Seconds(), "ms/attach")
	b.ReportMetric(1000*attaches[cells-1].Seconds(), "ms/slowest-attach")
	b.ReportMetric(1000*uploads[cells/2].Seconds(), "ms/upload")
	b.ReportMetric(100*attaches[cells/2].Seconds()/uploads[cells/2].Seconds(), "%-of-upload")
}
