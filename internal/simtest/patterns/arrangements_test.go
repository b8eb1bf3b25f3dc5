package patterns

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gpunb/gpunb/internal/traffic"
)

const (
	batchSize = 16
	slotCount = 256
	idle      = -1
)

var accessNames = []string{traffic.Load: "load", traffic.Store: "store", traffic.Atomic: "atomic"}

// arrangement gives each lane's element of a shared array, or idle.
type arrangement [32]int32

// batch is the requests of one launch of the kernel in arrangements.cu.
type batch struct {
	access       traffic.Access
	size         int
	arrangements [batchSize]arrangement
}

func (b *batch) name(i int) string {
	return fmt.Sprintf("%d: %s of %d", i, accessNames[b.access], b.size)
}

func TestPassesEqualTheCards(t *testing.T) {
	recorded := readRecord(t, arrangementsFile)
	for i, b := range drawBatches() {
		var wavefronts, conflicts int
		for _, a := range b.arrangements {
			var (
				addresses [32]uint64
				mask      uint32
			)
			for lane, slot := range a {
				if slot != idle {
					addresses[lane] = uint64(int(slot) * b.size)
					mask |= 1 << lane
				}
			}
			passes, least := traffic.Passes(&addresses, mask, b.size, b.access)
			wavefronts += passes
			conflicts += passes - least
		}
		if card := recorded[b.name(i)]; wavefronts != card["wavefronts"] || conflicts != card["bank conflicts"] {
			t.Errorf("batch %s: got %d passes with %d conflicts, and the card had %v", b.name(i), wavefronts, conflicts, card)
		}
	}
}

// drawBatches always returns the same batches. A change to them needs a new record.
func drawBatches() (all []batch) {
	r := rand.New(rand.NewPCG(2, 0))
	for access, sizes := range [][]int{
		// Wide accesses have the most rules, so they come more often.
		traffic.Load: {1, 2, 4, 8, 8, 8, 8, 16, 16, 16, 16}, traffic.Store: {1, 2, 4, 8, 8, 16, 16}, traffic.Atomic: {4, 8},
	} {
		for _, size := range sizes {
			for range 8 {
				b := batch{access: traffic.Access(access), size: size}
				for i := range b.arrangements {
					b.arrangements[i] = drawArrangement(r)
				}
				all = append(all, b)
			}
		}
	}
	return all
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// drawArrangement favours lanes that share elements in regular ways, and near misses of those.
func drawArrangement(r *rand.Rand) (a arrangement) {
	stride, spread := pick[int32](r, 1, 1, 1, 2, 3, 4, 8, 16, 32), pick[int32](r, 0, 0, 0, 2, 4, 16, 64, slotCount)
	sameAcross := func() int { return pick(r, 0, 0, 1, 1, 2, 2, 3, 4, 8, 16, 31, r.IntN(32)) } // bits of the lane number
	halves := [2]int{sameAcross(), sameAcross()}
	if r.IntN(4) > 0 {
		halves[1] = halves[0]
	}
	next := pick(r, 0, 0, r.Int32N(32))
	for lane := range a {
		switch leader := lane &^ halves[lane/16]; {
		case leader != lane:
			a[lane] = a[leader]
		case spread > 0:
			a[lane] = r.Int32N(spread) * stride % slotCount
		default:
			a[lane] = next * stride % slotCount
			next++
		}
	}
	if r.IntN(8) == 0 {
		a[r.IntN(32)] = r.Int32N(slotCount)
	}
	const all = ^uint32(0)
	active := pick(r, all, all, all, all, all, all>>r.IntN(32), all<<r.IntN(32), r.Uint32(), r.Uint32()&r.Uint32()&r.Uint32(),
		pick[uint32](r, 0xff, 0xffff, 0xff00ff, 0xff0000ff, 0xffff00, 0x55555555, 0x33333333, 0x99999999, 0x11111111, 0x0f0f0f0f))
	if active == 0 {
		active = 1
	}
	for lane := range a {
		if active>>lane&1 == 0 {
			a[lane] = idle
		}
	}
	return a
}
