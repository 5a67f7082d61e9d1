//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// LOOK_UP leaves in V0 and V1 the groups that also allow the bytes at an offset.
#define LOOK_UP(offset, first, second) \
	FMOVQ offset(R0), F2;               \
	VAND  V4.B16, V2.B16, V2.B16;       \
	VTBL  V2.B16, [first.B16], V3.B16;  \
	VTBL  V2.B16, [second.B16], V2.B16; \
	VAND  V3.B16, V0.B16, V0.B16;       \
	VAND  V2.B16, V1.B16, V1.B16

// func siftKernel(s *Sieve, places []uint64, text []byte)
TEXT ·siftKernel(SB), NOSPLIT, $0-56
	MOVD   s+0(FP), R3
	MOVD   places_base+8(FP), R1
	MOVD   places_len+16(FP), R2
	MOVD   text_base+32(FP), R0
	LSL    $2, R2
	ADD    $Sieve_allowed, R3
	VLD1.P 64(R3), [V16.B16, V17.B16, V18.B16, V19.B16]
	VLD1.P 64(R3), [V20.B16, V21.B16, V22.B16, V23.B16]
	VLD1   (R3), [V24.B16, V25.B16]
	MOVD   $0x8040201008040201, R3 // each byte's bit in a mask
	VDUP   R3, V5.D2
	VMOVI  $15, V4.B16

loop: // each iteration handles a quarter of a step
	VMOVI  $255, V0.B16
	VMOVI  $255, V1.B16
	LOOK_UP(0, V16, V17)
	LOOK_UP(1, V18, V19)
	LOOK_UP(2, V20, V21)
	LOOK_UP(3, V22, V23)
	LOOK_UP(4, V24, V25)
	VORR   V1.B16, V0.B16, V0.B16
	VCMTST V0.B16, V0.B16, V0.B16
	VAND   V5.B16, V0.B16, V0.B16
	VADDP  V0.B16, V0.B16, V0.B16
	VADDP  V0.B16, V0.B16, V0.B16
	VADDP  V0.B16, V0.B16, V0.B16
	VST1.P V0.H[0], 2(R1)
	ADD    $16, R0
	SUBS   $1, R2
	BNE    loop
	RET
