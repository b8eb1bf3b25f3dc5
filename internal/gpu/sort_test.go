package gpu

import (
	"testing"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/primitive"
)

func TestSortTilesFitEveryCard(t *testing.T) {
	for _, card := range []driver.Properties{t4, a100, l4, h100} {
		for _, keyBytes := range []int{1, 2, 4, 8} {
			for _, valueBytes := range []int{0, 1, 2, 4, 8} {
				for _, n := range []int{1, 1 << 24, 1<<30 - 1, 1 << 33} {
					tile := chooseTile(&card, n, keyBytes, valueBytes)
					padded := ceilDiv(n, max(tile.size(), 1)) * tile.size()
					if tile.rows < 4 || tile.sharedBytes() > card.MaxSharedPerBlock || tile.countBytes == 4 && padded >= 1<<30 {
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
			keys, values := pair[0], pair[1]
			set.Sort(c, primitive.Sort{KeysOut: keys, KeysIn: keys, ValuesOut: values, ValuesIn: values, HighBit: 8 * keys.Type.Size})
		}
	})
}
