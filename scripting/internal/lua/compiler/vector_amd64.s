//go:build !purego

// The commonest steps, four rows at a time. Each instruction rounds as its scalar
// twin does, so these give the bits of the loops in steps.go and columns.go.

#include "textflag.h"

#define OPERANDS \
	MOVQ out+0(FP), DI \
	MOVQ x+8(FP), SI \
	MOVQ y+16(FP), DX \
	MOVQ rows+24(FP), CX \
	XORQ AX, AX

// EACH runs BODY with x in Y0 and y in Y1, and stores Y0.
#define EACH(BODY) \
	VXORPD Y2, Y2, Y2 \
loop: \
	VMOVUPD (SI)(AX*8), Y0 \
	VMOVUPD (DX)(AX*8), Y1 \
	BODY \
	VMOVUPD Y0, (DI)(AX*8) \
	ADDQ $4, AX \
	CMPQ AX, CX \
	JLT loop \
	VZEROUPPER \
	RET

// Adding zero turns -0 into 0, as the interpreter's arithmetic does.
#define ARITHMETIC(OP) OP Y1, Y0, Y0; VADDPD Y2, Y0, Y0

// These give their second source, x, unless the first is strictly beyond it.
#define EXTREME(OP) OP Y0, Y1, Y0

#define TOFLOAT VCVTPD2PSY Y0, X0; VCVTPS2PD X0, Y0

#define FLOORDIVIDE VDIVPD Y1, Y0, Y0; VROUNDPD $9, Y0, Y0

// Shifting the sign out and back clears it.
#define ABSOLUTE VPSLLQ $1, Y0, Y0; VPSRLQ $1, Y0, Y0

#define ROOT VSQRTPD Y0, Y0

// COMPARE writes a byte of the mask for every eight rows.
#define COMPARE(PREDICATE) \
loop: \
	VMOVUPD (SI)(AX*8), Y0 \
	VMOVUPD 32(SI)(AX*8), Y1 \
	VCMPPD $PREDICATE, (DX)(AX*8), Y0, Y0 \
	VCMPPD $PREDICATE, 32(DX)(AX*8), Y1, Y1 \
	VMOVMSKPD Y0, R8 \
	VMOVMSKPD Y1, R9 \
	SHLL $4, R9 \
	ORL R9, R8 \
	MOVB R8, (DI) \
	INCQ DI \
	ADDQ $8, AX \
	CMPQ AX, CX \
	JLT loop \
	VZEROUPPER \
	RET

// STRIDES leaves the distance between two rows' cells in DX, and three times that in BX.
#define STRIDES \
	MOVQ values+0(FP), DI \
	MOVQ first+8(FP), SI \
	MOVQ second+16(FP), DX \
	MOVQ rows+24(FP), CX \
	SUBQ SI, DX \
	LEAQ (DX)(DX*2), BX

#define NEXT \
	LEAQ (SI)(DX*4), SI \
	ADDQ $32, DI \
	SUBQ $4, CX \
	JGT loop \
	VZEROUPPER \
	RET

TEXT ·addAVX(SB), NOSPLIT, $0-32
	OPERANDS
	EACH(ARITHMETIC(VADDPD))

TEXT ·subtractAVX(SB), NOSPLIT, $0-32
	OPERANDS
	EACH(ARITHMETIC(VSUBPD))

TEXT ·multiplyAVX(SB), NOSPLIT, $0-32
	OPERANDS
	EACH(ARITHMETIC(VMULPD))

TEXT ·divideAVX(SB), NOSPLIT, $0-32
	OPERANDS
	EACH(ARITHMETIC(VDIVPD))

TEXT ·minAVX(SB), NOSPLIT, $0-32
	OPERANDS
	EACH(EXTREME(VMINPD))

TEXT ·maxAVX(SB), NOSPLIT, $0-32
	OPERANDS
	EACH(EXTREME(VMAXPD))

TEXT ·toFloatAVX(SB), NOSPLIT, $0-32
	OPERANDS
	EACH(TOFLOAT)

TEXT ·floorDivideAVX(SB), NOSPLIT, $0-32
	OPERANDS
	EACH(FLOORDIVIDE)

TEXT ·absAVX(SB), NOSPLIT, $0-32
	OPERANDS
	EACH(ABSOLUTE)

TEXT ·sqrtAVX(SB), NOSPLIT, $0-32
	OPERANDS
	EACH(ROOT)

// These shifts bring the bits of eight rows to the signs of two registers' lanes.
DATA shifts<>+0(SB)/8, $63
DATA shifts<>+8(SB)/8, $62
DATA shifts<>+16(SB)/8, $61
DATA shifts<>+24(SB)/8, $60
DATA shifts<>+32(SB)/8, $59
DATA shifts<>+40(SB)/8, $58
DATA shifts<>+48(SB)/8, $57
DATA shifts<>+56(SB)/8, $56
GLOBL shifts<>(SB), RODATA, $64

#define BLEND(AT) \
	VPSLLVQ shifts<>+AT(SB), Y2, Y1 \
	VMOVUPD AT(DI), Y0 \
	VBLENDVPD Y1, AT(SI), Y0, Y0 \
	VMOVUPD Y0, AT(DI)

TEXT ·blendAVX(SB), NOSPLIT, $0-32
	MOVQ out+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ where+16(FP), DX
	MOVQ rows+24(FP), CX
loop:
	VPBROADCASTB (DX), Y2
	BLEND(0)
	BLEND(32)
	INCQ DX
	ADDQ $64, SI
	ADDQ $64, DI
	SUBQ $8, CX
	JGT loop
	VZEROUPPER
	RET

TEXT ·lessAVX(SB), NOSPLIT, $0-32
	OPERANDS
	COMPARE(0x11)

TEXT ·lessEqualAVX(SB), NOSPLIT, $0-32
	OPERANDS
	COMPARE(0x12)

TEXT ·equalAVX(SB), NOSPLIT, $0-32
	OPERANDS
	COMPARE(0x00)

TEXT ·loadFloatsAVX(SB), NOSPLIT, $0-32
	STRIDES
loop:
	VMOVSS (SI), X0
	VINSERTPS $0x10, (SI)(DX*1), X0, X0
	VINSERTPS $0x20, (SI)(DX*2), X0, X0
	VINSERTPS $0x30, (SI)(BX*1), X0, X0
	VCVTPS2PD X0, Y0
	VMOVUPD Y0, (DI)
	NEXT

TEXT ·storeFloatsAVX(SB), NOSPLIT, $0-32
	STRIDES
loop:
	VCVTPD2PSY (DI), X0
	VMOVSS X0, (SI)
	VEXTRACTPS $1, X0, (SI)(DX*1)
	VEXTRACTPS $2, X0, (SI)(DX*2)
	VEXTRACTPS $3, X0, (SI)(BX*1)
	NEXT
