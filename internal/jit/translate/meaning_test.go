package translate_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
)

func TestMeaning(t *testing.T) {
	src := read(t, "meaning_kernels_test.go")
	edges := []int{0, 1, -1, 2, 7, 12, 33, 64, -128, 65535, math.MinInt32, math.MaxInt64, math.MinInt64, 0x1234_5678_9abc_def2}
	for name, kernel := range map[string]func(jit.Thread, int, int, []int){
		"integers": integers, "bitCounts": bitCounts, "control": control, "ordering": ordering, "values": values, "names": names, "floats": floats,
	} {
		t.Run(name, func(t *testing.T) {
			// One thread takes each pair of numbers.
			const each = 180
			driver := fmt.Sprintf("\nfunc all(t jit.Thread, edges, out []int) {\n\ti, n := t.Global(), len(edges)\n\t"+
				"%s(t, edges[i/n], edges[i%%n], out[i*%[2]d:(i+1)*%[2]d])\n}\n", name, each)
			n := len(edges)
			want := make([]int, n*n*each)
			for i := range n * n {
				kernel(jit.Thread{}, edges[i/n], edges[i%n], want[i*each:(i+1)*each])
			}
			for _, unchecked := range []bool{false, true} {
				out := translated(t, src+driver, "all", unchecked)
				got := make([]int, len(want))
				compiled(t, out).Kernel(out.Kernel).Launch(gpunb.Threads(n*n, n*n), edges, n, got, len(got))
				for at := range want {
					if i := at / each; got[at] != want[at] {
						t.Fatalf("with a = %d, b = %d, out[%d] is %d, but %d in Go\n%s", edges[i/n], edges[i%n], at%each, got[at], want[at], out.CUDA)
					}
				}
			}
		})
	}
}
