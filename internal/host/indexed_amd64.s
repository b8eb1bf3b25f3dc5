#include "textflag.h"

// func laneExtremes(lines unsafe.Pointer, count int, least, most *[8]uint32)
TEXT ·laneExtremes(SB), NOSPLIT, $0-32
	MOVQ    lines+0(FP), SI
	MOVQ    count+8(FP), CX
	VMOVDQU (SI), Y0
	VMOVDQU Y0, Y1

line:
	VMOVDQU (SI), Y2
	VMOVDQU 32(SI), Y3
	VPMINUD Y2, Y3, Y4
	VPMAXUD Y2, Y3, Y5
	VPMINUD Y4, Y0, Y0
	VPMAXUD Y5, Y1, Y1
	ADDQ    $64, SI
	DECQ    CX
	JNZ     line

	MOVQ    least+16(FP), AX
	VMOVDQU Y0, (AX)
	MOVQ    most+24(FP), AX
	VMOVDQU Y1, (AX)
	VZEROUPPER
	RET

// func prefetch(table unsafe.Pointer, size int, indices unsafe.Pointer, indexSize, count int)
TEXT ·prefetch(SB), NOSPLIT, $0-40
	MOVQ table+0(FP), DI
	MOVQ size+8(FP), DX
	MOVQ indices+16(FP), SI
	MOVQ indexSize+24(FP), BX
	MOVQ count+32(FP), CX

index:
	MOVL       (SI), AX
	IMULQ      DX, AX
	PREFETCHT0 (DI)(AX*1)
	ADDQ       BX, SI
	DECQ       CX
	JNZ        index
	RET
