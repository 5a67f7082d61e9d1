//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// This is marks_amd64.s in NEON. The comments there explain the arithmetic.

// MASK applies a test to the 64 bytes in V0 to V3, and stores the results in r, one bit per byte.
#define MASK(test, r) \
	test(V0, V4); test(V1, V5); test(V2, V6); test(V3, V7); \
	VAND  V17.B16, V4.B16, V4.B16; \
	VAND  V17.B16, V5.B16, V5.B16; \
	VAND  V17.B16, V6.B16, V6.B16; \
	VAND  V17.B16, V7.B16, V7.B16; \
	VADDP V5.B16, V4.B16, V4.B16;  \
	VADDP V7.B16, V6.B16, V6.B16;  \
	VADDP V6.B16, V4.B16, V4.B16;  \
	VADDP V4.B16, V4.B16, V4.B16;  \
	VMOV  V4.D[0], r

#define BACKSLASH(in, out) VCMEQ V20.B16, in.B16, out.B16

#define QUOTE_OR_CONTROL(in, out) VEOR V21.B16, in.B16, out.B16; VUMIN V22.B16, out.B16, V25.B16; VCMEQ V25.B16, out.B16, out.B16

#define PLAIN_ESCAPE(in, out) \
	VADD  V23.B16, in.B16, out.B16;    \
	VUSHR $1, out.B16, out.B16;        \
	VAND  V24.B16, out.B16, out.B16;   \
	VTBL  out.B16, [V16.B16], out.B16; \
	VCMEQ in.B16, out.B16, out.B16

// func markKernel(m *Marks, first int, text []byte, isEscaped bool) bool
TEXT ·markKernel(SB), NOSPLIT, $0-49
	MOVD  m+0(FP), R5
	MOVD  Marks_Special(R5), R10
	MOVD  Marks_Stops(R5), R11
	MOVD  Marks_notASCII(R5), R12
	MOVD  first+8(FP), R2
	MOVD  text_base+16(FP), R0
	MOVD  text_len+24(FP), R1
	MOVBU isEscaped+40(FP), R3
	MOVD  $0x5555555555555555, R4 // the even offsets
	MOVD  $·escapeTable(SB), R5
	VLD1  (R5), [V16.B16]
	MOVD  $0x8040201008040201, R5 // each byte's bit in a mask
	VDUP  R5, V17.D2
	VMOVI $0x5c, V20.B16
	VMOVI $0x02, V21.B16
	VMOVI $0x20, V22.B16
	VMOVI $0x01, V23.B16
	VMOVI $0x0f, V24.B16
	CBZ   R1, done

loop:
	VLD1.P 64(R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	VORR   V0.B16, V1.B16, V4.B16
	VORR   V2.B16, V3.B16, V5.B16
	VORR   V4.B16, V5.B16, V4.B16
	VMOV   V4.D[0], R5
	VMOV   V4.D[1], R6
	ORR    R6, R5
	TST    $0x8080808080808080, R5
	CSET   NE, R5
	MOVB   R5, (R12)(R2)
	MASK(BACKSLASH, R6)
	MASK(QUOTE_OR_CONTROL, R7)
	MASK(PLAIN_ESCAPE, R8)
	ORR    R6, R7, R5
	MOVD   R5, (R10)(R2<<3)

	BIC  R3, R6, R6    // backslashes, except a first byte that is escaped
	ORR  R6<<1, R3, R9 // bytes that follow a backslash
	BIC  R4, R6, R5
	BIC  R9, R5, R5    // odd starts
	ADDS R6, R5, R5
	CSET CS, R3        // the next step's first byte is escaped
	EOR  R5<<1, R4, R5
	AND  R5, R9, R9    // escaped bytes

	BIC  R8, R9, R8
	BIC  R9, R7, R7
	ORR  R8, R7, R7
	MOVD R7, (R11)(R2<<3)
	ADD  $1, R2
	SUBS $64, R1
	BNE  loop

done:
	MOVB R3, ret+48(FP)
	RET
