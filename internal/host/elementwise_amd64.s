#include "textflag.h"

// Combines CX bytes at SI and BX into DI.
#define CALCULATE(label, INSTRUCTION) \
label:                                \
	VMOVUPS     (SI)(AX*1), Y0     \
	INSTRUCTION (BX)(AX*1), Y0, Y0 \
	VMOVUPS     Y0, (DI)(AX*1)     \
	ADDQ        $32, AX            \
	CMPQ        AX, CX             \
	JNE         label              \
	VZEROUPPER                     \
	RET

// Jumps by the operation in DX, in the order of primitive.Operation.
#define CHOOSE(plus, minus, times, over) \
	CMPQ DX, $1 \
	JLT  plus   \
	JEQ  minus  \
	CMPQ DX, $2 \
	JEQ  times  \
	JMP  over

// func calculateGroups(out, a, b unsafe.Pointer, groups, size int, operation primitive.Operation)
TEXT ·calculateGroups(SB), NOSPLIT, $0-48
	MOVQ  out+0(FP), DI
	MOVQ  a+8(FP), SI
	MOVQ  b+16(FP), BX
	MOVQ  groups+24(FP), CX
	MOVQ  size+32(FP), R8
	MOVQ  operation+40(FP), DX
	IMULQ R8, CX
	SHLQ  $3, CX
	XORL  AX, AX
	CMPQ  R8, $8
	JEQ   doubles
	CHOOSE(plus32, minus32, times32, over32)

doubles:
	CHOOSE(plus64, minus64, times64, over64)
	CALCULATE(plus32, VADDPS)
	CALCULATE(minus32, VSUBPS)
	CALCULATE(times32, VMULPS)
	CALCULATE(over32, VDIVPS)
	CALCULATE(plus64, VADDPD)
	CALCULATE(minus64, VSUBPD)
	CALCULATE(times64, VMULPD)
	CALCULATE(over64, VDIVPD)

// Converts CX elements of the given size at SI into DI. WIDEN loads 8 of them as int32.
#define FLOAT(label, WIDEN, size) \
label:                            \
	WIDEN     (SI)(AX*size), Y0 \
	VCVTDQ2PS Y0, Y0            \
	VMOVUPS   Y0, (DI)(AX*4)    \
	ADDQ      $8, AX            \
	CMPQ      AX, CX            \
	JNE       label             \
	VZEROUPPER                  \
	RET

// func floatGroups(out, in unsafe.Pointer, groups, inSize int, signed bool)
TEXT ·floatGroups(SB), NOSPLIT, $0-33
	MOVQ out+0(FP), DI
	MOVQ in+8(FP), SI
	MOVQ groups+16(FP), CX
	MOVQ inSize+24(FP), DX
	SHLQ $3, CX
	XORL AX, AX
	CMPB signed+32(FP), $0
	JNE  withSign
	CMPQ DX, $2
	JLT  fromUint8
	JMP  fromUint16

withSign:
	CMPQ DX, $2
	JLT  fromInt8
	JEQ  fromInt16
	FLOAT(fromInt32, VMOVDQU, 4)
	FLOAT(fromInt16, VPMOVSXWD, 2)
	FLOAT(fromInt8, VPMOVSXBD, 1)
	FLOAT(fromUint16, VPMOVZXWD, 2)
	FLOAT(fromUint8, VPMOVZXBD, 1)

// func truncateGroups(out, in unsafe.Pointer, groups, outSize, inSize int, offset, span uint32) (done int)
TEXT ·truncateGroups(SB), NOSPLIT, $0-56
	MOVQ         out+0(FP), DI
	MOVQ         in+8(FP), SI
	MOVQ         groups+16(FP), CX
	MOVQ         outSize+24(FP), DX
	MOVQ         inSize+32(FP), BX
	MOVL         offset+40(FP), AX
	VMOVD        AX, X2
	VPBROADCASTD X2, Y2
	MOVL         span+44(FP), AX
	VMOVD        AX, X3
	VPBROADCASTD X3, Y3
	SHLQ         $3, CX
	XORL         AX, AX

	// Y0 gets 8 int32. NaN, and whatever does not fit, becomes the least int32.
group:
	CMPQ       BX, $8
	JEQ        fromDoubles
	VCVTTPS2DQ (SI)(AX*4), Y0
	JMP        check

fromDoubles:
	VCVTTPD2DQY (SI)(AX*8), X0
	VCVTTPD2DQY 32(SI)(AX*8), X1
	VINSERTI128 $1, X1, Y0, Y0

check:
	VPADDD Y2, Y0, Y1
	VPTEST Y1, Y3     // sets the carry if Y1 has no bit that the span lacks
	JCC    stop
	CMPQ   DX, $4
	JGT    toEight
	JLT    narrow
	VMOVDQU Y0, (DI)(AX*4)
	JMP    next

toEight:
	VEXTRACTI128 $1, Y0, X1
	VPMOVSXDQ    X0, Y0
	VPMOVSXDQ    X1, Y1
	VMOVDQU      Y0, (DI)(AX*8)
	VMOVDQU      Y1, 32(DI)(AX*8)
	JMP          next

	// The span has the output's bits here. Without the others, packing has nothing to saturate.
narrow:
	VPAND        Y3, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSDW    X1, X0, X0
	CMPQ         DX, $1
	JEQ          toOne
	VMOVDQU      X0, (DI)(AX*2)
	JMP          next

toOne:
	VPACKUSWB X0, X0, X0
	VMOVQ     X0, (DI)(AX*1)

next:
	ADDQ $8, AX
	CMPQ AX, CX
	JNE  group

stop:
	SHRQ $3, AX
	MOVQ AX, done+48(FP)
	VZEROUPPER
	RET
