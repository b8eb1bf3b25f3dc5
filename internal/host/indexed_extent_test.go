package host

import (
	"slices"
	"testing"
)

func TestExtentSeesAnIndexInAnyPlace(t *testing.T) {
	if !hasAVX2 {
		t.Skip("this processor checks indices without extents")
	}
	testExtent[uint32](t, 0, 1<<31, 1<<32-1)
	testExtent[uint64](t, 0, 1<<31, 1<<32, 1<<64-1)
}

func testExtent[I uint32 | uint64](t *testing.T, odd ...I) {
	for _, n := range []int{15, 16, 53, 1<<14 + 35} {
		indices := slices.Repeat([]I{100}, n)
		order := arrayOf(t, indices)
		for at := max(0, n-60); at < n; at++ {
			for _, value := range odd {
				indices[at] = value
				if got, want := extentOf[I](order, 0, n), (extent{uint64(min(value, 100)), uint64(max(value, 100))}); got != want {
					t.Fatalf("%T %d at %d of %d: got %v, want %v", value, value, at, n, got, want)
				}
			}
			indices[at] = 100
		}
	}
}

// Parts that share even one target must not be written at the same time, or the earlier value could win.
func TestPartsThatTouchAreNotApart(t *testing.T) {
	for _, test := range []struct {
		extents []extent
		want    bool
	}{
		{nil, false},
		{[]extent{{0, 4}, {5, 9}}, true},
		{[]extent{{5, 9}, {0, 4}}, true},
		{[]extent{{0, 5}, {5, 9}}, false},
		{[]extent{{5, 9}, {0, 5}}, false},
		{[]extent{{0, 4}, {10, 20}, {2, 3}}, false},
	} {
		if got := apart(test.extents); got != test.want {
			t.Errorf("apart(%v) = %v", test.extents, got)
		}
	}
}
