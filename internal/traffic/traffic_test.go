package traffic

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Package simtest/patterns holds these functions to a card's counters.

const wholeWarp = ^uint32(0)

// lanes gives runs of share lanes one address each, stride bytes apart.
func lanes(first, stride, share int) (addresses *[32]uint64) {
	addresses = new([32]uint64)
	for lane := range addresses {
		addresses[lane] = uint64(first + lane/share*stride)
	}
	return addresses
}

func TestSectorsEqualACountOfBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 5000 {
		size, spread, mask := 1<<r.IntN(5), uint64(1)<<r.IntN(12), r.Uint32()>>r.IntN(33)
		var addresses [32]uint64
		bytes, touched := map[uint64]bool{}, map[uint64]bool{}
		for lane := range addresses {
			addresses[lane] = r.Uint64N(spread) * uint64(size)
		}
		if r.IntN(2) == 0 {
			slices.Sort(addresses[:])
		}
		for lane := range addresses {
			for i := range uint64(size) * uint64(mask>>lane&1) {
				bytes[addresses[lane]+i], touched[(addresses[lane]+i)/32] = true, true
			}
		}
		if sectors, least := Sectors(&addresses, mask, size); sectors != len(touched) || least != (len(bytes)+31)/32 {
			t.Fatalf("size %d, mask %#x, %v: got %d and %d for %d bytes in %d sectors",
				size, mask, addresses, sectors, least, len(bytes), len(touched))
		}
	}
}

func TestPasses(t *testing.T) {
	for _, c := range []struct {
		name          string
		addresses     *[32]uint64
		mask          uint32
		size          int
		access        Access
		passes, least int
	}{
		{"no lanes", lanes(0, 4, 1), 0, 4, Load, 0, 0},
		{"a row", lanes(4, 4, 1), wholeWarp, 4, Load, 1, 1},
		{"a column", lanes(0, 128, 1), wholeWarp, 4, Store, 32, 1},
		{"a padded column", lanes(0, 132, 1), wholeWarp, 4, Store, 1, 1},
		{"bytes of one word", lanes(0, 1, 1), wholeWarp, 1, Store, 1, 1},
		{"a broadcast", lanes(8, 0, 1), wholeWarp, 4, Load, 1, 1},
		{"atomics on one word", lanes(8, 0, 1), wholeWarp, 4, Atomic, 32, 1},
		{"doubles", lanes(0, 8, 1), wholeWarp, 8, Load, 2, 2},
		{"doubles loaded in pairs", lanes(0, 8, 2), wholeWarp, 8, Load, 1, 1},
		{"doubles stored in pairs", lanes(0, 8, 2), wholeWarp, 8, Store, 2, 2},
		{"every other float4 in a quarter", lanes(0, 32, 1), 0xff, 16, Load, 2, 1},
	} {
		if passes, least := Passes(c.addresses, c.mask, c.size, c.access); passes != c.passes || least != c.least {
			t.Errorf("%s: got %d and %d, want %d and %d", c.name, passes, least, c.passes, c.least)
		}
	}
}

func BenchmarkSectors(b *testing.B) {
	addresses := lanes(256, 4, 1)
	b.ReportAllocs()
	for b.Loop() {
		Sectors(addresses, wholeWarp, 4)
	}
}

func BenchmarkPasses(b *testing.B) {
	addresses := lanes(256, 4, 1)
	b.ReportAllocs()
	for b.Loop() {
		Passes(addresses, wholeWarp, 4, Load)
	}
}
