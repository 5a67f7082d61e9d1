//go:build !purego

#include "textflag.h"

// This is vector_amd64.s in NEON. The comments there explain the tables and the arithmetic.
DATA tables<>+0(SB)/8, $0x00040008000d0000  // by the low four bits
DATA tables<>+8(SB)/8, $0x0104000200000000
DATA tables<>+16(SB)/8, $0x0804020000010000 // by the high four bits
DATA tables<>+24(SB)/8, $0
DATA tables<>+32(SB)/8, $0x8040201008040201 // each byte's bit in a mask
DATA tables<>+40(SB)/8, $0x8040201008040201
GLOBL tables<>(SB), RODATA|NOPTR, $48

// MASK applies a test to the 64 bytes in V0 to V3, and gathers it into one bit a byte.
#define MASK(test, r) \
	test(V0, V4); test(V1, V5); test(V2, V6); test(V3, V7); \
	VAND  V18.B16, V4.B16, V4.B16; \
	VAND  V18.B16, V5.B16, V5.B16; \
	VAND  V18.B16, V6.B16, V6.B16; \
	VAND  V18.B16, V7.B16, V7.B16; \
	VADDP V5.B16, V4.B16, V4.B16;  \
	VADDP V7.B16, V6.B16, V6.B16;  \
	VADDP V6.B16, V4.B16, V4.B16;  \
	VADDP V4.B16, V4.B16, V4.B16;  \
	VMOV  V4.D[0], r

#define BACKSLASH(in, out) VCMEQ V20.B16, in.B16, out.B16

#define QUOTE_OR_CONTROL(in, out) \
	VUMIN V22.B16, in.B16, out.B16; \
	VCMEQ out.B16, in.B16, out.B16; \
	VCMEQ V21.B16, in.B16, V24.B16; \
	VORR  V24.B16, out.B16, out.B16

#define ESCAPE_LETTER(in, out) \
	VUSHR  $4, in.B16, V24.B16;         \
	VTBL   V24.B16, [V17.B16], V24.B16; \
	VAND   V23.B16, in.B16, out.B16;    \
	VTBL   out.B16, [V16.B16], out.B16; \
	VCMTST V24.B16, out.B16, out.B16

// func passVector(b []byte) int
TEXT ·passVector(SB), NOSPLIT, $0-32
	MOVD  b_base+0(FP), R0
	MOVD  b_len+8(FP), R1
	SUB   $64, R1
	MOVD  $0, R2                  // offset of the 64 bytes in hand
	MOVD  $0, R3                  // 1 if their first byte is escaped
	MOVD  $0x5555555555555555, R4 // the even positions
	MOVD  $tables<>(SB), R5
	VLD1  (R5), [V16.B16, V17.B16, V18.B16]
	VMOVI $0x5c, V20.B16
	VMOVI $0x22, V21.B16
	VMOVI $0x1f, V22.B16
	VMOVI $0x0f, V23.B16

loop:
	CMP    R1, R2
	BGT    short
	VLD1.P 64(R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	MASK(BACKSLASH, R6)
	MASK(QUOTE_OR_CONTROL, R7)
	MASK(ESCAPE_LETTER, R8)

	BIC  R3, R6, R6     // backslashes, less an escaped first one
	ORR  R6<<1, R3, R9  // bytes that follow one
	ORR  R4, R9, R5
	BIC  R5, R6, R5     // odd starts
	ADDS R6, R5, R5
	CSET CS, R3
	EOR  R5<<1, R4, R5
	AND  R5, R9, R9     // escaped bytes

	BIC  R8, R9, R8     // escapes that are \u, or bad
	BIC  R9, R7, R7     // bare quotes and control characters
	ORR  R8, R7, R7
	CBNZ R7, stop
	ADD  $64, R2
	B    loop

stop:
	RBIT R7, R7
	CLZ  R7, R7
	ADD  R7, R2
	LSR  R7, R9, R3
	AND  $1, R3

short:
	SUB  R3, R2         // back to the backslash, if inside an escape
	MOVD R2, ret+24(FP)
	RET
