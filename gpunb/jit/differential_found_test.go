package jit_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// r0 has the name of the first field in the struct that carries several results.
type r0 struct{ N int }

func twoResults(n int) (r0, bool) { return r0{n}, true }

type weighed struct {
	weight float64
	bytes  [4]uint8
}

// miscompiled has what NVIDIA's compilers get wrong in plain CUDA C. The negations go wrong only on a GPU.
func miscompiled(_ jit.Thread, shorts []int16, chars []int8, items []weighed, out []int) {
	out[0] = int(-shorts[0])
	out[1] = int(^shorts[1] + 1)
	out[2] = int(int16(-int32(shorts[2])))

	item := items[0]
	out[3] = int(27 + 3*uint64(item.bytes[0]) + 5*uint64(item.bytes[2]))
	out[5] = int(uint64(item.bytes[0]) + 3*uint64(item.bytes[1]) + 5*uint64(item.bytes[2]))
	items[1].bytes = item.bytes

	char := chars[0]
	if char++; chars[1] < char {
		out[4] = 1
	}

	wrapped, _ := twoResults(out[0])
	out[6] = wrapped.N
}

func TestFaultsOfNVIDIAsCompilersAreAvoided(t *testing.T) {
	nvrtctest.Require(t)
	shorts, chars := slices.Repeat([]int16{math.MinInt16}, 3), []int8{math.MaxInt8, -95}
	items := []weighed{{1, [4]uint8{1, 2, 3, 4}}, {}}
	got, want := slices.Repeat([]int{-1}, 7), slices.Repeat([]int{-1}, 7)
	miscompiled(jit.Thread{}, shorts, chars, items, want)
	jit.MustCompile(miscompiled, jit.Unchecked).Launch(gpunb.Threads(1, 1), shorts, chars, items, got)
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Seed 2410 has a loop that NVRTC cut short. With 972 and 973 in one kernel, a dot product of 16-bit values makes
// the assembler overwrite half of n, which shows in p.see(0) on a GPU only.
func TestSeedsThatMetFaults(t *testing.T) {
	compareGenerated(t, [][]int{{972, 973}, {2410}})
}
