package gpunb_test

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func TestConformanceMakingArrays(t *testing.T) {
	for _, n := range []int{1, 3, 2730, 2731, 100_001} {
		r := seeded(1)
		filled, cleared := fence(r, anyBits[point](r, n)), fence(r, anyBits[point](r, n))
		gpunb.Full(n, point{1, 2, 3}, gpunb.Into(filled.Array))
		gpunb.Zeros[point](n, gpunb.Into(cleared.Array))
		wantBits(t, "Full", filled.result(t), slices.Repeat([]point{{1, 2, 3}}, n))
		wantBits(t, "Zeros", cleared.result(t), make([]point, n))
		wantArray(t, gpunb.Zeros[point](n), make([]point, n)...) // in a block that was just used
	}
}

func TestConformanceViewsShareMemory(t *testing.T) {
	a := upload[float32](1, 2, 3, 4, 5, 6)
	copied := a.Clone()
	a.Reshape(2, 3).Slice(1, 5).Slice(1, 3).CopyFrom([]float32{-3, -4})
	wantArray(t, a, 1, 2, -3, -4, 5, 6)
	wantArray(t, copied, 1, 2, 3, 4, 5, 6)
	wantArray(t, gpunb.Reinterpret[uint32](a.Slice(0, 1)), math.Float32bits(1))
	wantArray(t, gpunb.Reinterpret[point](a), point{1, 2, -3}, point{-4, 5, 6})

	matrix := a.Reshape(2, 3)
	matrix.Shape()[0] = 9
	for _, shape := range [][]int{matrix.Shape(), matrix.Clone().Shape(), gpunb.Reinterpret[int32](matrix).Shape()} {
		if !slices.Equal(shape, []int{2, 3}) {
			t.Errorf("the shape is %v, want [2 3]", shape)
		}
	}
	if a.Clone(gpunb.Into(copied)) != copied || a.Device() != gpunb.Default() {
		t.Error("Into did not return its array, or the array is not on the default device")
	}
}

func TestArrayRefusals(t *testing.T) {
	a := upload[int32](1, 2, 3)
	type person struct {
		Age  int
		Home struct{ City string }
	}
	wantRefusal(t, func() { gpunb.Zeros[person](1) }, "field Home.City (string)")
	wantRefusal(t, func() { gpunb.Upload([][]int{{1}}) }, "[]int", "pointer")
	wantRefusal(t, func() { gpunb.Zeros[struct{}](1) }, "size 0")
	wantRefusal(t, func() { gpunb.Zeros[int](-1) }, "Zeros", "-1")
	wantRefusal(t, func() { gpunb.Iota[int](math.MaxInt) }, "more than any device holds")
	wantRefusal(t, func() { a.Slice(2, 4) }, "[2:4]", "length 3")
	wantRefusal(t, func() { a.Slice(-1, 1) }, "[-1:1]")
	wantRefusal(t, func() { a.Reshape(2, 2) }, "[2 2]", "length 3")
	wantRefusal(t, func() { a.Reshape(-1, -3) }, "negative")
	wantRefusal(t, func() { a.Slice(0, 0).Reshape(1<<32, 1<<32) }, "does not fit")
	wantRefusal(t, func() { gpunb.Reinterpret[int64](a) }, "12 bytes", "int64")
	wantRefusal(t, func() { gpunb.Reinterpret[int64](a.Slice(1, 3)) }, "byte 4", "multiple of 8")
	wantRefusal(t, func() { a.CopyFrom([]int32{1}) }, "length 1", "length 3")
	wantRefusal(t, func() { a.CopyTo(make([]int32, 4)) }, "length 4", "length 3")
	wantRefusal(t, func() { new(gpunb.Array[int]).Len() }, "the array is nil")
	wantArray(t, a, 1, 2, 3)
}

func TestOptionRefusals(t *testing.T) {
	a := upload(3, 1, 2)
	wantRefusal(t, func() { gpunb.Sort(a, gpunb.Backward) }, "Sort", "no use for Backward", "Descending, Bits, On")
	wantRefusal(t, func() { gpunb.Sort(a, gpunb.Into(a)) }, "no use for Into")
	wantRefusal(t, func() { gpunb.Scan(a, gpunb.Add, gpunb.Descending) }, "no use for Descending")
	wantRefusal(t, func() { gpunb.Scan(a, gpunb.Add, nil) }, "an option is nil")
	wantRefusal(t, func() { gpunb.Scan(a, gpunb.Add, gpunb.Into(a), gpunb.Into(a)) }, "Into is given twice")
	wantRefusal(t, func() { gpunb.Scan(a, gpunb.Add, gpunb.Into(upload(1))) }, "1 int", "3 int", "leave Into out")
	wantRefusal(t, func() { gpunb.Scan(a, gpunb.Add, gpunb.Into[int](nil)) }, "the array of Into is nil")
	wantRefusal(t, func() { gpunb.VecAdd(a, nil) }, "b is nil")
	wantRefusal(t, func() { gpunb.Scan(a, gpunb.Add, gpunb.Into(upload(1., 2, 3))) }, "3 float64", "3 int")
	wantRefusal(t, func() { gpunb.VecAdd(a.Slice(0, 2), a.Slice(0, 2), gpunb.Into(a.Slice(1, 3))) }, "partly overlaps a")
	wantRefusal(t, func() { gpunb.Zeros[int](1, gpunb.On((*gpunb.Stream)(nil))) }, "the stream is nil")
	wantRefusal(t, func() { gpunb.Zeros[int](1, gpunb.On((*gpunb.Device)(nil))) }, "the device is nil")
	wantArray(t, a, 3, 1, 2)
}

func TestOperandsOnDifferentDevices(t *testing.T) {
	needGPU(t)
	here, there := upload(1), gpunb.Upload([]int{1}, gpunb.On(gpunb.CPU()))
	wantRefusal(t, func() { gpunb.VecAdd(here, there) }, "a is on cuda:", "b is on cpu")
	wantRefusal(t, func() { gpunb.Sort(there, gpunb.On(gpunb.NewStream())) }, "On names cuda:", "keys is on cpu")
	wantRefusal(t, func() { gpunb.Elapsed(gpunb.Record(), gpunb.Record(gpunb.On(gpunb.CPU()))) }, "clocks differ")
}

func TestUseAfterFree(t *testing.T) {
	a := upload(1, 2, 3)
	view := a.Slice(1, 2)
	a.Free()
	a.Free()
	(*gpunb.Array[int])(nil).Free()
	next := upload(7, 8, 9)
	for _, use := range []func(){
		func() { a.Download() }, func() { view.CopyFrom([]int{0}) }, func() { gpunb.Sort(a) }, func() { a.Slice(0, 1) },
		func() { gpunb.Scan(next, gpunb.Add, gpunb.Into(a)) },
	} {
		wantError(t, gpunb.ErrFreed, use, "was freed")
	}
	wantArray(t, next, 7, 8, 9)
}

func TestFreeDuringUse(t *testing.T) {
	for range 50 {
		a := gpunb.Full(1<<19, 7)
		var users sync.WaitGroup
		for range 3 {
			users.Go(func() {
				var got []int
				err := gpunb.Try(func() { got = a.Download() })
				if err != nil && !errors.Is(err, gpunb.ErrFreed) || slices.ContainsFunc(got, func(x int) bool { return x != 7 }) {
					t.Errorf("the error is %v, or another array's values were read", err)
				}
			})
		}
		runtime.Gosched()
		a.Free()
		gpunb.Zeros[int](1 << 19).Free()
		users.Wait()
	}
}

func TestUnreachableArraysAreCollected(t *testing.T) {
	inOwnProcess(t, func() {
		const size, rounds = 16 << 20, 200
		kept := gpunb.Full[byte](size, 1).Slice(5, 7)
		for range rounds {
			gpunb.Zeros[byte](size)
		}
		if usage := gpunb.PoolUsage(gpunb.Default()); usage.InUse+usage.Cached > 16*size {
			t.Errorf("the pool holds %+v", usage)
		}
		wantArray(t, kept, 1, 1)
	})
}

func TestOutOfMemoryLeavesTheDeviceWorking(t *testing.T) {
	a := upload(2, 1)
	d := gpunb.Default()
	wantError(t, gpunb.ErrOutOfMemory, func() { gpunb.Zeros[byte](2 * d.Properties().MemoryBytes) }, d.Name(), "GiB more are needed", "Free")
	wantArray(t, gpunb.Sorted(a), 1, 2)
}

func TestHugeSortWithNoRoomForScratch(t *testing.T) {
	needLargeGPU(t)
	n := gpunb.Default().Properties().MemoryBytes * 6 / 10 / 8
	keys := gpunb.Iota[int](n)
	defer keys.Free()
	wantError(t, gpunb.ErrOutOfMemory, func() { gpunb.Sort(keys, gpunb.Descending) }, "Sort")
	if first, last := elementAt(keys, 0), elementAt(keys, n-1); first != 0 || last != n-1 {
		t.Errorf("the keys now run from %d to %d", first, last)
	}
}

func TestTryPassesOtherPanicsOn(t *testing.T) {
	defer func() {
		if got := recover(); got != "mine" {
			t.Errorf("recovered %v", got)
		}
	}()
	t.Error("Try returned", gpunb.Try(func() { panic("mine") }))
}
