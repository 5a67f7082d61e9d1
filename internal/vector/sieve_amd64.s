//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define TABLES(i, first, second) \
	VBROADCASTI128 (Sieve_allowed+32*i)(AX), first; \
	VBROADCASTI128 (Sieve_allowed+32*i+16)(AX), second

// LOOK_UP leaves in Y0 and Y1 the groups that also allow the bytes at an offset.
#define LOOK_UP(offset, first, second) \
	VPAND   offset(SI), Y4, Y2; \
	VPSHUFB Y2, first, Y3;      \
	VPSHUFB Y2, second, Y2;     \
	VPAND   Y3, Y0, Y0;         \
	VPAND   Y2, Y1, Y1

// func siftKernel(s *Sieve, places []uint64, text []byte)
TEXT ·siftKernel(SB), NOSPLIT, $0-56
	MOVQ         s+0(FP), AX
	MOVQ         places_base+8(FP), DI
	MOVQ         places_len+16(FP), CX
	MOVQ         text_base+32(FP), SI
	LEAQ         (DI)(CX*8), CX
	TABLES(0, Y6, Y7)
	TABLES(1, Y8, Y9)
	TABLES(2, Y10, Y11)
	TABLES(3, Y12, Y13)
	TABLES(4, Y14, Y15)
	MOVL         $15, AX
	VMOVD        AX, X4
	VPBROADCASTB X4, Y4
	VPXOR        Y5, Y5, Y5

loop: // each iteration handles half a step
	VPAND     (SI), Y4, Y2
	VPSHUFB   Y2, Y6, Y0
	VPSHUFB   Y2, Y7, Y1
	LOOK_UP(1, Y8, Y9)
	LOOK_UP(2, Y10, Y11)
	LOOK_UP(3, Y12, Y13)
	LOOK_UP(4, Y14, Y15)
	VPOR      Y1, Y0, Y0
	VPCMPEQB  Y5, Y0, Y0
	VPMOVMSKB Y0, AX
	NOTL      AX
	MOVL      AX, (DI)
	ADDQ      $32, SI
	ADDQ      $4, DI
	CMPQ      DI, CX
	JCS       loop
	VZEROUPPER
	RET
