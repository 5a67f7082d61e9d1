//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define SRC    SI
#define SIZE   DX  // len(src)
#define POS    DI
#define NODES  R8
#define COUNT  R9  // of the nodes so far
#define NODE   R10 // the newest node
#define OPEN   R11 // the innermost open array or object
#define CLOSER R12 // the byte that closes it
#define LIMIT  R13 // len(nodes)
#define WINDOW R14 // the place of the 64 bytes that STOPS is about
#define STOPS  R15 // those that have not been passed

#define SPLAT(c, x, y) MOVL $c, AX; VMOVD AX, x; VPBROADCASTB x, y

// STOPS_AT sets a bit of r for each quote, backslash and control character in the
// 32 bytes at an offset from WINDOW.
#define STOPS_AT(offset, r)          \
	VMOVDQU   offset(SRC)(WINDOW*1), Y0; \
	VPCMPEQB  Y8, Y0, Y1;                \
	VPXOR     Y9, Y0, Y0;                \
	VPSUBUSB  Y10, Y0, Y0;               \
	VPCMPEQB  Y7, Y0, Y0;                \
	VPOR      Y1, Y0, Y0;                \
	VPMOVMSKB Y0, r

// FIND_STOP moves the window on until it has a stop.
#define FIND_STOP(loop, found) \
loop:                    \
	TESTQ STOPS, STOPS;  \
	JNZ   found;         \
	ADDQ  $64, WINDOW;   \
	CMPQ  WINDOW, SIZE;  \
	JGE   unusual;       \
	STOPS_AT(0, STOPS);  \
	STOPS_AT(32, AX);    \
	SHLQ  $32, AX;       \
	ORQ   AX, STOPS;     \
	JMP   loop;          \
found:

// PASS_PLAIN moves POS from an opening quote to the next stop. No search starts
// from POS, since each would then have to wait for the one before. The arguments
// are labels.
#define PASS_PLAIN(a, b, c, d) \
	FIND_STOP(a, b);     \
	BLSRQ  STOPS, STOPS; \
	FIND_STOP(c, d);     \
	TZCNTQ STOPS, POS;   \
	BLSRQ  STOPS, STOPS; \
	ADDQ   WINDOW, POS

// func indexCompact(src []byte, nodes []node, at *progress) outcome
TEXT ·indexCompact(SB), NOSPLIT, $0-64
	MOVQ  src_base+0(FP), SRC
	MOVQ  src_len+8(FP), SIZE
	MOVQ  nodes_base+24(FP), NODES
	MOVQ  nodes_len+32(FP), LIMIT
	VPXOR Y7, Y7, Y7
	SPLAT(0x5c, X8, Y8)
	SPLAT(0x02, X9, Y9)             // moves the quote to 0x20, as in stopBytes
	SPLAT(0x20, X10, Y10)
	MOVQ  at+48(FP), AX
	MOVQ  progress_pos(AX), POS
	MOVQ  progress_count(AX), COUNT
	MOVQ  progress_open(AX), OPEN
	MOVQ  COUNT, NODE
	DECQ  NODE
	IMULQ $node__size, NODE
	ADDQ  NODES, NODE
	ADDQ  NODES, OPEN
	LEAQ  -64(POS), WINDOW
	XORL  STOPS, STOPS
	JMP   findCloser

item: // POS is at a member or an element
	CMPQ COUNT, LIMIT
	JGE  unusual
	CMPQ POS, SIZE
	JGE  unusual
	INCQ COUNT
	ADDQ $node__size, NODE
	MOVL COUNT, node_next(NODE)
	MOVQ $0, node_keys(NODE)
	MOVB $0, node_escaped(NODE)
	CMPB CLOSER, $'}'
	JNE  value

	CMPB (SRC)(POS*1), $'"'
	JNE  unusual
	INCQ POS
	MOVL POS, node_key(NODE)
	PASS_PLAIN(findKey, keyFound, findKeyEnd, keyEndFound)
	CMPW (SRC)(POS*1), $0x3a22      // ":
	JNE  unusual
	MOVL POS, node_keyEnd(NODE)
	MOVL POS, CX
	SUBL node_key(NODE), CX
	MOVL $1, BX
	SHLL CX, BX
	MOVL (node_keys+keySizes_once)(OPEN), AX
	ORL  BX, (node_keys+keySizes_once)(OPEN)
	ANDL BX, AX
	ORL  AX, (node_keys+keySizes_again)(OPEN)
	ADDQ $2, POS

value:
	MOVL    POS, node_start(NODE)
	MOVBLZX (SRC)(POS*1), BX
	CMPB    BX, $'"'
	JNE     noString
	PASS_PLAIN(findText, textFound, findTextEnd, textEndFound)
	CMPB    (SRC)(POS*1), $'"'
	JNE     helpWanted
	INCQ    POS

valueEnd:
	MOVL POS, node_end(NODE)

afterValue:
	MOVBLZX (SRC)(POS*1), AX
	INCQ    POS
	CMPB    AX, $','
	JEQ     item
	CMPB    AX, CLOSER
	JNE     unusual

	// While a node is open, its next is the offset of the one around it.
	MOVL POS, node_end(OPEN)
	MOVL node_next(OPEN), AX
	MOVL COUNT, node_next(OPEN)
	CMPQ OPEN, NODES
	JEQ  complete
	LEAQ (NODES)(AX*1), OPEN

findCloser:
	CMPQ    POS, SIZE
	JGE     unusual
	MOVL    node_start(OPEN), AX
	MOVBLZX (SRC)(AX*1), CLOSER
	ADDL    $2, CLOSER              // } and ] come two after their openers
	CMPQ    POS, $1
	JEQ     item
	JMP     afterValue

noString:
	MOVL BX, AX
	ORL  $0x20, AX
	CMPB AX, $'{'                   // or [
	JNE  literal
	ADDL $2, BX
	ADDQ $2, POS
	CMPB -1(SRC)(POS*1), BX
	JEQ  valueEnd
	DECQ POS
	SUBQ NODES, OPEN
	MOVL OPEN, node_next(NODE)
	MOVQ NODE, OPEN
	MOVL BX, CLOSER
	JMP  item

literal:
	LEAL -'0'(BX), AX
	CMPL AX, $9
	JLS  digits
	MOVL (SRC)(POS*1), AX
	ADDQ $4, POS
	CMPL AX, $0x65757274            // true
	JEQ  valueEnd
	CMPL AX, $0x6c6c756e            // null
	JEQ  valueEnd
	CMPL AX, $0x736c6166            // fals
	JNE  helpWanted
	INCQ POS
	CMPB -1(SRC)(POS*1), $'e'
	JEQ  valueEnd
	JMP  unusual

digits:
	INCQ    POS
	CMPQ    POS, SIZE
	JGE     unusual
	MOVBLZX (SRC)(POS*1), CX
	LEAL    -'0'(CX), AX
	CMPL    AX, $9
	JHI     digitsEnd
	CMPB    BX, $'0'                // no digit may follow a leading 0
	JNE     digits

digitsEnd:
	CMPB CX, $','
	JEQ  valueEnd
	CMPB CX, CLOSER
	JEQ  valueEnd

helpWanted:
	MOVQ $const_needsScalar, BX
	JMP  done

complete:
	MOVQ $const_complete, BX
	JMP  done

unusual:
	MOVQ $const_unusual, BX

done:
	MOVQ at+48(FP), AX
	SUBQ NODES, OPEN
	MOVQ POS, progress_pos(AX)
	MOVQ COUNT, progress_count(AX)
	MOVQ OPEN, progress_open(AX)
	MOVQ BX, ret+56(FP)
	VZEROUPPER
	RET
