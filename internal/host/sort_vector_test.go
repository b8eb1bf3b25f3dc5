package host

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The lengths cover every mask of the network, and every number of odd keys in a partition.
func TestVectorsSortEveryLengthAndStayInside(t *testing.T) {
	if !hasAVX512 {
		t.Skip("this processor lacks AVX-512")
	}
	const margin = networkKeys
	r := rand.New(rand.NewPCG(1, 2))
	for name, shape := range keyShapes {
		for n := 1; n <= 5*networkKeys; n++ {
			flip := []uint32{0, 1 << 31, math.MaxInt32, math.MaxUint32}[r.IntN(4)]
			before := make([]uint32, margin+n+margin)
			for i := range before {
				before[i] = uint32(shape(r, i, len(before)) >> 32)
			}
			want := slices.Clone(before)
			slices.SortFunc(want[margin:margin+n], func(a, b uint32) int { return cmp.Compare(a^flip, b^flip) })

			v := vectorSorter{out: slices.Clone(before), spare: slices.Clone(before), flip: flip}
			v.sortByBits(v.out, margin, margin+n, math.MaxUint32)
			if !slices.Equal(v.out, want) {
				t.Fatalf("%d %s keys, flip %#x: got %x, want %x", n, name, flip, v.out, want)
			}
			if copy(v.spare[margin:], before[margin:margin+n]); !slices.Equal(v.spare, before) {
				t.Fatalf("%d %s keys: spare changed outside them", n, name)
			}
		}
	}
}
