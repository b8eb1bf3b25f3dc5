// Package traffic says what one warp's request to memory costs.
//
// In every function a mask has a bit for each active lane, size is the number of bytes for each lane (1, 2, 4, 8 or
// 16), and the active lanes' addresses are multiples of size.
package traffic

import (
	"math/bits"
	"slices"
)

const (
	warpSize    = 32
	sectorBytes = 32
)

// Sectors returns the number of 32-byte sectors of global memory that a request touches, and the fewest that its
// distinct bytes could fill.
func Sectors(addresses *[32]uint64, mask uint32, size int) (sectors, least int) {
	sectors, distinct, rising := countRising(addresses, mask)
	if !rising {
		sectors, distinct = countAny(addresses, mask)
	}
	return sectors, (distinct*size + sectorBytes - 1) / sectorBytes
}

// countRising is the quick count of sectors and distinct addresses, for the usual request whose addresses never fall.
func countRising(addresses *[32]uint64, mask uint32) (sectors, distinct int, rising bool) {
	if mask == 0 {
		return 0, 0, true
	}
	previous := addresses[bits.TrailingZeros32(mask)%warpSize]
	sectors, distinct = 1, 1
	for lane, address := range addresses {
		if mask>>lane&1 == 0 || address == previous {
			continue
		}
		if address < previous {
			return 0, 0, false
		}
		if address^previous >= sectorBytes {
			sectors++
		}
		distinct++
		previous = address
	}
	return sectors, distinct, true
}

func countAny(addresses *[32]uint64, mask uint32) (sectors, distinct int) {
	var (
		seen   [warpSize]uint64
		starts [warpSize]uint32 // a bit for each byte of the sector where an access starts
	)
	for ; mask != 0; mask &= mask - 1 {
		address := addresses[bits.TrailingZeros32(mask)%warpSize]
		at := slices.Index(seen[:sectors], address/sectorBytes)
		if at < 0 {
			at, seen[sectors] = sectors, address/sectorBytes
			sectors++
		}
		starts[at] |= 1 << (address % sectorBytes)
	}
	for _, bytes := range starts[:sectors] {
		distinct += bits.OnesCount32(bytes)
	}
	return sectors, distinct
}
