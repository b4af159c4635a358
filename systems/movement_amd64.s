//go:build !purego

// This is assembly because movement touches every moving object on every tick,
// and the Go compiler does not vectorize loops. A Position and a Velocity are three
// float32 each, so both columns are flat runs of floats, taken eight at a time.
//
// The product is rounded before the sum, never fused with it, so the result has
// the same bits as that of movePortably.

#include "textflag.h"

// func moveAVX(positions []components.Position, velocities []components.Velocity, delta float32)
TEXT ·moveAVX(SB), NOSPLIT, $0-52
	MOVQ         positions_base+0(FP), DI
	MOVQ         positions_len+8(FP), CX
	MOVQ         velocities_base+24(FP), SI
	VBROADCASTSS delta+48(FP), Y0
	LEAQ         (CX)(CX*2), CX             // the floats that are left
	CMPQ         CX, $16
	JB           rest

sixteen:
	VMULPS  (SI), Y0, Y1
	VMULPS  32(SI), Y0, Y2
	VADDPS  (DI), Y1, Y1
	VADDPS  32(DI), Y2, Y2
	VMOVUPS Y1, (DI)
	VMOVUPS Y2, 32(DI)
	ADDQ    $64, SI
	ADDQ    $64, DI
	SUBQ    $16, CX
	CMPQ    CX, $16
	JAE     sixteen

rest:
	TESTQ CX, CX
	JZ    done

one:
	VMULSS (SI), X0, X1
	VADDSS (DI), X1, X1
	VMOVSS X1, (DI)
	ADDQ   $4, SI
	ADDQ   $4, DI
	DECQ   CX
	JNZ    one

done:
	VZEROUPPER
	RET
