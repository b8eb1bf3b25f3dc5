package keep_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// everywhere runs one cell in a notebook, in one without IPC, and as a plain program.
func everywhere(t *testing.T, body func(t *testing.T)) {
	for _, place := range [][2]string{{"notebook", "GPUNB_IPC="}, {"noIPC", "GPUNB_IPC=off"}, {"program", "GONB_TMP_DIR="}} {
		t.Run(place[0], func(t *testing.T) {
			n := newNotebook(t, place[1])
			n.run(func() { body(t) })
			if !inCell() && (n.holder() == 0) != (place[0] == "program") {
				t.Errorf("the holder's process id is %d", n.holder())
			}
		})
	}
}

// byEachRoute runs a notebook with IPC and without.
func byEachRoute(t *testing.T, body func(t *testing.T, n *notebook)) {
	t.Run("default", func(t *testing.T) { body(t, newNotebook(t, "GPUNB_IPC=")) })
	t.Run("noIPC", func(t *testing.T) { body(t, newNotebook(t, "GPUNB_IPC=off")) })
}

type particle struct {
	Alive bool
	At    [2]float32
	ID    int
}

func TestLaterCellsSeeArraysAndWrites(t *testing.T) {
	byEachRoute(t, func(t *testing.T, n *notebook) {
		const long = 1<<20 + 3
		n.run(func() {
			a := gpunb.Iota[int32](9)
			gpunb.Keep("grid", a.Slice(3, 9).Reshape(2, 3)).Slice(0, 1).CopyFrom([]int32{30})
			want(t, a, "[0 1 2 3 4 5 6 7 8]")
			gpunb.Zeros[int32](9, gpunb.Into(a))
			gpunb.Keep("none", gpunb.Zeros[float64](0).Reshape(4, 0))
			gpunb.Keep("a name/\xff<b>", gpunb.Upload([]particle{{true, [2]float32{1, 2}, 3}}))
			gpunb.Keep("long", gpunb.Random[uint32](long, 1))
		})
		n.run(func() {
			grid, none := gpunb.Kept[int32]("grid"), gpunb.Kept[float64]("none")
			want(t, grid, "[30 4 5 6 7 8]")
			if got := fmt.Sprint(grid.Shape(), none.Shape(), none.Len()); got != "[2 3] [4 0] 0" || grid.Device() != gpunb.Default() {
				t.Errorf("the shapes are %s, on %v", got, grid.Device())
			}
			want(t, gpunb.Kept[particle]("a name/\xff<b>"), "[{true [1 2] 3}]")
			gpunb.VecAdd(grid, grid, gpunb.Into(grid))
			gpunb.Zeros[int32](1, gpunb.Into(grid.Slice(1, 2)))
			gpunb.Sort(gpunb.Kept[uint32]("long"))
		})
		n.run(func() {
			want(t, gpunb.Kept[int32]("grid"), "[60 0 10 12 14 16]")
			if err := gpunb.Compare(gpunb.Kept[uint32]("long"), gpunb.Sorted(gpunb.Random[uint32](long, 1))).Err(); err != nil {
				t.Error(err)
			}
			html, text := gpunb.KeptArrays().Display()
			wantText(t, text, "4 kept arrays", "grid", "int32", "2 × 3", "24 B", "keep_test.particle", gpunb.Default().Name())
			wantText(t, html, "&lt;b&gt;")
		})
	})
}

func TestKernelsWorkOnKeptArrays(t *testing.T) {
	nvrtctest.Require(t)
	byEachRoute(t, func(t *testing.T, n *notebook) {
		n.run(func() { gpunb.Keep("count", gpunb.Zeros[int32](2)) })
		for _, counted := range []string{"[64 64]", "[128 128]"} {
			n.run(func() {
				k := gpunb.MustCompile("__global__ void k(int *c) { atomicAdd(c + threadIdx.x % 2, 1); }").Kernel("k")
				k.Launch(gpunb.Threads(128, 64), gpunb.Kept[int32]("count"))
				want(t, gpunb.Kept[int32]("count"), counted)
			})
		}
	})
}

func TestAttachmentsShareMemoryAndDetachApart(t *testing.T) {
	everywhere(t, func(t *testing.T) {
		first := gpunb.Keep("a", gpunb.Iota[int](4))
		second := gpunb.Kept[int]("a")
		second.Slice(0, 1).CopyFrom([]int{9})
		want(t, first, "[9 1 2 3]")
		wantError(t, gpunb.ErrArgument, func() { first.Clone(gpunb.Into(second)) }, "overlaps")
		wantError(t, gpunb.ErrArgument, func() { gpunb.SortPairs(first, second) }, "overlap")
		first.Slice(0, 2).Clone(gpunb.Into(second.Slice(2, 4)))

		first.Free()
		wantError(t, gpunb.ErrFreed, func() { first.Download() })
		wantError(t, gpunb.ErrFreed, func() { gpunb.Keep("a", first) })
		want(t, second, "[9 1 9 1]")
		second.Free()
		want(t, gpunb.Kept[int]("a"), "[9 1 9 1]")
	})
}

func TestKeepingAKeptArrayCopiesNothing(t *testing.T) {
	everywhere(t, func(t *testing.T) {
		a := gpunb.Keep("a", gpunb.Iota[uint32](4))
		again := gpunb.Keep("a", gpunb.Reinterpret[int32](a).Reshape(2, 2))
		other := gpunb.Keep("other", a)
		a.Slice(0, 1).CopyFrom([]uint32{7})
		a.Free()
		want(t, again, "[7 1 2 3]")
		want(t, other, "[0 1 2 3]")
		if shape := gpunb.Kept[int32]("a").Shape(); !slices.Equal(shape, []int{2, 2}) {
			t.Errorf("the shape is %v", shape)
		}

		// A part, or a value that has been replaced, is another array.
		part := gpunb.Keep("a", again.Slice(0, 2))
		gpunb.Zeros[int32](2, gpunb.Into(part))
		want(t, gpunb.Keep("a", again), "[7 1 2 3]")
		want(t, gpunb.Kept[int32]("a"), "[7 1 2 3]")
	})
}

func TestForgetAndReplacementSpareAttachedArrays(t *testing.T) {
	everywhere(t, func(t *testing.T) {
		old := gpunb.Keep("a", gpunb.Full(2, 1))
		current := gpunb.Keep("a", gpunb.Full[float32](3, 2))
		gpunb.Forget("a")
		gpunb.Keep("b", gpunb.Full(2, 3))
		want(t, old, "[1 1]")
		want(t, current, "[2 2 2]")
		wantError(t, gpunb.ErrArgument, func() { gpunb.Kept[float32]("a") }, `no array is kept as "a"`)
	})
}

func TestErrorsListWhatIsKept(t *testing.T) {
	everywhere(t, func(t *testing.T) {
		wantError(t, gpunb.ErrArgument, func() { gpunb.Kept[int]("a") }, "Kept: ", `"a"`, "nothing is kept")
		wantError(t, gpunb.ErrArgument, func() { gpunb.Forget("a") }, "Forget: ", "nothing is kept")
		wantText(t, fmt.Sprint(gpunb.KeptArrays()), "Nothing is kept")
		a := gpunb.Keep("a", gpunb.Zeros[float32](6).Reshape(2, 3))
		gpunb.Keep("b", gpunb.Zeros[int](1000))
		const list = `kept now: "a" (2 × 3 × float32), "b" (1,000 × int)`
		wantError(t, gpunb.ErrArgument, func() { gpunb.Kept[int]("c") }, `"c"`, list)
		wantError(t, gpunb.ErrArgument, func() { gpunb.Forget("c") }, `"c"`, list)
		wantError(t, gpunb.ErrArgument, func() { gpunb.Kept[int32]("a") }, "holds float32", "use Kept[float32]", list)
		wantError(t, gpunb.ErrArgument, func() { gpunb.Kept[string]("a") }, "pointer")
		wantError(t, gpunb.ErrArgument, func() { gpunb.Keep("", a) }, "name is empty")
		wantError(t, gpunb.ErrArgument, func() { gpunb.Keep[int]("a", nil) }, "Keep: the array is nil")
	})
}

func TestTypesMatchByLayout(t *testing.T) {
	everywhere(t, func(t *testing.T) {
		gpunb.Keep("p", gpunb.Upload([]particle{{true, [2]float32{1, 2}, 3}}))
		type id int64
		want(t, gpunb.Kept[struct {
			on   bool
			x, y float32
			id   id
		}]("p"), "[{true 1 2 3}]")
		wantError(t, gpunb.ErrArgument, func() { gpunb.Kept[[3]int]("p") }, "another layout")
		type particle struct {
			Alive bool
			At    [2]int32
			ID    int
		}
		wantError(t, gpunb.ErrArgument, func() { gpunb.Kept[particle]("p") }, "when keep_test.particle had another layout")
	})
}

func TestAnyGoroutineMayCall(t *testing.T) {
	everywhere(t, func(t *testing.T) {
		var all sync.WaitGroup
		for g := range 8 {
			all.Go(func() {
				for round := range 10 {
					mine := gpunb.Keep(fmt.Sprint(g), gpunb.Full(2, round))
					gpunb.Keep("shared", gpunb.Full(500, g+1)).Free()
					shared := gpunb.Kept[int]("shared")
					if xs := shared.Download(); xs[0] == 0 || slices.Min(xs) != slices.Max(xs) {
						t.Errorf("a value is torn: %v", xs)
					}
					gpunb.Keep("shared", shared)
					shared.Free()
					gpunb.Forget(fmt.Sprint(g))
					want(t, mine, fmt.Sprint([]int{round, round}))
				}
			})
		}
		all.Wait()
	})
}

func TestKeepWaitsForStreams(t *testing.T) {
	everywhere(t, func(t *testing.T) {
		a, s := gpunb.Full(1<<20, 1), gpunb.NewStream()
		for range 10 {
			gpunb.VecAdd(a, a, gpunb.Into(a), gpunb.On(s))
		}
		gpunb.Time(func() { gpunb.Keep("a", a).Free() })
		want(t, gpunb.Kept[int]("a").Slice(a.Len()-1, a.Len()), "[1024]")
	})
}

func TestAnArrayStaysOnItsDevice(t *testing.T) {
	nvrtctest.Require(t)
	n := newNotebook(t)
	n.run(func() { gpunb.Keep("a", gpunb.Upload([]int{1, 2})) }, "GPUNB_DEVICE=sim")
	n.run(func() {
		a := gpunb.Kept[int]("a")
		want(t, a, "[1 2]")
		wantError(t, gpunb.ErrArgument, func() { gpunb.VecAdd(a, gpunb.Iota[int](2)) }, "a is on sim", "move an array")
		gpunb.Keep("a", gpunb.Upload(a.Download()))
		wantText(t, gpunb.Kept[int]("a").Device().Name(), "cpu")
	}, "GPUNB_DEVICE=cpu")
}
