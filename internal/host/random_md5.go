package host

import (
	"math/bits"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// This file must match kernels/rand_md5.cu bit for bit.

// RandMD5 implements primitive.Set.
func (Primitives) RandMD5(_ *device.Call, job primitive.RandMD5) {
	out := elements[uint32](job.Out)
	parallel.For((len(out)+3)/4, grain/16, func(lo, hi int) {
		message := [16]uint32{3: 0x80000000, 7: uint32(job.GroupLanes()), 15: 128}
		for i := range message {
			message[i] ^= job.Seed
		}
		for lane := lo; lane < hi; lane++ {
			message[0], message[4] = uint32(lane%primitive.MD5Group)^job.Seed, uint32(lane/primitive.MD5Group)^job.Seed
			words := hashLikeMD5(&message)
			copy(out[4*lane:], words[:])
		}
	})
}

// hashLikeMD5 is CUDPP's hash. Unlike MD5 it adds no constants, and its fourth round mixes as its second does.
// A step turns the state (a, b, c, d) into (b, c, d, x), so after four steps each name is back in its place.
func hashLikeMD5(w *[16]uint32) [4]uint32 {
	const a0, b0, c0, d0 = 0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476
	var a, b, c, d uint32 = a0, b0, c0, d0
	for i := 0; i < 16; i += 4 {
		a = b + bits.RotateLeft32(a+w[i&15]+pickBits(b, c, d), 7)
		b = c + bits.RotateLeft32(b+w[(i+1)&15]+pickBits(c, d, a), 12)
		c = d + bits.RotateLeft32(c+w[(i+2)&15]+pickBits(d, a, b), 17)
		d = a + bits.RotateLeft32(d+w[(i+3)&15]+pickBits(a, b, c), 22)
	}
	for i := 1; i < 1+5*16; i += 5 * 4 {
		a = b + bits.RotateLeft32(a+w[i&15]+pickBits(d, b, c), 5)
		b = c + bits.RotateLeft32(b+w[(i+5)&15]+pickBits(a, c, d), 9)
		c = d + bits.RotateLeft32(c+w[(i+10)&15]+pickBits(b, d, a), 14)
		d = a + bits.RotateLeft32(d+w[(i+15)&15]+pickBits(c, a, b), 20)
	}
	for i := 5; i < 5+3*16; i += 3 * 4 {
		a = b + bits.RotateLeft32(a+w[i&15]+(b^c^d), 4)
		b = c + bits.RotateLeft32(b+w[(i+3)&15]+(c^d^a), 11)
		c = d + bits.RotateLeft32(c+w[(i+6)&15]+(d^a^b), 16)
		d = a + bits.RotateLeft32(d+w[(i+9)&15]+(a^b^c), 23)
	}
	for i := 0; i < 7*16; i += 7 * 4 {
		a = b + bits.RotateLeft32(a+w[i&15]+pickBits(d, b, c), 6)
		b = c + bits.RotateLeft32(b+w[(i+7)&15]+pickBits(a, c, d), 10)
		c = d + bits.RotateLeft32(c+w[(i+14)&15]+pickBits(b, d, a), 15)
		d = a + bits.RotateLeft32(d+w[(i+21)&15]+pickBits(c, a, b), 21)
	}
	return [4]uint32{a + a0, b + b0, c + c0, d + d0}
}

// pickBits takes each bit from ones where the mask has a 1, and otherwise from zeros.
func pickBits(mask, ones, zeros uint32) uint32 { return zeros ^ mask&(ones^zeros) }
