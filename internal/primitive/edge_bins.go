package primitive

import (
	"math"

	"github.com/gpunb/gpunb/internal/element"
)

// EdgeBins puts x in the last bin whose edge is not above it. It must match kernels/bins.cuh.
//
// An edge takes a division, so a product guesses the bin first. The guess is never too low, and only one that falls just
// past an edge can be too high. How the product is rounded or fused therefore changes no count.
type EdgeBins struct {
	// The values that count are in [First, End).
	First, End float64
	// Edge i is (Start + Width*i) / Divisor, then rounded to float32 if Single.
	Start, Width, Divisor float64
	Single                bool
	// The guess is x*Scale + Offset - GuessBase.
	Scale, Offset float64
	// If the guess's fraction, in GuessPlaces bits, is below Doubt, it may be up to Reach bins too high.
	Doubt, Reach uint64
}

// The bits of a float64 from GuessBase to twice that hold a whole part of 32 bits, and GuessPlaces of fraction.
const (
	GuessBase   = 1 << 32
	GuessPlaces = 20
)

// NewEdgeBins returns the rule for elements of type t, or nil if none lies in [lo, hi).
func NewEdgeBins(t *element.Type, bins int, lo, hi float64) *EdgeBins {
	e := &EdgeBins{First: lo, End: hi, Single: t.Class == element.Float && t.Size == 4}
	count, largest := float64(bins), max(-lo, hi)
	slip := largest*0x1p-47 + 0x1p-1072 // more than an edge and a guess can be off, together
	if e.Single {
		e.First, e.End = max(float64(float32(lo)), -math.MaxFloat32), float64(float32(hi))
		slip += largest*0x1p-24 + 0x1p-149
	}
	if e.First >= e.End {
		return nil
	}
	shrink := 1.0
	if largest > 0x1p900 { // lo*bins could overflow
		shrink = 0x1p-64
	}
	lo, hi = float64(lo*shrink), float64(hi*shrink)
	e.Start, e.Width, e.Divisor = lo*count, hi-lo, count*shrink

	e.Scale = e.Divisor / e.Width
	margin := slip*e.Scale + 4.0/(1<<GuessPlaces)
	e.Offset = GuessBase + margin - e.Start/e.Width
	if margin > count/4 { // the range holds so few floats that a guess is of no use
		e.Scale, e.Offset, margin = 0, GuessBase+count, count
	}
	e.Doubt, e.Reach = uint64(min(2*margin, 1)*(1<<GuessPlaces))+1, uint64(2*margin)+1
	return e
}

// Edge returns the lowest value of a bin.
func (e *EdgeBins) Edge(bin uint64) float64 {
	// The conversion rounds the product; without it Go may fuse that with the sum.
	edge := (e.Start + float64(e.Width*float64(int64(bin)))) / e.Divisor
	if e.Single {
		return float64(float32(edge))
	}
	return edge
}

// Search returns the bin of x, which lies in [First, End) and belongs below the bin that was guessed.
func (e *EdgeBins) Search(x float64, guess, bins uint64) uint64 {
	low, high := guess-min(guess, e.Reach), min(guess, bins)
	for low+1 < high {
		if middle := (low + high) / 2; e.Edge(middle) <= x {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
