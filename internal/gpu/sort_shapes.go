package gpu

import (
	"math/bits"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/primitive"
)

const (
	digits = 1 << primitive.DigitBits

	// noValues is the length of the arrays that only pairs need, in a sort of keys alone.
	noValues = 16
)

// sortShape is the share of a sort that one block takes: a tile of sortPass, or a group of sortGroups.
type sortShape struct {
	threads, rows, blocksPerProcessor int
	keyBytes, valueBytes              int
}

func (s sortShape) size() int { return s.threads * s.rows }

func (s sortShape) placesBytes() int { return s.threads / lanes * digits * 4 }

func (s sortShape) valuesBytes() int { return max(s.size()*s.valueBytes, noValues) }

func (s sortShape) fits(card *driver.Properties, sharedBytes int) bool {
	return sharedBytes+reservedShared <= card.MaxSharedPerBlock/s.blocksPerProcessor
}

type sortTile struct {
	sortShape
	countBytes int
}

// chooseTile returns the largest tile that fits in registers and shared memory, and of which n gives most processors one.
func chooseTile(card *driver.Properties, n, keyBytes, valueBytes int) sortTile {
	// Each shape has 128 registers for each thread, and the rows that were fastest within them on an H100.
	t := sortTile{sortShape{256, 72, 2, keyBytes, valueBytes}, 4}
	if valueBytes > 0 {
		t.rows = 48
	}
	if keyBytes == 8 {
		t.rows = t.rows * 5 / 9
	}
	const largestTile = 1 << 15
	if n+largestTile >= 1<<30 { // two bits of a word in digit_chain.cuh are its state
		t.countBytes = 8
	}
	// Out of the cache, long runs matter more to pairs than a second block does.
	pairsOutgrowCache := valueBytes > 0 && n*(keyBytes+valueBytes) > 2*card.L2Bytes
	chainOverATenth := 10*t.countBytes*digits > t.size()*keyBytes // of the keys' own memory
	if pairsOutgrowCache || chainOverATenth {
		t.threads, t.rows, t.blocksPerProcessor = 512, min(t.rows, 48), 1
	}
	for !t.fits(card, t.sharedBytes()) {
		t.rows--
	}
	for _, rows := range []int{32, 12} {
		if n < t.size()*card.Processors*3/4 {
			t.threads, t.rows, t.blocksPerProcessor = 256, min(t.rows, rows), 2
		}
	}
	return t
}

// sharedBytes is the size of SortStorage in radix_sort.cu, which checks it.
func (t sortTile) sharedBytes() int {
	// As in tile_pieces.cuh, with the room of one more piece for their count.
	pieceWidth := (t.size()/digits/lanes + 1) * lanes
	pieces, warpTotals := (2*digits+t.size()/pieceWidth+1)*2*t.countBytes, digits/lanes*t.countBytes
	return t.size()*t.keyBytes + t.valuesBytes() + t.placesBytes() + pieces + warpTotals
}

type sortGroup struct {
	sortShape
	binBits int
}

// groupRows leaves an eighth to spare when a group has a power of two of keys on average.
const groupRows = 18

// largeGroup takes a whole processor.
func largeGroup(card *driver.Properties, keyBytes, valueBytes int) sortGroup {
	g := sortGroup{sortShape{1024, groupRows, 1, keyBytes, valueBytes}, 13}
	if card.MaxSharedPerBlock < 128<<10 {
		g.threads, g.binBits = 512, 12
	}
	return g.fitted(card)
}

// singleGroup returns the shape in which one block sorts n keys, unless they are more than its size.
func singleGroup(card *driver.Properties, n, keyBytes, valueBytes int) sortGroup {
	// Fewer warps get through each step sooner.
	g := sortGroup{sortShape{512, 10, 1, keyBytes, valueBytes}, 12}
	if g = g.fitted(card); n <= g.size() {
		return g
	}
	return largeGroup(card, keyBytes, valueBytes)
}

// chooseGroup returns the shape for groups of about so many keys. Where several blocks share a processor,
// one computes while another waits for memory.
func chooseGroup(card *driver.Properties, keys, keyBytes, valueBytes int) sortGroup {
	g := sortGroup{sortShape{512, groupRows, 2, keyBytes, valueBytes}, 12}
	if keyBytes+valueBytes <= 4 {
		g.blocksPerProcessor = 3
	}
	if g = g.fitted(card); g.rows >= groupRows/2 && g.holds(keys) {
		return g
	}
	return largeGroup(card, keyBytes, valueBytes)
}

func (g sortGroup) fitted(card *driver.Properties) sortGroup {
	for g.rows > 0 && !g.fits(card, g.sharedBytes()) {
		g.rows--
	}
	return g
}

// holds reports whether buckets of so many keys on average will fit, for all that chance does to their sizes.
func (g sortGroup) holds(keys int) bool { return keys <= g.size()*15/16 }

// sharedBytes is the size of GroupStorage in group.cuh, which sortGroups checks.
func (g sortGroup) sharedBytes() int {
	origins := 2 * noValues
	if g.valueBytes > 0 {
		origins = 2 * (g.size() + lanes)
	}
	bins, perWarp := 4*(1<<g.binBits+lanes), (8+4)*g.threads/lanes
	return (g.size()+lanes)*g.keyBytes + g.valuesBytes() + origins + max(bins, g.placesBytes()) + perWarp
}

// chooseBucketBits returns how many top bits countBuckets counts: enough that buckets have room to be several times
// the average, as far as its counters fit in shared memory.
func chooseBucketBits(card *driver.Properties, n int) int {
	const averageKeys = 2048
	count := min(max(bits.Len(uint((n-1)/averageKeys)), bits.Len(countThreads-1)), 2*primitive.DigitBits)
	for bucketBytes(count)+reservedShared > card.MaxSharedPerBlock {
		count--
	}
	return count
}

// bucketBytes is the shared memory that countBuckets asks for.
func bucketBytes(bits int) int { return 4 * (1<<bits + 1<<bits/lanes + 1) }
