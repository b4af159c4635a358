//go:build !purego

// Every block in which something has moved is compared row by row, which the Go compiler
// cannot vectorize. Eight rows of so many words fill as many vectors.

#include "textflag.h"

// func differingAVX2(a, b address, words uintptr, lastWords uint64) (rows uint64)
TEXT ·differingAVX2(SB), NOSPLIT, $0-40
	MOVQ a+0(FP), SI
	MOVQ b+8(FP), DI
	MOVQ words+16(FP), R8
	MOVQ lastWords+24(FP), R9
	SHLQ $3, R8
	MOVQ R9, R10
	NOTQ R10
	XORQ AX, AX
	XORQ R11, R11

eightRows:
	XORQ BX, BX
	XORQ CX, CX

vector:
	// BX gets a bit for each word that differs.
	VMOVDQU   (SI), Y0
	VPCMPEQD  (DI), Y0, Y0
	VMOVMSKPS Y0, DX
	XORL      $0xFF, DX
	SHLXQ     CX, DX, DX
	ORQ       DX, BX
	ADDQ      $32, SI
	ADDQ      $32, DI
	ADDQ      $8, CX
	CMPQ      CX, R8
	JB        vector

	// Adding all ones to a row's other bits carries into its last if any is set.
	MOVQ  BX, DX
	ANDQ  R10, DX
	ADDQ  R10, DX
	ORQ   BX, DX
	PEXTQ R9, DX, DX
	SHLXQ R11, DX, DX
	ORQ   DX, AX
	ADDQ  $8, R11
	CMPQ  R11, $64
	JB    eightRows

	VZEROUPPER
	MOVQ AX, rows+32(FP)
	RET
