//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define SPLAT(c, x, y) MOVL $c, AX; VMOVD AX, x; VPBROADCASTB x, y

// MASK applies a test to the 64 bytes in Y0 and Y1, and stores the results in r, one bit per byte.
#define MASK(test, r) test(Y0, Y2); test(Y1, Y3); VPMOVMSKB Y2, r; VPMOVMSKB Y3, AX; SHLQ $32, AX; ORQ AX, r

#define BACKSLASH(in, out) VPCMPEQB Y8, in, out

// Flipping bit 1 moves the quote to 0x20, next to the control characters. Flipping bit 7
// then lets a signed comparison find them all.
#define QUOTE_OR_CONTROL(in, out) VPXOR Y9, in, out; VPCMPGTB out, Y10, out

#define PLAIN_ESCAPE(in, out) VPAVGB Y7, in, out; VPSHUFB out, Y11, out; VPCMPEQB in, out, out

// func markKernel(m *Marks, first int, text []byte, isEscaped bool) bool
TEXT ·markKernel(SB), NOSPLIT, $0-49
	MOVQ    m+0(FP), AX
	MOVQ    Marks_Special(AX), R12
	MOVQ    Marks_Stops(AX), R13
	MOVQ    Marks_notASCII(AX), R15
	MOVQ    first+8(FP), DI
	MOVQ    text_base+16(FP), SI
	MOVQ    text_len+24(FP), DX
	ADDQ    SI, DX
	MOVBLZX isEscaped+40(FP), R8
	MOVQ    $0x5555555555555555, R9 // the even offsets
	VPXOR   Y7, Y7, Y7
	SPLAT(0x5c, X8, Y8)
	SPLAT(0x82, X9, Y9)
	SPLAT(0xa1, X10, Y10)
	VBROADCASTI128 ·escapeTable(SB), Y11
	JMP     test

loop:
	VMOVDQU   (SI), Y0
	VMOVDQU   32(SI), Y1
	VPOR      Y0, Y1, Y2
	VPMOVMSKB Y2, AX
	TESTL     AX, AX
	SETNE     (R15)(DI*1)
	MASK(BACKSLASH, BX)
	MASK(QUOTE_OR_CONTROL, CX)
	MASK(PLAIN_ESCAPE, R10)
	LEAQ      (BX)(CX*1), AX
	MOVQ      AX, (R12)(DI*8)

	// In a run of backslashes every second byte is escaped, counted from the run's start.
	// Adding the odd starts to the runs clears only the runs that start at an odd offset,
	// which separates them from the runs that start at an even offset.
	ANDNQ BX, R8, BX      // backslashes, except a first byte that is escaped
	LEAQ  (R8)(BX*2), R11 // bytes that follow a backslash
	ANDNQ BX, R9, AX
	ANDNQ AX, R11, AX     // odd starts
	XORL  R8, R8
	ADDQ  BX, AX
	SETCS R8              // the next step's first byte is escaped
	SHLQ  $1, AX
	XORQ  R9, AX
	ANDQ  AX, R11         // escaped bytes

	ANDNQ R11, R10, R10
	ANDNQ CX, R11, CX
	ORQ   R10, CX
	MOVQ  CX, (R13)(DI*8)
	INCQ  DI
	ADDQ  $64, SI

test:
	CMPQ SI, DX
	JCS  loop
	VZEROUPPER
	MOVB R8, ret+48(FP)
	RET
