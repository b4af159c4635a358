//go:build !purego

// Every feed looks up each of its slots in every tick, which the Go compiler does one by one.

#include "textflag.h"

// func slotsAVX2(dst, indexes []uint32, words []uint64, setBits *[256][8]uint8) (found int)
TEXT ·slotsAVX2(SB), NOSPLIT, $0-88
	MOVQ         dst_base+0(FP), DI
	MOVQ         indexes_base+24(FP), SI
	MOVQ         indexes_len+32(FP), BX
	MOVQ         words_base+48(FP), R8
	MOVQ         words_len+56(FP), CX
	MOVQ         setBits+72(FP), R9
	ADDQ         CX, CX
	VMOVD        CX, X14
	VPBROADCASTD X14, Y14                // the set is read in this many 32-bit words
	MOVL         $31, CX
	VMOVD        CX, X13
	VPBROADCASTD X13, Y13
	MOVL         $8, CX
	VMOVD        CX, X12
	VPBROADCASTD X12, Y12
	VPXOR        Y11, Y11, Y11           // the first slot of the eight
	XORQ         AX, AX
	XORQ         DX, DX
	ANDQ         $-8, BX
	JZ           done

eight:
	// Each index's bit goes to the sign of Y3.
	VMOVDQU    (SI)(AX*4), Y0
	VPSRLD     $5, Y0, Y1
	VPCMPGTD   Y1, Y14, Y2
	VPXOR      Y3, Y3, Y3
	VPGATHERDD Y2, (R8)(Y1*4), Y3
	VPANDN     Y13, Y0, Y0
	VPSLLVD    Y0, Y3, Y3

	VMOVMSKPS Y3, CX
	VPMOVZXBD (R9)(CX*8), Y0
	VPADDD    Y11, Y0, Y0
	VMOVDQU   Y0, (DI)(DX*4)
	POPCNTL   CX, CX
	ADDQ      CX, DX
	VPADDD    Y12, Y11, Y11
	ADDQ      $8, AX
	CMPQ      AX, BX
	JB        eight

done:
	VZEROUPPER
	MOVQ DX, found+80(FP)
	RET
