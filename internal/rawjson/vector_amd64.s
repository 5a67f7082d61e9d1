//go:build !purego

#include "textflag.h"

// A byte may follow a backslash if these two tables, indexed by its low and
// its high four bits, share a bit. That holds for " \ / b f n r t alone.
DATA lowBits<>+0(SB)/8, $0x00040008000d0000
DATA lowBits<>+8(SB)/8, $0x0104000200000000
GLOBL lowBits<>(SB), RODATA|NOPTR, $16
DATA highBits<>+0(SB)/8, $0x0804020000010000
DATA highBits<>+8(SB)/8, $0
GLOBL highBits<>(SB), RODATA|NOPTR, $16

#define SPLAT(c, x, y) MOVL $c, AX; VMOVD AX, x; VPBROADCASTB x, y

// MASK gathers the comparisons in Y2 and Y3 into one bit a byte.
#define MASK(r) VPMOVMSKB Y2, r; VPMOVMSKB Y3, AX; SHLQ $32, AX; ORQ AX, r

#define QUOTE_OR_CONTROL(in, out) \
	VPMINUB  Y10, in, out; \
	VPCMPEQB out, in, out; \
	VPCMPEQB Y9, in, Y4;   \
	VPOR     Y4, out, out

#define NO_ESCAPE_LETTER(in, out) \
	VPSRLW   $4, in, Y4;   \
	VPAND    Y11, Y4, Y4;  \
	VPSHUFB  Y4, Y13, Y4;  \
	VPSHUFB  in, Y12, out; \
	VPAND    Y4, out, out; \
	VPCMPEQB Y7, out, out

// func passVector(b []byte) int
TEXT ·passVector(SB), NOSPLIT, $0-32
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), DX
	SUBQ $64, DX
	XORL DI, DI                    // offset of the 64 bytes in hand
	XORL R8, R8                    // 1 if their first byte is escaped
	MOVQ $0x5555555555555555, R9   // the even positions
	VPXOR Y7, Y7, Y7
	SPLAT(0x5c, X8, Y8)
	SPLAT(0x22, X9, Y9)
	SPLAT(0x1f, X10, Y10)
	SPLAT(0x0f, X11, Y11)
	VBROADCASTI128 lowBits<>(SB), Y12
	VBROADCASTI128 highBits<>(SB), Y13

loop:
	CMPQ DI, DX
	JGT  short
	VMOVDQU (SI)(DI*1), Y0
	VMOVDQU 32(SI)(DI*1), Y1
	VPCMPEQB Y8, Y0, Y2
	VPCMPEQB Y8, Y1, Y3
	MASK(BX)
	QUOTE_OR_CONTROL(Y0, Y2)
	QUOTE_OR_CONTROL(Y1, Y3)
	MASK(CX)
	NO_ESCAPE_LETTER(Y0, Y2)
	NO_ESCAPE_LETTER(Y1, Y3)
	MASK(R10)

	// In a row of backslashes every second byte is escaped, counted from the
	// row's start. Adding the odd starts to the rows clears just the rows that
	// start on an odd position, which tells the two kinds apart.
	MOVQ R8, AX
	NOTQ AX
	ANDQ AX, BX                    // backslashes, less an escaped first one
	LEAQ (R8)(BX*2), R11           // bytes that follow one
	MOVQ R11, AX
	ORQ  R9, AX
	NOTQ AX
	ANDQ BX, AX                    // odd starts
	XORL R8, R8
	ADDQ BX, AX
	ADCQ $0, R8
	SHLQ $1, AX
	XORQ R9, AX
	ANDQ AX, R11                   // escaped bytes

	ANDQ R11, R10                  // escapes that are \u, or bad
	MOVQ R11, AX
	NOTQ AX
	ANDQ AX, CX                    // bare quotes and control characters
	ORQ  R10, CX
	JNZ  stop
	ADDQ $64, DI
	JMP  loop

stop:
	BSFQ CX, CX
	ADDQ CX, DI
	XORL R8, R8
	BTQ  CX, R11
	ADCQ $0, R8

short:
	SUBQ R8, DI                    // back to the backslash, if inside an escape
	VZEROUPPER
	MOVQ DI, ret+24(FP)
	RET
