package gpunb_test

import (
	"crypto/sha256"
	"fmt"
	"math/bits"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
)

// plainMD5 is CUDPP's generator, a step at a time.
func plainMD5(out []uint32, seed uint32) {
	rotations := [4][4]int{{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}}
	initial := [4]uint32{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}
	lanes := (len(out) + 3) / 4
	group := min(128, lanes)
	for lane := range lanes {
		w := [16]uint32{0: uint32(lane % group), 3: 0x80000000, 4: uint32(lane / group), 7: uint32(group), 15: 128}
		a, b, c, d := initial[0], initial[1], initial[2], initial[3]
		for i := range 64 {
			f, word := b&d|c&^d, 7*i
			switch i / 16 {
			case 0:
				f, word = b&c|^b&d, i
			case 1:
				word = 5*i + 1
			case 2:
				f, word = b^c^d, 3*i+5
			}
			a, b, c, d = b, c, d, b+bits.RotateLeft32(a+f+(w[word%16]^seed), rotations[i/16][i%4])
		}
		copy(out[4*lane:], []uint32{a + initial[0], b + initial[1], c + initial[2], d + initial[3]})
	}
}

// These are of CUDPP's own regression files.
func TestConformanceRandMD5Digests(t *testing.T) {
	for n, want := range map[int]string{39: "342ea48e64ce8a8b", 512: "b1a75ae3dbb9f0a7", 1025: "771f56d9d18d7955", 65536: "532cb0eed77328eb"} {
		digest := sha256.Sum256(rawBytes(gpunb.RandMD5(n, 9999).Download()))
		if got := fmt.Sprintf("%x", digest[:8]); got != want {
			t.Errorf("n = %d: the SHA-256 starts with %s, want %s", n, got, want)
		}
	}
}

func checkMD5(t tester, n int, seed uint32) {
	r, want := seeded(uint64(seed)), make([]uint32, n)
	out := fence(r, anyBits[uint32](r, n))
	gpunb.RandMD5(n, seed, gpunb.Into(out.Array))
	plainMD5(want, seed)
	wantBits(t, "RandMD5", out.result(t), want)
}

func TestConformanceRandMD5(t *testing.T) {
	t.Parallel()
	for _, n := range append([]int{0, 1, 507, 508, 509}, cudppSizes...) {
		if n <= sized(1<<21, 1<<16) {
			checkMD5(t, n, uint32(n))
		}
	}
	rapid.Check(t, func(t *rapid.T) { checkMD5(t, lengths.Draw(t, "n"), drawRandom(t).Uint32()) })
	wantRefusal(t, func() { gpunb.RandMD5(-1, 0) }, "the length is -1")
	wantRefusal(t, func() { gpunb.RandMD5(2, 0, gpunb.Into(upload[int32](0, 0))) }, "2 int32", "2 uint32")
}

func TestEveryKernelRandMD5(t *testing.T) {
	needOurKernels(t)
	checkMD5(t, 1027, 1)
}
