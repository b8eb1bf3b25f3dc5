package host

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Sort implements primitive.Set with a radix sort, from the lowest digit up.
func (Primitives) Sort(c *device.Call, job primitive.Sort) {
	bySize(job.KeysIn.Type, sortKeysOf[uint8], sortKeysOf[uint16], sortKeysOf[uint32], sortKeysOf[uint64])(c, job)
}

func sortKeysOf[K word](c *device.Call, job primitive.Sort) {
	if !job.ValuesOut.Exists() {
		sortPairsOf[K, struct{}](c, job)
		return
	}
	bySize(job.ValuesOut.Type, sortPairsOf[K, uint8], sortPairsOf[K, uint16], sortPairsOf[K, uint32], sortPairsOf[K, uint64])(c, job)
}

type pairs struct{ keys, values primitive.Array }

func sortPairsOf[K word, V any](c *device.Call, job primitive.Sort) {
	current, out := pairs{job.KeysIn, job.ValuesIn}, pairs{job.KeysOut, job.ValuesOut}
	spare := pairs{out.keys.Like(c), out.values.Like(c)}
	if out.values.Exists() && !current.values.Exists() {
		// The first pass may write to either side, so the keys join their positions on one of them.
		Primitives{}.Iota(c, out.values)
		if out.keys.Ptr != current.keys.Ptr {
			c.Copy(out.keys.Memory, current.keys.Memory)
		}
		current = out
	}

	p := newPass[K, V](current.keys.Len())
	for shift := job.LowBit; shift < job.HighBit; shift += primitive.DigitBits {
		d := newDigit[K](job, shift)
		if !p.count(elements[K](current.keys), d) {
			continue
		}
		target := spare
		passesLeft := (job.HighBit - shift - 1) / primitive.DigitBits
		if current.keys.Ptr == spare.keys.Ptr || current.keys.Ptr != out.keys.Ptr && passesLeft%2 == 0 {
			target = out
		}
		p.move(target, current, d)
		current = target
	}
	if current.keys.Ptr != out.keys.Ptr {
		c.Copy(out.keys.Memory, current.keys.Memory)
		c.Copy(out.values.Memory, current.values.Memory)
	}
}
