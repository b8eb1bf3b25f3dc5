#include "textflag.h"

DATA laneNumbers<>+0(SB)/8, $0x0706050403020100
DATA laneNumbers<>+8(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL laneNumbers<>(SB), RODATA|NOPTR, $16

// PARTNERS makes the permutation in which lane i reads lane i^bits.
#define PARTNERS(bits, into) \
	VPMOVZXBD    laneNumbers<>(SB), into; \
	MOVL         $bits, AX; \
	VPBROADCASTD AX, Z14; \
	VPXORD       Z14, into, into

// The zeros fill the output from its front (DI), and the ones from its back (DX).
//
// func partByBit(to, from *uint32, n int, bit, flip uint32) (zeros int, differing uint32)
TEXT ·partByBit(SB), NOSPLIT, $0-44
	MOVQ         to+0(FP), DI
	MOVQ         from+8(FP), SI
	MOVQ         n+16(FP), CX
	LEAQ         (DI)(CX*4), DX
	LEAQ         (SI)(CX*4), R8
	MOVL         bit+24(FP), AX
	VPBROADCASTD AX, Z4
	MOVL         flip+28(FP), AX
	VPBROADCASTD AX, Z5
	VPBROADCASTD (SI), Z6
	VPXORD       Z7, Z7, Z7      // the bits in which some key differs from the first
	PARTNERS(15, Z8)

	// The odd keys go first, so that the gap between DI and DX is always whole vectors.
	ANDL        $15, CX
	MOVL        $1, AX
	SHLL        CX, AX
	DECL        AX
	KMOVW       AX, K3
	VMOVDQU32.Z (SI), K3, Z0
	LEAQ        (SI)(CX*4), SI
	VPTERNLOGD  $0xf6, Z6, Z0, K3, Z7 // Z7 |= Z0 ^ Z6
	VPXORD      Z5, Z0, Z1
	VPTESTMD    Z4, Z1, K3, K1
	KANDNW      K3, K1, K2
	KMOVW       K1, AX
	POPCNTL     AX, AX
	SUBQ        AX, CX
	NEGQ        AX
	LEAQ        (DX)(AX*4), DX
	VPCOMPRESSD Z0, K1, (DX)
	VPCOMPRESSD Z0, K2, (DI)
	LEAQ        (DI)(CX*4), DI
	JMP         more

	// One vector with its zeros low and its ones high is stored at both ends. What does not belong there falls in the gap.
	// Stores that straddle two lines are slow unless both are in L1 already.
vector:
	VMOVDQU32     (SI), Z0
	ADDQ          $64, SI
	PREFETCHT0    256(DI)
	PREFETCHT0    -320(DX)
	VPTERNLOGD    $0xf6, Z6, Z0, Z7
	VPXORD        Z5, Z0, Z1
	VPTESTNMD     Z4, Z1, K2
	KNOTW         K2, K1
	VPCOMPRESSD.Z Z0, K1, Z2
	VPERMD        Z2, Z8, Z2
	VPCOMPRESSD   Z0, K2, Z2
	VMOVDQU32     Z2, (DI)
	VMOVDQU32     Z2, -64(DX)
	KMOVW         K2, AX
	POPCNTL       AX, AX
	LEAQ          (DI)(AX*4), DI
	LEAQ          -64(DX)(AX*4), DX

more:
	CMPQ SI, R8
	JB   vector

	SUBQ          to+0(FP), DI
	SHRQ          $2, DI
	MOVQ          DI, zeros+32(FP)
	VEXTRACTI64X4 $1, Z7, Y0
	VPOR          Y0, Y7, Y7
	VEXTRACTI128  $1, Y7, X0
	VPOR          X0, X7, X7
	VPSHUFD       $0x4e, X7, X0
	VPOR          X0, X7, X7
	VPSHUFD       $0xb1, X7, X0
	VPOR          X0, X7, X7
	VMOVD         X7, AX
	MOVL          AX, differing+40(FP)
	VZEROUPPER
	RET

// The network is a bitonic sort of Z0 to Z7. To merge two sorted runs, it compares the first with the mirror image of the
// second, and then keys that are half as far apart each time. XORn pairs lane i with i^n, and BITn has the lanes with bit n.
#define XOR1 Z16
#define XOR2 Z17
#define XOR3 Z18
#define XOR4 Z19
#define XOR7 Z20
#define XOR8 Z21
#define XOR15 Z22
#define FLIP Z23
#define BIT1 K1
#define BIT2 K2
#define BIT4 K3
#define BIT8 K4

// WITHIN orders pairs of lanes of v, and gives the greater key to the lanes in upper. That key is a^b^min(a, b), for
// which processors have more units than for max.
#define WITHIN(v, partners, upper) \
	VPERMD     v, partners, Z8; \
	VPMINUD    v, Z8, Z9; \
	VPTERNLOGD $0x96, v, Z8, upper, Z9; \
	VMOVDQA32  Z9, v

#define WITHIN4(a, b, c, d, partners, upper) \
	WITHIN(a, partners, upper); WITHIN(b, partners, upper); WITHIN(c, partners, upper); WITHIN(d, partners, upper)

// ACROSS leaves each lane's lesser key in a, and its greater in b.
#define ACROSS(a, b) \
	VPMINUD    a, b, Z9; \
	VPTERNLOGD $0x96, a, Z9, b; \
	VMOVDQA32  Z9, a

#define MIRRORED(a, b) \
	VPERMD b, XOR15, b; \
	ACROSS(a, b)

// FROMn ends a merge in four registers, starting with keys that are n apart.
#define FROM1(a, b, c, d) WITHIN4(a, b, c, d, XOR1, BIT1)
#define FROM2(a, b, c, d) WITHIN4(a, b, c, d, XOR2, BIT2); FROM1(a, b, c, d)
#define FROM4(a, b, c, d) WITHIN4(a, b, c, d, XOR4, BIT4); FROM2(a, b, c, d)
#define FROM8(a, b, c, d) WITHIN4(a, b, c, d, XOR8, BIT8); FROM4(a, b, c, d)
#define FROM16(a, b, c, d) ACROSS(a, b); ACROSS(c, d); FROM8(a, b, c, d)
#define FROM32(a, b, c, d) ACROSS(a, c); ACROSS(b, d); FROM16(a, b, c, d)

// Each line of SORT64 doubles the length of the sorted runs.
#define SORT64(a, b, c, d) \
	FROM1(a, b, c, d); \
	WITHIN4(a, b, c, d, XOR3, BIT2); FROM1(a, b, c, d); \
	WITHIN4(a, b, c, d, XOR7, BIT4); FROM2(a, b, c, d); \
	WITHIN4(a, b, c, d, XOR15, BIT8); FROM4(a, b, c, d); \
	MIRRORED(a, b); MIRRORED(c, d); FROM8(a, b, c, d); \
	MIRRORED(a, d); MIRRORED(b, c); FROM16(a, b, c, d)

// LOAD and STORE use the lowest 16 bits of mask, and turn it to the next. Lanes with no key hold the greatest value.
#define LOAD(offset, mask, v) \
	KMOVW      mask, K5; \
	RORQ       $16, mask; \
	VPTERNLOGD $0xff, FLIP, FLIP, v; \
	VPXORD     offset(SI), FLIP, K5, v

#define STORE(v, mask, offset) \
	KMOVW     mask, K5; \
	RORQ      $16, mask; \
	VPXORD    FLIP, v, v; \
	VMOVDQU32 v, K5, offset(DI)

#define LANES(bits, into) \
	MOVL  $bits, AX; \
	KMOVW AX, into

// func sortNetwork(to, from *uint32, low, high uint64, flip uint32)
TEXT ·sortNetwork(SB), NOSPLIT, $0-36
	MOVQ         to+0(FP), DI
	MOVQ         from+8(FP), SI
	MOVQ         low+16(FP), BX
	MOVQ         high+24(FP), CX
	MOVL         flip+32(FP), AX
	VPBROADCASTD AX, FLIP
	PARTNERS(1, XOR1)
	PARTNERS(2, XOR2)
	PARTNERS(4, XOR4)
	PARTNERS(8, XOR8)
	PARTNERS(3, XOR3)
	PARTNERS(7, XOR7)
	PARTNERS(15, XOR15)
	LANES(0xaaaa, BIT1)
	LANES(0xcccc, BIT2)
	LANES(0xf0f0, BIT4)
	LANES(0xff00, BIT8)

	LOAD(0, BX, Z0); LOAD(64, BX, Z1); LOAD(128, BX, Z2); LOAD(192, BX, Z3)
	SORT64(Z0, Z1, Z2, Z3)
	TESTQ CX, CX
	JZ    done

	LOAD(256, CX, Z4); LOAD(320, CX, Z5); LOAD(384, CX, Z6); LOAD(448, CX, Z7)
	SORT64(Z4, Z5, Z6, Z7)
	MIRRORED(Z0, Z7); MIRRORED(Z1, Z6); MIRRORED(Z2, Z5); MIRRORED(Z3, Z4)
	FROM32(Z0, Z1, Z2, Z3)
	FROM32(Z4, Z5, Z6, Z7)
	STORE(Z4, CX, 256); STORE(Z5, CX, 320); STORE(Z6, CX, 384); STORE(Z7, CX, 448)

done:
	STORE(Z0, BX, 0); STORE(Z1, BX, 64); STORE(Z2, BX, 128); STORE(Z3, BX, 192)
	VZEROUPPER
	RET
