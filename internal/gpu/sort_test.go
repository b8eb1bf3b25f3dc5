package gpu

import (
	"flag"
	"testing"

	"github.com/gpunb/gpunb/internal/cpu"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
	"github.com/gpunb/gpunb/internal/primitive"
)

var everySort = flag.Bool("every-sort", false, "compile the sort for every width of key and value, and every class of length")

func TestSortTilesFitEveryCard(t *testing.T) {
	for _, card := range []driver.Properties{t4, a100, l4, h100} {
		for _, keyBytes := range []int{1, 2, 4, 8} {
			for _, valueBytes := range []int{0, 1, 2, 4, 8} {
				for _, n := range []int{1, 1 << 20, 1 << 22, 1 << 24, 1<<30 - 1, 1 << 33} {
					tile := chooseTile(&card, n, keyBytes, valueBytes)
					padded := ceilDiv(n, max(tile.size(), 1)) * tile.size()
					if tile.rows < 4 || tile.size() >= 1<<15 || tile.sharedBytes()+reservedShared > card.MaxSharedPerBlock || tile.countBytes == 4 && padded >= 1<<30 {
						t.Errorf("sm_%d, n = %d: tile %+v with %d shared bytes", card.Arch, n, tile, tile.sharedBytes())
					}
				}
			}
		}
	}
}

func TestSortsCompileAndFit(t *testing.T) {
	compileAndFit(t, func(set Primitives, c *device.Call) {
		ints, floats, doubles := arrayOf[uint32](t, manyElements), arrayOf[float32](t, manyElements), arrayOf[float64](t, manyElements)
		few, many := arrayOf[float64](t, 100), arrayOf[int8](t, 1<<32+5)
		for _, pair := range [][2]primitive.Array{{ints}, {ints, ints}, {floats, doubles}, {doubles}, {few, few}, {many}} {
			sortEach(set, c, pair[0], pair[1])
		}
	})
}

func sortEach(set Primitives, c *device.Call, keys primitive.Array, values ...primitive.Array) {
	for _, v := range values {
		set.Sort(c, primitive.Sort{KeysOut: keys, KeysIn: keys, ValuesOut: v, ValuesIn: v, HighBit: 8 * keys.Type.Size})
	}
}

// The sort's kernels are at the limit of a thread's registers, where ptxas has failed on single instances.
func TestEverySortCompiles(t *testing.T) {
	if !*everySort {
		t.Skip("this takes minutes; run it with -every-sort after changing the sort's kernels")
	}
	compileAndFit(t, func(set Primitives, c *device.Call) {
		for _, n := range []int{100, 6000, 50_000, 1_000_000, 4_000_000, 1 << 27, 1 << 29, 1 << 31} {
			words := []primitive.Array{arrayOf[uint8](t, n), arrayOf[uint16](t, n), arrayOf[uint32](t, n), arrayOf[uint64](t, n)}
			for _, keys := range append(words[:4:4], arrayOf[float32](t, n), arrayOf[float64](t, n)) {
				sortEach(set, c, keys, append(words[:4:4], primitive.Array{})...)
			}
		}
	})
}

// countingCard adds up what is allocated.
type countingCard struct {
	*paperCard
	allocated int
}

func (c *countingCard) Alloc(size int) (driver.Memory, error) {
	c.allocated += size
	return c.paperCard.Alloc(size)
}

func TestSortBorrowsOneCopyAndLittleMore(t *testing.T) {
	t.Parallel()
	nvrtctest.Require(t)
	for _, n := range []int{20_000, 1_800_001, 6_214_149, 1<<24 + 1, 1<<28 + 1, 1<<32 + 5} {
		for _, keys := range []primitive.Array{arrayOf[uint8](t, n), arrayOf[uint32](t, n)} {
			card := &countingCard{paperCard: &paperCard{Driver: cpu.New("cpu"), t: t, properties: h100}}
			device.New(card).Do("test", nil, func(c *device.Call) { sortEach(Primitives{}, c, keys, primitive.Array{}) })
			if limit := keys.Size + keys.Size/10 + 8<<20; card.allocated > limit || card.allocated < keys.Size {
				t.Errorf("%d keys in %d bytes borrow %d", n, keys.Size, card.allocated)
			}
		}
	}
}
