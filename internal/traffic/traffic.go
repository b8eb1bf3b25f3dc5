// Package traffic says what one warp's request to memory costs.
//
// In every function a mask has a bit for each active lane, size is the number of bytes for each lane (1, 2, 4, 8 or
// 16), and the active lanes' addresses are multiples of size.
package traffic

import "math/bits"

const (
	warpSize    = 32
	sectorBytes = 32
)

// Sectors returns the number of 32-byte sectors of global memory that a request touches, and the fewest that its
// distinct bytes could fill.
func Sectors(addresses *[32]uint64, mask uint32, size int) (sectors, least int) {
	var (
		seen    [warpSize]uint64
		touched [warpSize]uint32 // a bit for each byte of the sector
		highest uint64
	)
	laneBytes := uint32(1)<<size - 1
	for ; mask != 0; mask &= mask - 1 {
		address := addresses[bits.TrailingZeros32(mask)%warpSize]
		sector := address / sectorBytes
		at := -1
		if sector <= highest { // addresses mostly rise with the lane, and then there is nothing to search
			for at = sectors - 1; at >= 0 && seen[at] != sector; {
				at--
			}
		}
		if at < 0 {
			at, highest = sectors, max(highest, sector)
			seen[at] = sector
			sectors++
		}
		touched[at] |= laneBytes << (address % sectorBytes)
	}
	distinct := 0
	for _, bytes := range touched[:sectors] {
		distinct += bits.OnesCount32(bytes)
	}
	return sectors, (distinct + sectorBytes - 1) / sectorBytes
}
