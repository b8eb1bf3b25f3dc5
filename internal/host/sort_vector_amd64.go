package host

// partByBit copies n keys, in no fixed order but that those come first for which key^flip lacks bit. It returns their
// number, and the bits in which any two of the n differ. The arrays must not overlap.
//
//go:noescape
func partByBit(to, from *uint32, n int, bit, flip uint32) (zeros int, differing uint32)

// sortNetwork sorts up to 128 keys by key^flip. The masks have one bit for each: low for the first 64, and high for the rest.
// The arrays may be the same.
//
//go:noescape
func sortNetwork(to, from *uint32, low, high uint64, flip uint32)
