//go:build !purego

// Every changed float passes through these loops, and the Go compiler does not vectorize.
// Each takes eight numbers at a time, stops before the first eight that it cannot take, and
// returns how many it has done. The Go function of the like name says what it does.
//
// A Cell is two 32-bit words: its Value, and its Step below its prior. Splitting eight cells
// into those leaves them in the order 0 1 4 5 2 3 6 7, which is used until they are joined again.

#include "go_asm.h"
#include "textflag.h"

#define SPREAD(value, X, Y) MOVL $(value), R15; VMOVD R15, X; VPBROADCASTD X, Y
#define IN_ORDER(Y) VPERMQ $0xD8, Y, Y

DATA counting<>+0(SB)/8, $0x0000000100000000
DATA counting<>+8(SB)/8, $0x0000000300000002
DATA counting<>+16(SB)/8, $0x0000000500000004
DATA counting<>+24(SB)/8, $0x0000000700000006
GLOBL counting<>(SB), RODATA|NOPTR, $32

// QUANTIZE puts in Y0 the quanta of the eight floats at SI, whose stride is DX and a third of R8. Y14 is the
// inverse of the precision. What does not fit 32 bits becomes the least number, which STEP refuses.
#define QUANTIZE \
	LEAQ        (SI)(DX*4), R9;            \
	VMOVSS      (SI), X0;                  \
	VINSERTPS   $0x10, (SI)(DX*1), X0, X0; \
	VINSERTPS   $0x20, (R9), X0, X0;       \
	VINSERTPS   $0x30, (R9)(DX*1), X0, X0; \
	VMOVSS      (SI)(DX*2), X1;            \
	VINSERTPS   $0x10, (SI)(R8*1), X1, X1; \
	VINSERTPS   $0x20, (R9)(DX*2), X1, X1; \
	VINSERTPS   $0x30, (R9)(R8*1), X1, X1; \
	VCVTPS2PD   X0, Y0;                    \
	VCVTPS2PD   X1, Y1;                    \
	VMULPD      Y14, Y0, Y0;               \
	VMULPD      Y14, Y1, Y1;               \
	VCVTPD2DQY  Y0, X0;                    \
	VCVTPD2DQY  Y1, X1;                    \
	VINSERTI128 $1, X1, Y0, Y0

// STEP advances the eight cells in Y7 and Y8 to the quanta in Y0, and sets the bits of R10, from bit AX on, of those
// whose step is 0. It jumps to refused instead at quanta from maxQuanta on, at a step over maxStep, and after a mark.
// Meanwhile Y2 is the new steps, and Y3 has the old ones in its upper halves.
#define STEP(refused) \
	VSHUFPS    $0x88, Y8, Y7, Y2; \
	VSHUFPS    $0xDD, Y8, Y7, Y3; \
	VPSUBD     Y2, Y0, Y2;        \
	VPSLLD     $16, Y3, Y3;       \
	VPABSD     Y0, Y4;            \
	VPSRLD     $30, Y4, Y4;       \
	VPABSD     Y2, Y5;            \
	VPMAXUD    Y13, Y5, Y5;       \
	VPXOR      Y13, Y5, Y5;       \
	VPSRAD     $16, Y3, Y6;       \
	VPCMPGTD   Y6, Y12, Y6;       \
	VPOR       Y5, Y4, Y4;        \
	VPOR       Y6, Y4, Y4;        \
	VPTEST     Y4, Y4;            \
	JNZ        refused;           \
	VPBLENDW   $0x55, Y2, Y3, Y3; \
	VPUNPCKLDQ Y3, Y0, Y7;        \
	VPUNPCKHDQ Y3, Y0, Y8;        \
	VPCMPEQD   Y11, Y2, Y2;       \
	IN_ORDER(Y2);                 \
	VMOVMSKPS  Y2, CX;            \
	SHLXQ      AX, CX, CX;        \
	ORQ        CX, R10

// PREPARE sets the other registers that QUANTIZE and STEP use.
#define PREPARE \
	SPREAD(const_maxStep, X13, Y13); \
	SPREAD(const_exact+1, X12, Y12); \
	VPXOR Y11, Y11, Y11;             \
	LEAQ  (DX)(DX*2), R8;            \
	XORQ  AX, AX;                    \
	XORQ  R10, R10

// func stepFloatsAVX2(cells []Cell, start *float32, stride uintptr, inverse float64) (n int, still uint64)
TEXT ·stepFloatsAVX2(SB), NOSPLIT, $0-64
	MOVQ         cells_base+0(FP), DI
	MOVQ         cells_len+8(FP), BX
	MOVQ         start+24(FP), SI
	MOVQ         stride+32(FP), DX
	VBROADCASTSD inverse+40(FP), Y14
	PREPARE
	ANDQ         $-8, BX

eight:
	QUANTIZE
	VMOVDQU (DI)(AX*8), Y7
	VMOVDQU 32(DI)(AX*8), Y8
	STEP(done)
	VMOVDQU Y7, (DI)(AX*8)
	VMOVDQU Y8, 32(DI)(AX*8)
	LEAQ    (SI)(DX*8), SI
	ADDQ    $8, AX
	CMPQ    AX, BX
	JB      eight

done:
	VZEROUPPER
	MOVQ AX, n+48(FP)
	MOVQ R10, still+56(FP)
	RET

// LOCATE puts in CX the page, and in R9 the place, of the cell whose index is i places after AX in the list at DI.
// R11 is the list of pages, which Lane.Set has made long enough.
#define LOCATE(i) MOVL (4*i)(DI)(AX*4), CX; MOVBLZX CX, R9; SHRL $8, CX; MOVQ (R11)(CX*8), CX

// FIND puts that cell's address in CX and on the stack. It jumps to next if the page is blank, which is in R12.
#define FIND(i) LOCATE(i); CMPQ CX, R12; JEQ next; LEAQ (CX)(R9*8), CX; MOVQ CX, (8*i)(SP)

// FETCH loads two cells, and RETURN stores them where they were.
#define FETCH(i, j, X) FIND(i); VMOVQ (CX), X; FIND(j); VMOVHPS (CX), X, X
#define RETURN(i, j, X) MOVQ (8*i)(SP), CX; VMOVQ X, (CX); MOVQ (8*j)(SP), CX; VMOVHPS X, (CX)

// Unlike the other loops, this one skips each eight that it cannot take, and returns the rows that it has done.
//
// func stepScatteredAVX2(pages []atomic.Pointer[page], indexes []uint32, rows uint64, start *float32, stride uintptr, inverse float64) (done, still uint64)
TEXT ·stepScatteredAVX2(SB), NOSPLIT, $64-96
	MOVQ         pages_base+0(FP), R11
	MOVQ         indexes_base+24(FP), DI
	MOVQ         rows+48(FP), BX
	MOVQ         start+56(FP), SI
	MOVQ         stride+64(FP), DX
	VBROADCASTSD inverse+72(FP), Y14
	LEAQ         ·blank(SB), R12
	PREPARE
	XORQ         R13, R13

eight:
	CMPB         BX, $0xFF
	JNE          next
	FETCH(0, 1, X7)
	FETCH(2, 3, X9)
	FETCH(4, 5, X8)
	FETCH(6, 7, X10)
	VINSERTI128  $1, X9, Y7, Y7
	VINSERTI128  $1, X10, Y8, Y8
	QUANTIZE
	STEP(next)
	VEXTRACTI128 $1, Y7, X9
	VEXTRACTI128 $1, Y8, X10
	RETURN(0, 1, X7)
	RETURN(2, 3, X9)
	RETURN(4, 5, X8)
	RETURN(6, 7, X10)
	MOVL         $0xFF, CX
	SHLXQ        AX, CX, CX
	ORQ          CX, R13

next:
	LEAQ (SI)(DX*8), SI
	ADDQ $8, AX
	SHRQ $8, BX
	JNZ  eight

	VZEROUPPER
	MOVQ R13, done+80(FP)
	MOVQ R10, still+88(FP)
	RET

#define COPY(i) LOCATE(i); MOVQ (CX)(R9*8), CX; MOVQ CX, (8*i)(SI)(AX*8)

// func gatherByEights(dst []Cell, pages []atomic.Pointer[page], indexes []uint32) (n int)
TEXT ·gatherByEights(SB), NOSPLIT, $0-80
	MOVQ dst_base+0(FP), SI
	MOVQ pages_base+24(FP), R11
	MOVQ indexes_base+48(FP), DI
	MOVQ indexes_len+56(FP), BX
	ANDQ $-8, BX
	XORQ AX, AX

eight:
	COPY(0); COPY(1); COPY(2); COPY(3); COPY(4); COPY(5); COPY(6); COPY(7)
	ADDQ $8, AX
	CMPQ AX, BX
	JB   eight
	MOVQ AX, n+72(FP)
	RET

// func prefetch(p *page, first, n uint32)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), SI
	MOVL first+8(FP), AX
	MOVL n+12(FP), BX
	ADDQ AX, BX

eight:
	PREFETCHT0 (SI)(AX*8)
	ADDQ       $8, AX
	CMPQ       AX, BX
	JB         eight
	RET

// func leadingZerosByEights(start *float32, stride uintptr, limit int) (n int)
TEXT ·leadingZerosByEights(SB), NOSPLIT, $0-32
	MOVQ start+0(FP), SI
	MOVQ stride+8(FP), DX
	MOVQ limit+16(FP), BX
	LEAQ (DX)(DX*2), R8
	ANDQ $-8, BX
	XORQ AX, AX

eight:
	LEAQ (SI)(DX*4), R9
	MOVL (SI), CX
	MOVL (R9), DI
	ORL  (SI)(DX*1), CX
	ORL  (R9)(DX*1), DI
	ORL  (SI)(DX*2), CX
	ORL  (R9)(DX*2), DI
	ORL  (SI)(R8*1), CX
	ORL  (R9)(R8*1), DI
	ORL  DI, CX
	JNZ  done
	LEAQ (SI)(DX*8), SI
	ADDQ $8, AX
	CMPQ AX, BX
	JB   eight

done:
	MOVQ AX, n+24(FP)
	RET

// func leadingRunAVX2(indexes []uint32) (n int)
TEXT ·leadingRunAVX2(SB), NOSPLIT, $0-32
	MOVQ         indexes_base+0(FP), SI
	MOVQ         indexes_len+8(FP), BX
	VPBROADCASTD (SI), Y0
	VPADDD       counting<>(SB), Y0, Y0
	SPREAD(8, X1, Y1)
	ANDQ         $-8, BX
	XORQ         AX, AX

eight:
	VPXOR  (SI)(AX*4), Y0, Y2
	VPTEST Y2, Y2
	JNZ    done
	VPADDD Y1, Y0, Y0
	ADDQ   $8, AX
	CMPQ   AX, BX
	JB     eight

done:
	VZEROUPPER
	MOVQ AX, n+24(FP)
	RET

// func foldStepsAVX2(symbols []uint32, cells []Cell, priorMask int32) (n int, hasMarks bool)
TEXT ·foldStepsAVX2(SB), NOSPLIT, $0-65
	MOVQ         symbols_base+0(FP), DI
	MOVQ         cells_base+24(FP), SI
	MOVQ         cells_len+32(FP), BX
	MOVL         priorMask+48(FP), CX
	VMOVD        CX, X13
	VPBROADCASTD X13, Y13
	SPREAD(const_exact+1, X12, Y12)
	VPXOR        Y11, Y11, Y11          // the least steps
	XORQ         AX, AX
	ANDQ         $-8, BX
	JZ           done

eight:
	VMOVUPS (SI)(AX*8), Y0
	VSHUFPS $0xDD, 32(SI)(AX*8), Y0, Y0
	VPSRAD  $16, Y0, Y1
	VPSLLD  $16, Y0, Y0
	VPSRAD  $16, Y0, Y0
	VPMINSD Y0, Y11, Y11
	VPAND   Y13, Y1, Y1
	VPSUBD  Y1, Y0, Y0
	VPSRAD  $31, Y0, Y1
	VPADDD  Y0, Y0, Y0
	VPXOR   Y1, Y0, Y0
	IN_ORDER(Y0)
	VMOVDQU Y0, (DI)(AX*4)
	ADDQ    $8, AX
	CMPQ    AX, BX
	JB      eight

done:
	VPCMPGTD Y11, Y12, Y11
	VPTEST   Y11, Y11
	SETNE    hasMarks+64(FP)
	VZEROUPPER
	MOVQ     AX, n+56(FP)
	RET

// PUT adds a run of codes to the pending bits in R9, of which there are R10, and stores them at DI.
#define PUT(codes, size) \
	SHLXQ  size, R9, R9; \
	ORQ    codes, R9;    \
	ADDQ   size, R10;    \
	MOVQ   R10, size;    \
	NEGQ   size;         \
	SHLXQ  size, R9, codes; \
	BSWAPQ codes;        \
	MOVQ   codes, (DI);  \
	MOVQ   R10, size;    \
	SHRQ   $3, size;     \
	ADDQ   size, DI;     \
	ANDQ   $7, R10

// func packAVX2(p *quadPacker, values []uint32, k uint) (n int)
TEXT ·packAVX2(SB), NOSPLIT, $0-48
	MOVQ         p+0(FP), R8
	MOVQ         values_base+8(FP), SI
	MOVQ         values_len+16(FP), BX
	MOVQ         quadPacker_stream(R8), DI
	ADDQ         quadPacker_end(R8), DI
	MOVQ         quadPacker_pending(R8), R9
	MOVQ         quadPacker_count(R8), R10
	MOVQ         k+32(FP), CX
	MOVL         $1, DX
	SHLXL        CX, DX, DX
	VMOVD        DX, X14
	VPBROADCASTD X14, Y14                   // the bias
	ADDL         $253, CX
	VMOVD        CX, X13
	VPBROADCASTD X13, Y13                   // a code's size is twice its float's exponent, less this
	SPREAD(-const_smallNumbers, X12, Y12)
	VPXOR        Y11, Y11, Y11
	XORQ         AX, AX
	ANDQ         $-8, BX
	JZ           done

eight:
	// Y0 is the codes, and Y1 their sizes.
	VMOVDQU   (SI)(AX*4), Y1
	VPADDD    Y14, Y1, Y0
	VPOR      Y0, Y1, Y1
	VPTEST    Y12, Y1
	JNZ       done
	VCVTDQ2PS Y0, Y1
	VPSRLD    $23, Y1, Y1
	VPADDD    Y1, Y1, Y1
	VPSUBD    Y13, Y1, Y1

	// Neighbours are joined into pairs, and pairs into fours.
	VPSRLQ   $32, Y0, Y2
	VPSRLQ   $32, Y1, Y3
	VPBLENDD $0xAA, Y11, Y0, Y0
	VPBLENDD $0xAA, Y11, Y1, Y1
	VPSLLVQ  Y3, Y0, Y0
	VPOR     Y2, Y0, Y0
	VPADDQ   Y3, Y1, Y1
	VPSRLDQ  $8, Y0, Y2
	VPSRLDQ  $8, Y1, Y3
	VPSLLVQ  Y3, Y0, Y0
	VPOR     Y2, Y0, Y0
	VPADDQ   Y3, Y1, Y1

	VEXTRACTI128 $1, Y0, X2
	VEXTRACTI128 $1, Y1, X3
	VMOVQ        X1, CX
	VMOVQ        X3, DX
	CMPQ         CX, $const_quadBits
	JA           done
	CMPQ         DX, $const_quadBits
	JA           done
	VMOVQ        X0, R11
	VMOVQ        X2, R12
	PUT(R11, CX)
	PUT(R12, DX)
	ADDQ         $8, AX
	CMPQ         AX, BX
	JB           eight

done:
	VZEROUPPER
	SUBQ quadPacker_stream(R8), DI
	MOVQ DI, quadPacker_end(R8)
	MOVQ R9, quadPacker_pending(R8)
	MOVQ R10, quadPacker_count(R8)
	MOVQ AX, n+40(FP)
	RET
