package traffic

import "math/bits"

// Access is what a request does to shared memory.
type Access uint8

// The accesses.
const (
	Load Access = iota
	Store
	Atomic
)

const (
	banks     = 32
	bankBytes = 4
)

// Passes returns the number of passes over the banks of shared memory that a request needs, and the number that it would
// need if no lanes met in a bank. The difference is its bank conflicts, as an H100's counters give them.
//
// The warp is served in groups of lanes that can take 128 bytes: whole, in halves for 8 bytes a lane, and in quarters
// for 16. Only lanes of one group can conflict.
func Passes(addresses *[32]uint64, mask uint32, size int, access Access) (passes, least int) {
	if size <= bankBytes && mask != 0 && banksApart(addresses, mask, access) {
		return 1, 1
	}
	width := max(size, bankBytes)
	lanes := banks * bankBytes / width
	if access == Load && lanes < warpSize && (inPairs(addresses, mask, 1) || inPairs(addresses, mask, 2)) {
		lanes *= 2
	}
	for first := 0; first < warpSize; first += lanes {
		if group := mask & (uint32(uint64(1)<<lanes-1) << first); group != 0 {
			passes += deepestBank(addresses, group, width, access)
			least++
		}
	}
	return passes, least
}

// banksApart is a quick check for the usual request, where no bank is asked for two things.
func banksApart(addresses *[32]uint64, mask uint32, access Access) bool {
	var (
		used  uint32
		words [banks]uint64
	)
	for lane, address := range addresses {
		if mask>>lane&1 == 0 {
			continue
		}
		word := address / bankBytes
		bank := word % banks
		if used>>bank&1 != 0 && (words[bank] != word || access == Atomic) {
			return false
		}
		used |= 1 << bank
		words[bank] = word
	}
	return true
}

// inPairs reports whether every lane has the address of its partner, lane^distance, wherever both are active. A wide
// load then delivers one value to each pair, so that its groups can have twice the lanes.
func inPairs(addresses *[32]uint64, mask uint32, distance int) bool {
	for rest := mask; rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros32(rest) % warpSize
		if partner := lane ^ distance; mask>>partner&1 != 0 && addresses[lane] != addresses[partner] {
			return false
		}
	}
	return true
}

// deepestBank returns the most accesses that a group of lanes makes to one bank. Lanes that load or store the same word
// share an access.
func deepestBank(addresses *[32]uint64, group uint32, width int, access Access) int {
	var (
		owners [banks]uint32 // the lanes that have an access of their own
		depth  = 1
		shift  = bits.TrailingZeros(uint(width))
	)
	for ; group != 0; group &= group - 1 {
		lane := bits.TrailingZeros32(group) % warpSize
		word := addresses[lane] >> shift
		bank := &owners[word<<shift/bankBytes%banks]
		others := *bank
		for others != 0 && (access == Atomic || addresses[bits.TrailingZeros32(others)%warpSize]>>shift != word) {
			others &= others - 1
		}
		if others == 0 {
			*bank |= 1 << lane
			depth = max(depth, bits.OnesCount32(*bank))
		}
	}
	return depth
}
