//go:build !purego

// Every feed looks up each of its slots in every tick, which the Go compiler does one by one.

#include "textflag.h"

DATA counting<>+0(SB)/8, $0x0000000100000000
DATA counting<>+8(SB)/8, $0x0000000300000002
DATA counting<>+16(SB)/8, $0x0000000500000004
DATA counting<>+24(SB)/8, $0x0000000700000006
GLOBL counting<>(SB), RODATA|NOPTR, $32

// func indexesAVX2(dst []uint32, entities []ecs.Entity, mask uint32)
TEXT ·indexesAVX2(SB), NOSPLIT, $0-52
	MOVQ         dst_base+0(FP), DI
	MOVQ         entities_base+24(FP), SI
	MOVQ         entities_len+32(FP), BX
	MOVL         mask+48(FP), CX
	VMOVD        CX, X1
	VPBROADCASTD X1, Y1
	ANDQ         $-8, BX
	XORQ         AX, AX

eight:
	VMOVUPS (SI)(AX*8), Y0
	VSHUFPS $0x88, 32(SI)(AX*8), Y0, Y0
	VPERMQ  $0xD8, Y0, Y0
	VPAND   Y1, Y0, Y0
	VMOVDQU Y0, (DI)(AX*4)
	ADDQ    $8, AX
	CMPQ    AX, BX
	JB      eight

	VZEROUPPER
	RET

// func slotsAVX2(dst, indexes []uint32, words []uint64, setBits *[256][8]uint8) (found int)
TEXT ·slotsAVX2(SB), NOSPLIT, $0-88
	MOVQ         dst_base+0(FP), DI
	MOVQ         indexes_base+24(FP), SI
	MOVQ         indexes_len+32(FP), BX
	MOVQ         words_base+48(FP), R8
	MOVQ         words_len+56(FP), CX
	MOVQ         setBits+72(FP), R9
	LEAQ         -1(CX*8), R10           // two bytes of the set can be read at any offset below this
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
	// Eight consecutive indexes have their bits side by side, which saves the slow gather.
	VMOVDQU      (SI)(AX*4), Y0
	VPBROADCASTD X0, Y1
	VPADDD       counting<>(SB), Y1, Y1
	VPXOR        Y0, Y1, Y1
	VPTEST       Y1, Y1
	JNZ          scattered
	MOVL         (SI)(AX*4), R11
	MOVL         R11, CX
	SHRL         $3, CX
	CMPQ         CX, R10
	JGE          scattered
	MOVWLZX      (R8)(CX*1), CX
	ANDL         $7, R11
	SHRXL        R11, CX, CX
	MOVBLZX      CX, CX
	JMP          list

scattered:
	// Each index's bit goes to the sign of Y3.
	VPSRLD     $5, Y0, Y1
	VPCMPGTD   Y1, Y14, Y2
	VPXOR      Y3, Y3, Y3
	VPGATHERDD Y2, (R8)(Y1*4), Y3
	VPANDN     Y13, Y0, Y0
	VPSLLVD    Y0, Y3, Y3
	VMOVMSKPS  Y3, CX

list:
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
